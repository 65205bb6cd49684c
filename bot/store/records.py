"""A speaker's record: what they said, and how it fared."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from sqlalchemy import func, select

from bot.domain.statements import Kind, State, Statement, Verdict
from bot.store.database import Connection
from bot.store.statements import by_keys
from bot.store.tables import statements

_NEXT_DUE = 3


@dataclass(slots=True)
class Record:
    kinds: Counter[Kind | None] = field(default_factory=Counter)
    verdicts: Counter[Verdict] = field(default_factory=Counter)
    by_certainty: dict[int, Counter[Verdict]] = field(default_factory=lambda: defaultdict(Counter))
    on_wall: int = 0
    withdrawn: int = 0
    next_due: list[Statement] = field(default_factory=list)


async def of_speaker(conn: Connection, speaker_id: int) -> Record:
    c = statements.c
    # A rejected submission was never listed, and is no mark against its speaker.
    theirs = (c.speaker_id == speaker_id, c.listed_at.is_not(None))
    groups = (c.state, c.in_ledger, c.on_wall, c.kind, c.certainty, c.verdict)
    record = Record()
    for state, in_ledger, on_wall, kind, certainty, verdict, total in await conn.execute(
        select(*groups, func.count()).where(*theirs).group_by(*groups)
    ):
        if state is State.WITHDRAWN:
            record.withdrawn += total
        if state is not State.LISTED:
            continue
        if on_wall:
            record.on_wall += total
        if in_ledger:
            record.kinds[kind] += total
        if verdict:
            record.verdicts[verdict] += total
            record.by_certainty[certainty][verdict] += total
    unresolved = select(c.key).where(
        *theirs, c.state == State.LISTED, c.verdict.is_(None), c.due.is_not(None)
    )
    soonest = await conn.scalars(unresolved.order_by(c.due, c.key).limit(_NEXT_DUE))
    record.next_due = await by_keys(conn, list(soonest))
    return record
