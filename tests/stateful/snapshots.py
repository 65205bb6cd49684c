"""Reading a whole server, and sending it on a round trip."""

import json
from dataclasses import dataclass
from io import BytesIO

from bot.actions import erasing, exporting, importing, starter
from bot.actions.progress import Progress
from bot.domain.servers import Actor, Rank
from bot.formats.export import ExportFormat
from bot.store import servers, statements, tables


@dataclass(frozen=True)
class Snapshot:
    file: bytes
    export: dict
    # By number, and from the tables, so that what an export omits is still seen.
    statements: dict


async def snapshot(db, server):
    file = BytesIO()
    await exporting.export_server(db, server, ExportFormat.JSON, file.write, Progress())
    async with db.read() as conn:
        stored = await statements.where(conn, tables.statements.c.server_id == server.id)
    return Snapshot(
        file.getvalue(), json.loads(file.getvalue()), {one.number: one for one in stored}
    )


async def import_file(db, actor, data, review=False):
    reading = await importing.read(data, actor.today, Progress())
    return await importing.commit(
        db, actor, reading, "file", Progress(), review=review, private_too=False
    )


async def fresh_server(db, guild_id, file, now, *, welcomed):
    """In Discord a server has the starter collection by then. On the command line it has not."""
    arriving = starter.welcome(db, guild_id, now) if welcomed else None
    server = await (arriving or servers.find_or_create(db, guild_id))
    await import_file(db, Actor(server, None, Rank.ADMIN, now), file)
    return server


def assert_same(original, copy, where):
    differing = {
        name: (original.export.get(name), copy.export.get(name))
        for name in original.export.keys() | copy.export.keys()
        if original.export.get(name) != copy.export.get(name)
    }
    for name, (old, new) in differing.items():
        if isinstance(old, list) and isinstance(new, list):
            differing[name] = [x for x in old if x not in new], [x for x in new if x not in old]
    assert original.file == copy.file, f"round trip into {where} (was, is): {differing}"
    assert original.statements == copy.statements, f"round trip into {where}: the export omits"


async def assert_round_trip(db, guild_id, original, now):
    for welcomed in (False, True):
        server = await fresh_server(db, guild_id, original.file, now, welcomed=welcomed)
        copy = await snapshot(db, server)
        await erasing.erase_server(db, server)
        assert_same(original, copy, "a welcomed server" if welcomed else "a bare server")
