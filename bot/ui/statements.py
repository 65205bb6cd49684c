"""One statement: its entry in a list, and its cards."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from typing import Any

from discord import ButtonStyle, ui

from bot.domain.dates import spell
from bot.domain.reactions import Tally
from bot.domain.scores import Forecast, standing_odds
from bot.domain.statements import State, Statement, Status
from bot.queries import wording
from bot.queries.wording import place as place
from bot.queries.wording import words as words
from bot.ui import parts, rich
from bot.ui.buttons import odds_button as odds_button
from bot.ui.buttons import open_button as open_button
from bot.ui.buttons import owner_buttons, picture_button, remind_button, vote_buttons
from bot.ui.buttons import speaker_button as speaker_button
from bot.ui.buttons import verdict_buttons as verdict_buttons
from bot.ui.parts import Card, Press, button, row, rule
from bot.ui.phrases import STATUS_COLOURS as STATUS_COLOURS
from bot.ui.phrases import added as added
from bot.ui.phrases import checks as checks
from bot.ui.phrases import citation as citation
from bot.ui.phrases import doubt, prompt, sides, web_link
from bot.ui.phrases import odds as odds
from bot.ui.phrases import ratings as ratings
from bot.ui.phrases import small as small
from bot.ui.phrases import speaker as speaker
from bot.ui.phrases import standing as standing
from bot.ui.phrases import verdict_lines as verdict_lines
from bot.ui.phrases import verdict_words as verdict_words
from bot.ui.text import (
    Names,
    dotted,
    lines,
    paginate,
    room_for,
)


def entry(
    statement: Statement, today: date, forecasts: Sequence[Forecast] = (), *, as_quote: bool = False
) -> str:
    """A list's lines for a statement: under 1,100 units, or 850 as a plain quote."""
    headline = statement.headline and f"**{rich.line(statement.headline, 220, in_bold=True)}**"
    top = lines(
        dotted(f"**#{statement.number}**", speaker(statement, 60), headline),
        f"> {rich.line(wording.marked_up(statement), 170 if as_quote else 125)}",
        statement.note and small(f"Note: {rich.line(statement.note, 100)}"),
        small(doubt(statement), wording.provenance(statement)),
    )
    if as_quote or not statement.in_ledger:
        return lines(top, small(citation(statement, brief=True)))
    status = standing(statement, today, forecasts)
    return lines(top, small(ratings(statement)), small(status, citation(statement, brief=True)))


def excerpt(statement: Statement, room: int = 1500) -> str:
    """The headline and the whole quote if that fits; the full card has it otherwise."""
    whole = "\n".join(rich.blocks(wording.marked_up(statement)))
    return lines(
        statement.headline and f"**{rich.line(statement.headline, in_bold=True)}**",
        prompt(statement),
        whole if room_for(whole) <= room else f"> {rich.line(wording.marked_up(statement), room)}",
        dotted(f"— {speaker(statement)}", doubt(statement), wording.provenance(statement)),
    )


def quote_card(
    statement: Statement,
    heading: str | None = None,
    another: ui.Button[Any] | None = None,
    address: str | None = None,
) -> Card:
    footer = lines(
        statement.note and small(f"Note: {rich.line(statement.note, 300)}"),
        small(f"#{statement.number}", citation(statement, brief=True), web_link(address)),
    )
    return Card(
        heading,
        lines(excerpt(statement, 2500), footer),
        row(another, speaker_button(statement), open_button(statement), picture_button(statement)),
        colour=parts.GOLD,
    )


def prediction_card(
    statement: Statement,
    today: date,
    forecasts: Sequence[Forecast],
    due_words: str | None,
    names: Names | None = None,
) -> Card:
    own = standing_odds(forecasts).get(statement.speaker_member or 0)
    title = f"🔮 Prediction #{statement.number}"
    if statement.verdict:
        title, due_words = (
            f"{verdict_words(statement.verdict)}: prediction #{statement.number}",
            None,
        )
    card = Card(
        lines(f"### {title}", dotted(excerpt(statement, 2000), f"{own}% sure" if own else None)),
        lines(due_words, *sides(forecasts, names), small(odds(forecasts))),
        row(
            odds_button(statement, today),
            remind_button(statement, today),
            speaker_button(statement),
            open_button(statement),
        ),
        colour=STATUS_COLOURS.get(statement.status(today), parts.BLUE),
    )
    return card.mark(parts.PREDICTION_CARD)


