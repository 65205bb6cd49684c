"""A statement's history: who changed it, when, and what stood before."""

from collections.abc import Iterator, Mapping, Sequence

from bot.actions.saving import RECHECKED
from bot.domain.statements import FIELDS, Change, Statement, Verdict
from bot.ui import parts, rich
from bot.ui.parts import Card, Press, button, row
from bot.ui.phrases import verdict_words
from bot.ui.text import Names, escape, member, moment, paginate

_NAMES = {name: one.about.title for name, one in FIELDS.items() if one.about.title}


def history_card(
    number: int,
    changes: Sequence[Change],
    page: int,
    statement: Statement | None = None,
    verdicts: Mapping[int, Verdict] | None = None,
    names: Names | None = None,
) -> Card:
    """`verdicts` has the one that each resolving line gave, by position."""
    blocks = [
        block
        for position, change in reversed(list(enumerate(changes)))
        for block in _blocks(change, (verdicts or {}).get(position), names)
    ]
    if statement and statement.created_at:
        who = member(statement.submitted_by, names)
        added = (
            "came with the starter collection" if statement.starter_key else f"{who} **added** it"
        )
        blocks.append(f"{moment(statement.created_at)} · {added}")
    pages = paginate(blocks)
    page = min(page, len(pages) - 1)
    return Card(
        f"### History of #{number}",
        "\n".join(pages[page]) or "Nothing has changed since it was added.",
        row(
            button("Newer", Press.HISTORY, number, page - 1) if page else None,
            button("Older", Press.HISTORY, number, page + 1) if page + 1 < len(pages) else None,
        ),
        colour=parts.GREY,
    )


def _blocks(change: Change, verdict: Verdict | None, names: Names | None) -> Iterator[str]:
    verb = escape(change.action).replace("edited in review", "edited, in review,")
    who = "the bot" if change.action == RECHECKED else member(change.by, names)
    given = f": {verdict_words(verdict)}" if verdict else ""
    yield f"{moment(change.at)} · {who} **{verb}** it{given}"
    for name, title in _NAMES.items():
        if name not in change.before:
            continue
        value = change.before[name]
        if name == "quote":
            yield f"-# {title} before:"
            yield from rich.blocks(str(value))
        elif value is not None or change.action.startswith("edited"):
            shown = (
                {None: "none", True: "yes", False: "no"}[value]
                if value is None or isinstance(value, bool)
                else value
            )
            yield f"-# {title} before: {rich.line(str(shown))}"
