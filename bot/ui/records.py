"""Speakers' records, verdicts and the leaderboard."""

from collections import Counter
from collections.abc import Sequence
from datetime import date

from bot.domain.dates import spell_short
from bot.domain.filters import Place
from bot.domain.scores import Outcome, Period, Standing, points, standing_odds
from bot.domain.statements import CERTAINTY_SCALE, State, Statement, Status, Verdict
from bot.domain.text import counted
from bot.queries import wording
from bot.store.records import Record
from bot.store.speakers import Speaker
from bot.ui import parts, rich
from bot.ui.buttons import open_button, speaker_button
from bot.ui.parts import Card, Press, button, row, rule
from bot.ui.phrases import STATUS_COLOURS, small, speaker, verdict_lines, verdict_words
from bot.ui.statements import entry, excerpt
from bot.ui.text import Names, dotted, escape, lines, member, signed

_BEST_FORECASTS = 3
_LEADERS = 10


def tally(verdicts: Counter[Verdict]) -> str:
    """Void verdicts are counted apart, since they are never a miss."""
    pairs = ((Verdict.HELD_UP, Verdict.DID_NOT_HOLD), (Verdict.SUPPORTED, Verdict.CONTRADICTED))
    return dotted(
        *(
            f"{hit.replace('-', ' ')} {verdicts[hit]:,} of {total:,}"
            for hit, miss in pairs
            if (total := verdicts[hit] + verdicts[miss])
        ),
        f"{verdicts[Verdict.VOID]:,} void" if verdicts[Verdict.VOID] else None,
    )


def record_card(who: Speaker, record: Record, latest: Sequence[Statement], today: date) -> Card:
    kinds = [
        counted(total, kind) if kind else f"{total:,} with no kind"
        for kind, total in sorted(record.kinds.items(), key=lambda pair: (-pair[1], str(pair[0])))
    ]
    levels = [
        f"-# {'▮' * level}{'▯' * (5 - level)} "
        f"{CERTAINTY_SCALE[level - 1] if level else 'unrated'}: {tally(verdicts)}"
        for level, verdicts in sorted(record.by_certainty.items(), reverse=True)
    ]
    coming = [
        f"- {spell_short(one.due)} · #{one.number} {rich.line(wording.gist(one), 70)}"
        for one in record.next_due
        if one.due
    ]
    name = member(who.member, {who.member: who.name}, 170) if who.member else escape(who.name)
    summary = lines(
        f"### {name}",
        dotted(
            *kinds,
            counted(record.on_wall, "wall quote") if record.on_wall else None,
            f"{record.withdrawn:,} withdrawn" if record.withdrawn else None,
        ),
        f"**Record:** {tally(record.verdicts) or 'no verdicts yet'}",
        *levels,
        "**Next due**" if coming else None,
        *coming,
    )
    in_ledger = record.kinds.total()
    return Card(
        summary,
        *(part for one in latest for part in (rule(), entry(one, today))),
        row(
            button(f"All {in_ledger:,} in the Ledger", Press.SAID, Place.LEDGER, who.id)
            if in_ledger
            else None,
            button(f"All {record.on_wall:,} on the wall", Press.SAID, Place.WALL, who.id)
            if record.on_wall
            else None,
        ),
        row(
            *(
                open_button(one, f"#{one.number}")
                for one in [*{one.number: one for one in [*record.next_due, *latest]}.values()][:5]
            )
        ),
        colour=parts.BLUE,
    )


def which_speaker_card(candidates: Sequence[Speaker]) -> Card:
    buttons = [
        button(f"@{one.name}" if one.member else one.name, Press.SPEAKER, one.id)
        for one in candidates[:10]
    ]
    more = " Type more of the name to see the others." if len(candidates) > len(buttons) else ""
    return Card(
        f"{len(candidates):,} speakers fit that name.{more}", row(*buttons[:5]), row(*buttons[5:])
    )


def _best(outcome: Outcome) -> list[tuple[int, float]]:
    said = standing_odds(outcome.forecasts)
    good = (
        (who, score)
        for who, score in points(outcome).items()
        if score >= 0 and outcome.bears_out(said[who])
    )
    return sorted(good, key=lambda pair: -pair[1])[:_BEST_FORECASTS]


def named_in_verdict(statement: Statement, outcomes: Sequence[Outcome]) -> list[int | None]:
    return [statement.resolved_by, *(who for outcome in outcomes for who, _ in _best(outcome))]


def verdict_card(
    statement: Statement,
    verdict: Verdict,
    record: Record,
    outcomes: Sequence[Outcome],
    names: Names | None = None,
) -> Card:
    best = [
        f"{rank}. {member(who, names)} said {standing_odds(outcome.forecasts)[who]}% · "
        f"{signed(score)} points"
        for outcome in outcomes
        for rank, (who, score) in enumerate(_best(outcome), 1)
    ]
    return Card(
        lines(
            f"### {verdict_words(verdict)}: {statement.kind} #{statement.number}",
            excerpt(statement, 900),
        ),
        lines(
            verdict_lines(statement, names),
            f"**Record of {speaker(statement)}:** {tally(record.verdicts)}",
            "**Best forecasts**" if best else None,
            *best,
        ),
        row(speaker_button(statement), open_button(statement)),
        colour=STATUS_COLOURS[Status(verdict)],
    )


def former_verdict_card(statement: Statement | None) -> Card:
    if not statement:
        return Card("This statement was deleted.", colour=parts.GREY)
    if statement.state is not State.LISTED:
        return Card(
            f"#{statement.number} was withdrawn, and its verdict with it.", colour=parts.GREY
        )
    return Card(
        lines(f"### This verdict on #{statement.number} was taken back", excerpt(statement, 900)),
        row(open_button(statement)),
        colour=parts.GREY,
    )


def leaders(standings: Sequence[Standing], viewer: int) -> dict[int, Standing]:
    """Those that the leaderboard shows, by rank."""
    ranked = enumerate(standings, 1)
    return {rank: one for rank, one in ranked if rank <= _LEADERS or one.member == viewer}


def leaderboard_card(
    standings: Sequence[Standing],
    viewer: int,
    names: Names | None = None,
    period: Period = Period.ALL_TIME,
) -> Card:
    if not standings:
        return Card(
            f"No points {'yet' if period is Period.ALL_TIME else period.words}. "
            "They come when a prediction with forecasts gets its verdict: "
            "find one with `/predictions` and add your odds.",
            colour=parts.GREY,
        )
    ranks = [
        f"**{rank}.** {member(one.member, names)} · **{signed(one.points)}** · "
        f"right {one.right:,} of {one.predictions:,}"
        for rank, one in leaders(standings, viewer).items()
    ]
    note = small(
        "Up to 100 points a prediction, for being right early. A wrong forecast loses points."
    )
    return Card(
        lines(
            dotted("### Leaderboard", None if period is Period.ALL_TIME else period.words),
            *ranks,
            note,
        ),
        colour=parts.GOLD,
    )
