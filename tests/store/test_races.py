"""Writes that no server's lock can order, as shards make them when they start together."""

import asyncio

import pytest

from bot.store import servers

pytestmark = pytest.mark.sql


async def test_shards_record_their_commands_together(db):
    async def record(digest):
        async with db.write() as conn:
            await servers.record_registration(conn, 1, digest)
            await asyncio.sleep(0.02)  # Keeps the transactions overlapping.

    for digest in ("first start", "after an upgrade"):
        await asyncio.gather(*(record(digest) for _ in range(4)))
        async with db.read() as conn:
            assert await servers.registered_digest(conn, 1) == digest


async def test_a_server_met_by_several_at_once_is_created_once(db):
    for guild_id in range(1, 4):
        found = await asyncio.gather(*(servers.find_or_create(db, guild_id) for _ in range(4)))
        assert len({server.id for server in found}) == 1
    async with db.read() as conn:
        assert len(await servers.every(conn)) == 3
