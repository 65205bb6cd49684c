"""Deleting much at once, in slices."""

from bot.domain.servers import Server
from bot.store import privacy, sources, speakers
from bot.store import tables as t
from bot.store.batches import Batch
from bot.store.stretches import Stretch

_c = t.statements.c


async def untouched_rows(stretch: Stretch, batch: Batch) -> int:
    return await stretch.delete_statements(_c.batch_id == batch.id, ~_c.touched)


async def words_of(stretch: Stretch, server: Server, member: int) -> int:
    return await stretch.delete_statements(privacy.spoken_by(server, member))


async def unused_names(stretch: Stretch, server: Server) -> None:
    await stretch.delete(t.speakers.c.id, *speakers.unused(server))
    await stretch.delete(t.sources.c.id, *sources.unused(server))


async def everything_large(stretch: Stretch, server: Server) -> None:
    await stretch.delete_statements(_c.server_id == server.id)
    await stretch.delete(t.speakers.c.id, t.speakers.c.server_id == server.id)
    await stretch.delete(t.sources.c.id, t.sources.c.server_id == server.id, at_once=100)
    await stretch.delete(t.drafts.c.token, t.drafts.c.server_id == server.id, at_once=1)
