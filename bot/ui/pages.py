"""Pages of the ledger, the wall and the predictions."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date
from typing import Any

from discord import ButtonStyle, ui

from bot.domain.filters import Filter, Place, Sort
from bot.domain.scores import Forecast
from bot.domain.statements import Statement, Status
from bot.domain.text import counted
from bot.queries import wording
from bot.store.browse import Page, filter_digest
from bot.ui import parts
from bot.ui.buttons import open_button, speaker_button
from bot.ui.parts import Card, Press, button, row, rule
from bot.ui.phrases import small, web_link
from bot.ui.statements import entry
from bot.ui.text import clip, dotted, label, lines, width

# Marks a button's filter as stored in the database under the digest that follows.
STORED = "~"
_LONGEST_INLINE_FILTER = 76
# A page button's first argument is its slot in the row, plus `SLOTS` times the highest number that
# there was when paging began. Leaving out later statements keeps the pages from shifting.
SLOTS, _HIGHEST_PINNED = 4, 2_000_000
_TITLES = {
    Place.LEDGER: "The Ledger",
    Place.WALL: "The Wisdom Wall",
    Place.PREDICTIONS: "Unresolved predictions",
}
_ON_THE_WEB = {Place.LEDGER: "ledger", Place.WALL: "", Place.PREDICTIONS: "predictions"}
_NOUNS = {Place.LEDGER: "statement", Place.WALL: "quote", Place.PREDICTIONS: "prediction"}
_FIRST_STEPS = {
    Place.LEDGER: (
        "The Ledger is empty. Add a statement with `/add`, or make a prediction with `/predict`."
    ),
    Place.WALL: (
        "The wall is empty. Add a quote with `/add`, or with **Apps → Save quote** on a message."
    ),
    Place.PREDICTIONS: "No prediction is waiting for a verdict. Make one with `/predict`.",
}
_CONDITIONS = {
    "certainty": "certainty {}/5",
    "debate": "debate potential {}/5",
    "search": "search “{}”",
    "member": "mine",
}


def reference(wanted: Filter) -> str:
    code = wanted.encode()
    return code if width(code) <= _LONGEST_INLINE_FILTER else STORED + filter_digest(code)


def _condition(name: str, value: str) -> str:
    return _CONDITIONS.get(name, name + " {}").format(clip(value, 45))


def _conditions(labels: Mapping[str, str]) -> list[str]:
    return [_condition(name, value) for name, value in labels.items()]


def statement_rows(shown: Sequence[Statement]) -> list[ui.ActionRow[Any] | None]:
    """A button to each full card, and one to each speaker."""
    one_each = {statement.speaker_id: statement for statement in shown}.values()
    cards = [open_button(statement, f"#{statement.number}") for statement in shown]
    people = [press for statement in one_each if (press := speaker_button(statement))]
    return [row(*cards, *people)] if len(cards) + len(people) <= 5 else [row(*cards), row(*people)]


def page_card(
    page: Page,
    today: date,
    forecasts: Mapping[int, Sequence[Forecast]],
    *,
    all_resolved: bool = False,
    site: str | None = None,
    up_to: int = 0,
) -> Card:
    wanted, ref = page.filter, reference(page.filter)
    order = {Sort.NEWEST: "newest", Sort.OLDEST: "oldest"}.get(
        wanted.sort, wanted.sort.replace("-", " ")
    )
    summary = small(
        *_conditions(page.labels),
        f"{'overdue' if wanted.place is Place.PREDICTIONS else order} first",
        f"page {page.index + 1:,} of {page.count:,}" if page.count > 1 else None,
        web_link(site and site + _ON_THE_WEB[wanted.place]),
    )
    body: list[parts.Part] = []
    for statement in page.statements:
        body += [
            rule(),
            entry(
                statement,
                today,
                forecasts.get(statement.number, ()),
                as_quote=wanted.place is Place.WALL,
            ),
        ]
    last = page.count - 1
    steps = [("«", 0), ("‹ Back", page.index - 1), ("Next ›", page.index + 1), ("»", last)]
    turns = [
        button(
            text,
            Press.PAGE,
            slot + SLOTS * (up_to if slot and up_to < _HIGHEST_PINNED else 0),
            max(index, 0),
            ref,
            disabled=index == page.index or not 0 <= index <= last,
        )
        for slot, (text, index) in enumerate(steps)
        if last > (1 if slot in (0, 3) else 0)
    ]
    question = f"Why aren't all {page.total:,} resolved?" if page.total > 1 else "Is it resolved?"
    why = (
        button(question, Press.WHY, ref)
        if wanted.place is Place.LEDGER and not all_resolved
        else None
    )
    return Card(
        lines(
            dotted(f"**{_TITLES[wanted.place]}**", counted(page.total, _NOUNS[wanted.place])),
            summary,
        ),
        *body,
        *statement_rows(page.statements),
        row(*turns, why),
        colour=parts.GOLD if wanted.place is Place.WALL else parts.BLUE,
    )


def empty_card(
    page: Page, totals_without: Mapping[str, int], in_ledger: int = 0, *, for_one: bool = False
) -> Card:
    """Names the filters that emptied the page, and offers to drop each."""
    wanted, noun = page.filter, _NOUNS[page.filter.place]
    if not wanted.conditions:
        return Card(_FIRST_STEPS[wanted.place], colour=parts.GREY)
    culprits = {name: total for name, total in totals_without.items() if total}
    if culprits:
        advice = [
            f"Without **{_condition(name, page.labels[name])}** you get {counted(total, noun)}."
            for name, total in culprits.items()
        ]
    elif len(wanted.conditions) == 1:
        advice = [_FIRST_STEPS[wanted.place]]
    else:
        advice = ["No single filter is the cause: more than one has to go."]
    offered = culprits or (wanted.conditions if len(wanted.conditions) > 1 else {})

    def drop(name: str) -> ui.Button[Any]:
        text = (
            "Show everyone's"
            if name == "member"
            else f"Drop {name}: {label(page.labels[name], 30)}"
        )
        if for_one:
            return button(
                text, Press.QUOTE, reference(wanted.without(name)), style=ButtonStyle.primary
            )
        return button(text, Press.DROP, name, reference(wanted), style=ButtonStyle.primary)

    drops = list(map(drop, offered))
    if in_ledger:
        advice.insert(0, f"The Ledger has {counted(in_ledger, 'statement')} like that.")
        drops.insert(
            0,
            button(
                "Open the Ledger", Press.PAGE, 0, 0, reference(replace(wanted, place=Place.LEDGER))
            ),
        )
    return Card(
        lines(f"No {noun} matches {dotted(*_conditions(page.labels))}.", *advice),
        *parts.rows(*drops),
        colour=parts.GREY,
    )


def why_card(statuses: Counter[Status], kindless: int = 0) -> Card:
    return Card(
        lines(
            f"### {wording.resolved_count(statuses):,} of {statuses.total():,} resolved",
            "A statement gets a verdict only when the public record can settle it.",
            *(
                f"- **{total:,}** {words}"
                for total, words in wording.reasons_unresolved(statuses, kindless)
            ),
        ),
        colour=parts.GREY,
    )
