"""Giving a server the starter collection, taking it away and bringing it back."""

from dataclasses import replace
from datetime import datetime
from importlib.resources import files

from pydantic import TypeAdapter

from bot.actions import auditing, guards
from bot.actions.saving import store_change
from bot.domain.servers import Actor, Server
from bot.domain.statements import Basis, State, Statement
from bot.store import servers, statements, transcripts
from bot.store.database import Connection, Database

COLLECTION = TypeAdapter(list[Statement]).validate_json(
    (files("bot.data") / "starter.json").read_bytes()
)
_IN_USE = (State.LISTED, State.WITHDRAWN)


async def welcome(db: Database, guild_id: int, now: datetime) -> Server:
    """The server, created and given the collection if this is its first command."""
    server = await servers.find_or_create(db, guild_id)
    async with db.write(server) as conn:
        server = await servers.reload(conn, server)
        if server.starter is None:
            await _add_missing(conn, server, now)
            server = await servers.change(conn, server, starter=True)
        return server


async def switch(db: Database, actor: Actor, enabled: bool) -> int:
    """Returns how many statements came or went. They keep their numbers and verdicts."""
    async with db.write(actor.server) as conn:
        moved = await switch_within(conn, actor, enabled)
    await auditing.settle(db, actor)
    return moved


async def switch_within(conn: Connection, actor: Actor, enabled: bool) -> int:
    leaving, arriving = (State.SHELVED, State.LISTED) if enabled else (State.LISTED, State.SHELVED)
    moved, wishes = 0, await guards.wishes(conn, actor.server)
    for old in await statements.from_starter(conn, actor.server):
        barred = enabled and (
            wishes.objectors(old)
            or await statements.repeats(conn, actor.server, old, [State.LISTED])
        )
        if old.state is leaving and not barred:
            await store_change(conn, actor, old, replace(old, state=arriving), None)
            moved += 1
    if enabled:
        moved += await _add_missing(conn, await servers.reload(conn, actor.server), actor.now)
    await servers.change(conn, actor.server, starter=enabled)
    return moved


def as_shipped(one: Statement, now: datetime | None) -> Statement:
    return replace(
        one,
        state=State.LISTED,
        created_at=now,
        listed_at=now,
        model_labelled=one.in_ledger,
        # An untraced wall quote was never checked, and its card says so.
        quotation_basis=Basis.STARTER if one.source else None,
        attribution_basis=Basis.STARTER if one.speaker else None,
    )


async def _add_missing(conn: Connection, server: Server, now: datetime) -> int:
    missing = COLLECTION
    if server.next_number > 1:  # An import may have brought some of them already.
        present = {one.starter_key for one in await statements.from_starter(conn, server)}
        missing = [
            one
            for one in COLLECTION
            if one.starter_key not in present
            and not await statements.repeats(conn, server, one, _IN_USE)
        ]
    wishes = await guards.wishes(conn, server)
    wanted = [as_shipped(one, now) for one in missing if not wishes.objectors(one)]
    added = await statements.add(conn, server, wanted)
    for speaker_id in {one.speaker_id for one in added if one.speaker_id}:
        await transcripts.mark_unchecked(conn, speaker_id)
    return len(added)
