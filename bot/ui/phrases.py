"""The lines that cards say of a statement."""

from collections.abc import Sequence
from datetime import date
from statistics import median

from bot.domain.dates import spell, spell_position
from bot.domain.reactions import Tally
from bot.domain.scores import Forecast, standing_odds
from bot.domain.statements import Basis, Statement, Status, Verdict
from bot.domain.text import counted
from bot.queries import wording
from bot.ui import parts, rich
from bot.ui.text import (
    Names,
    clip,
    dotted,
    escape,
    lines,
    link,
    member,
    moment,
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


def web_link(address: str | None) -> str | None:
    return address and f"[on the web]({address})"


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