def ledger_card(
    statement: Statement,
    today: date,
    forecasts: Sequence[Forecast],
    votes: Tally,
    heading: str,
    address: str | None,
) -> Card:
    """A Ledger statement as the daily post."""
    return Card(
        heading,
        lines(
            excerpt(statement, 2000),
            small(ratings(statement, votes)),
            small(standing(statement, today, forecasts)),
            small(f"#{statement.number}", citation(statement, brief=True), web_link(address)),
        ),
        row(
            *vote_buttons(statement), odds_button(statement, today), remind_button(statement, today)
        ),
        row(speaker_button(statement), open_button(statement), picture_button(statement)),
        colour=parts.BLUE,
    )


def gone_card(noun: str) -> Card:
    return Card(f"This {noun} is no longer listed.", colour=parts.GREY)


def full_card(
    statement: Statement,
    today: date,
    forecasts: Sequence[Forecast],
    *,
    page: int = 0,
    has_history: bool = False,
    for_curator: bool = False,
    lead: str | None = None,
    has_context: bool = False,
    address: str | None = None,
    votes: Tally | None = None,
    for_owner: bool = False,
    names: Names | None = None,
) -> Card:
    listed = statement.state is State.LISTED
    cited = citation(statement)
    has_source = statement.source or statement.link or statement.source_link
    said = [
        lead,
        dotted(f"### #{statement.number}", speaker(statement)),
        statement.headline and f"**{rich.line(statement.headline, in_bold=True)}**",
        prompt(statement),
        *rich.blocks(wording.marked_up(statement)),
        statement.note and f"**Note:** {rich.line(statement.note, links=True)}",
    ]
    facts = [
        ratings(replace(statement, machine_filled=None), votes) if statement.in_ledger else None,
        f"**Status:** {standing(statement, today, forecasts)}" if statement.in_ledger else None,
        *sides(forecasts, names),
        f"**Due:** {spell(statement.due)}" if statement.due and statement.verdict else None,
        verdict_lines(statement, names),
        cited and f"**{'Source' if has_source else 'Said'}:** {cited}",
        checks(statement, names),
        small(wording.machine_filled(statement)),
        statement.doubt and f"{doubt(statement)}. It is before the curators.",
        small(
            f"Listed {place(statement)}"
            if listed
            else f"**{statement.state.title()}:** members cannot see this",
            added(statement, names),
            wording.provenance(statement),
            web_link(address),
        ),
    ]
    pages = paginate(filter(None, said + facts))
    page = min(page, len(pages) - 1)
    following = (page + 1) % len(pages)
    turn = f"Continue ({following + 1} of {len(pages)})" if following else "Back to the start"
    buttons = parts.rows(
        button(turn, Press.TURN, statement.number, following, style=ButtonStyle.primary)
        if len(pages) > 1
        else None,
        speaker_button(statement),
        button("In context", Press.CONTEXT, statement.number) if has_context else None,
        button("History", Press.HISTORY, statement.number, 0) if has_history else None,
        picture_button(statement),
        *owner_buttons(statement) * for_owner,
    )
    status = statement.status(today)
    colour = STATUS_COLOURS.get(status, parts.BLUE if statement.in_ledger else parts.GOLD)
    return Card(
        "\n".join(block for block in pages[page] if block in said),
        rule() if 0 < sum(block in said for block in pages[page]) < len(pages[page]) else None,
        "\n".join(block for block in pages[page] if block not in said),
        row(
            *vote_buttons(statement), odds_button(statement, today), remind_button(statement, today)
        ),
        *buttons,
        verdict_buttons(statement) if for_curator and status is not Status.OPEN else None,
        colour=parts.RED if statement.doubt else colour,
    ).mark(parts.FULL_CARD)
