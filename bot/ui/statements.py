"""One statement: its lines in a list, its quote card and its full card."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from statistics import median
from typing import Any

from discord import ButtonStyle, ui

from bot.domain.dates import spell, spell_position
from bot.domain.reactions import Tally
from bot.domain.scores import Forecast, standing_odds
from bot.domain.statements import VERDICTS, Basis, State, Statement, Status, Verdict
from bot.domain.text import counted
from bot.queries import wording
from bot.queries.wording import place as place
from bot.queries.wording import words as words
from bot.ui import parts, rich
from bot.ui.parts import Card, Press, button, row, rule
from bot.ui.text import (
    Names,
    clip,
    dotted,
    escape,
    lines,
    link,
    member,
    moment,
    paginate,
    room_for,
)

STATUS_COLOURS = {
    Status.HELD_UP: parts.GREEN,
    Status.SUPPORTED: parts.GREEN,
    Status.DID_NOT_HOLD: parts.RED,
    Status.CONTRADICTED: parts.RED,
    Status.VOID: parts.GREY,
}
_MARKS = {parts.GREEN: "✅", parts.RED: "❌", parts.GREY: "➖"}
_LONGEST_LIST_LINK = 170
_SIDES = {"For": range(51, 100), "Against": range(1, 50), "On the fence": range(50, 51)}
_NAMED_ON_A_SIDE = 5


def speaker(statement: Statement, limit: int = 170) -> str:
    """An @ tells a member from anyone else of that name."""
    if who := statement.speaker_member:
        return member(who, {who: statement.speaker or ""}, limit)
    return clip(statement.speaker, limit) if statement.speaker else "Unattributed"


def verdict_words(verdict: Verdict) -> str:
    return f"{_MARKS[STATUS_COLOURS[Status(verdict)]]} {wording.VERDICTS[verdict]}"


def ratings(statement: Statement, votes: Tally | None = None) -> str:
    def bar(rating: int | None, name: str) -> str:
        return f"{'▮' * rating}{'▯' * (5 - rating)} {name}" if rating else f"{name} unrated"

    return dotted(
        bar(statement.certainty, "certainty"),
        bar(statement.debate, "debate potential"),
        wording.votes(votes or Tally()),
        "model-labelled"
        if statement.model_labelled
        else statement.machine_filled and "machine-filled",
    )


def standing(statement: Statement, today: date, forecasts: Sequence[Forecast] = ()) -> str:
    said = (
        verdict_words(statement.verdict) if statement.verdict else wording.status(statement, today)
    )
    clock = "⏰ " if statement.status(today) is Status.DUE else ""
    return dotted(statement.kind or "no kind yet", clock + said, odds(forecasts))


def doubt(statement: Statement) -> str | None:
    return f"⚠️ {wording.DOUBTS[statement.doubt]}" if statement.doubt else None


def odds(forecasts: Sequence[Forecast]) -> str | None:
    if not (percents := standing_odds(forecasts).values()):
        return None
    return f"median {median(percents):g}% from {counted(len(percents), 'forecast')}"


def sides(forecasts: Sequence[Forecast], names: Names | None) -> list[str]:
    """Who expects it and who does not, the surest first."""
    surest = sorted(standing_odds(forecasts).items(), key=lambda pair: -abs(pair[1] - 50))
    found = []
    for title, percents in _SIDES.items():
        if side := [
            f"{member(who, names, 36)} {odds}%" for who, odds in surest if odds in percents
        ]:
            more = [f"{len(side) - _NAMED_ON_A_SIDE:,} more"] * (len(side) > _NAMED_ON_A_SIDE)
            found.append(f"**{title}:** {', '.join(side[:_NAMED_ON_A_SIDE] + more)}")
    return found


def citation(statement: Statement, *, brief: bool = False) -> str:
    url, at = statement.link or statement.source_link, statement.at_seconds
    position = None if at is None else f"at {spell_position(at)}"
    pointer = link(url, at) if url else position
    if brief and pointer and room_for(pointer) > _LONGEST_LIST_LINK:
        pointer = position
    day = None if brief else statement.said or statement.source_date
    title = statement.source and (clip(statement.source, 40) if brief else escape(statement.source))
    made = "machine-transcribed" if statement.machine_transcribed else None
    return dotted(title, spell(day) if day else None, pointer, made)


def small(*parts: str | None) -> str | None:
    return f"-# {text}" if (text := dotted(*parts)) else None


def prompt(statement: Statement) -> str | None:
    if not statement.prompt:
        return None
    return small(
        f"Answering {clip(statement.prompt_by or 'someone', 60)}: "
        f"{rich.line(statement.prompt, 330)}"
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


def speaker_button(statement: Statement) -> ui.Button[Any] | None:
    if not (statement.speaker and statement.speaker_id and statement.state is State.LISTED):
        return None
    return button(statement.speaker, Press.SPEAKER, statement.speaker_id)


def open_button(statement: Statement, text: str = "Full card") -> ui.Button[Any]:
    return button(text, Press.OPEN, statement.number)


def picture_button(statement: Statement) -> ui.Button[Any] | None:
    return (
        button("Image", Press.PICTURE, statement.number)
        if statement.state is State.LISTED
        else None
    )


def web_link(address: str | None) -> str | None:
    return address and f"[on the web]({address})"


def odds_button(statement: Statement, today: date) -> ui.Button[Any] | None:
    if not statement.takes_forecasts(today):
        return None
    return button("Add your odds", Press.ODDS, statement.number, style=ButtonStyle.primary)


def remind_button(statement: Statement, today: date) -> ui.Button[Any] | None:
    return (
        button("Remind me", Press.REMIND, statement.number)
        if statement.takes_forecasts(today)
        else None
    )


def vote_buttons(statement: Statement) -> list[ui.Button[Any]]:
    if not (statement.in_ledger and statement.state is State.LISTED):
        return []
    return [
        button("Agree", Press.VOTE, statement.number, 1),
        button("Disagree", Press.VOTE, statement.number, 0),
    ]


def owner_buttons(statement: Statement) -> list[ui.Button[Any]]:
    return [
        button("Correct", Press.CORRECT, statement.number),
        button("Withdraw", Press.WITHDRAW, statement.number),
    ]


def verdict_buttons(statement: Statement) -> ui.ActionRow[Any] | None:
    if statement.verdict or statement.state is not State.LISTED:
        return None
    styles = (ButtonStyle.success, ButtonStyle.danger, ButtonStyle.secondary)
    return row(
        *(
            button(
                verdict_words(verdict).partition(" ")[2],
                Press.VERDICT,
                statement.number,
                verdict,
                style=style,
            )
            for verdict, style in zip(VERDICTS.get(statement.kind, ()), styles, strict=False)
        )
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


def checks(statement: Statement, names: Names | None = None) -> str:
    def basis(of: Basis | None) -> str:
        if of is Basis.CURATOR and statement.vouched_by:
            return f"vouched for by {member(statement.vouched_by, names)}"
        return wording.BASES[of]

    quotation, attribution = basis(statement.quotation_basis), basis(statement.attribution_basis)
    if not statement.speaker:
        return f"**Quotation:** {quotation}"
    if quotation == attribution:
        return f"**Quotation and attribution:** {quotation}"
    return f"**Quotation:** {quotation}\n**Attribution:** {attribution}"


def added(statement: Statement, names: Names | None = None) -> str | None:
    if not (statement.submitted_by and statement.created_at):
        return None
    who = member(statement.submitted_by, names)
    return f"added by {who} on {moment(statement.created_at, 'D')}"


def verdict_lines(statement: Statement, names: Names | None = None) -> str | None:
    if not statement.verdict:
        return None
    given = dotted(
        f"by {member(statement.resolved_by, names)}" if statement.resolved_by else None,
        moment(statement.resolved_at, "D") if statement.resolved_at else None,
    )
    return lines(
        statement.evidence and f"**Evidence:** {rich.line(statement.evidence, links=True)}",
        small(f"Verdict given {given}") if given else None,
    )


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
