"""Single statements. Members get only what is listed."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from bot.domain.markup import SPOILER
from bot.domain.reactions import Tally
from bot.domain.scores import Forecast
from bot.domain.servers import Actor
from bot.domain.statements import REVIEW_EDIT, Basis, Change, State, Statement, Status, Verdict
from bot.store import browse, forecasts, member_names, reactions, statements, transcripts
from bot.store.database import Database


@dataclass(frozen=True, slots=True)
class Detail:
    statement: Statement
    forecasts: list[Forecast]
    history: list[Change]
    # It was matched against a transcript that the server still has.
    has_context: bool = False
    names: dict[int, str] = field(default_factory=dict)
    votes: Tally = field(default_factory=Tally)

    @property
    def verdicts(self) -> dict[int, Verdict]:
        """The verdict that each resolving line of the history gave, by position."""
        found, standing = {}, self.statement.verdict
        for position, change in reversed(list(enumerate(self.history))):
            if "verdict" in change.before:
                if standing:
                    found[position] = standing
                earlier = change.before["verdict"]
                standing = Verdict(earlier) if earlier in list(Verdict) else None
        return found


def for_members(history: Sequence[Change]) -> list[Change]:
    """Without review edits, or the spelling that a merge took from it before it was listed."""
    states = [(at, one.before["state"]) for at, one in enumerate(history) if "state" in one.before]
    listed = 0
    if states and states[0][1] == State.PENDING:
        listings = (at for at, _ in states if history[at].action in ("approved", "restored"))
        listed = next(listings, len(history))
    return [
        change
        for at, change in enumerate(history)
        if change.action != REVIEW_EDIT and (at >= listed or "speaker" not in change.before)
    ]


async def get(db: Database, viewer: Actor, number: int) -> Statement:
    async with db.read() as conn:
        return await statements.get(conn, viewer.server, number, hidden_too=viewer.is_curator)


async def listed(db: Database, viewer: Actor, number: int) -> Statement:
    async with db.read() as conn:
        return await statements.get(conn, viewer.server, number)


async def detail(db: Database, viewer: Actor, number: int) -> Detail:
    return await detail_of(db, viewer, await get(db, viewer, number))


async def detail_of(db: Database, viewer: Actor, one: Statement) -> Detail:
    """For a statement that was just read or stored for this viewer."""
    number = one.number
    async with db.read() as conn:
        odds = (await forecasts.on(conn, viewer.server, [one]))[number]
        history = (await statements.histories(conn, viewer.server, number, number))[number]
        matched = one.quotation_basis is Basis.TRANSCRIPT and one.source_id is not None
        context = (
            matched
            and SPOILER not in one.quote
            and bool(await transcripts.entries(conn, viewer.server, one.source_id))
        )
        history = history if viewer.is_curator else for_members(history)
        involved = [one.submitted_by, one.vouched_by, one.resolved_by]
        involved += [change.by for change in history] + [made.member for made in odds]
        names = await member_names.of(conn, viewer.server, involved)
        votes = (await reactions.votes(conn, viewer.server, [number]))[number]
    return Detail(one, odds, history, context, names, votes)


async def odds_on(db: Database, viewer: Actor, statement: Statement) -> list[Forecast]:
    async with db.read() as conn:
        return (await forecasts.on(conn, viewer.server, [statement]))[statement.number]


async def next_for_review(db: Database, viewer: Actor, after: int) -> tuple[Statement | None, int]:
    """Also returns how many are waiting."""
    if not viewer.is_curator:
        return None, 0
    async with db.read() as conn:
        following = await statements.next_pending(conn, viewer.server, after)
        return following, await statements.pending_count(conn, viewer.server)


async def suggestions(
    db: Database, viewer: Actor, typed: str, state: State, statuses: tuple[Status, ...]
) -> list[Statement]:
    if state is not State.LISTED and not viewer.is_curator:
        return []
    async with db.read() as conn:
        return await browse.suggestions(conn, viewer.server, typed, state, statuses, viewer.today)
