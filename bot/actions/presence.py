"""Which application each server belongs to, and whether its bot is still there.

Only a server's own application starts the countdown to its deletion. Another takes it over only
by being in it once its own has left, or when the host says so.
"""

import logging
from collections import Counter
from collections.abc import Collection, Iterable, Set
from datetime import datetime

from bot.domain.servers import Server
from bot.domain.text import counted
from bot.store import servers
from bot.store.database import Database

log = logging.getLogger(__name__)


async def joined(db: Database, application_id: int, guild_ids: Collection[int]) -> None:
    if guild_ids:
        async with db.write() as conn:
            await servers.claim(conn, guild_ids, application_id)


async def left(
    db: Database, application_id: int, guild_ids: Collection[int], now: datetime
) -> None:
    if guild_ids:
        async with db.write() as conn:
            marked = await servers.mark_removed(conn, guild_ids, now, application_id)
        for guild_id in marked:
            log.info("Server %s removed the bot; its data is deleted in 30 days", guild_id)


async def call_roll(
    db: Database, application_id: int, known: Collection[Server], present: Set[int], now: datetime
) -> list[str]:
    """Record who came and went. Returns what the host should know about the others."""
    here = [one for one in known if one.guild_id in present]
    absent = [one for one in known if one.guild_id not in present]
    await joined(db, application_id, [one.guild_id for one in here if one.is_unclaimed])
    gone = [one for one in absent if one.application_id == application_id and not one.removed_at]
    await left(db, application_id, [one.guild_id for one in gone], now)
    return [*filter(None, [of_others(known, application_id), of_nobody(absent)])]


def of_others(known: Iterable[Server], application_id: int) -> str | None:
    owners = Counter(one.application_id for one in known if one.is_foreign_to(application_id))
    if not owners:
        return None
    held = " and ".join(
        f"{counted(count, 'server')} of application {owner}" for owner, count in owners.items()
    )
    return (
        f"This token is application {application_id}'s, but the database holds {held}, which it "
        "leaves alone. Check DISCORD_TOKEN and DATABASE_URL; to move to this application on "
        "purpose, run wisdom-ledger adopt."
    )


def of_nobody(absent: Iterable[Server]) -> str | None:
    if not (waiting := [str(one.guild_id) for one in absent if one.application_id is None]):
        return None
    return (
        f"The bot is not in {counted(len(waiting), 'server')} that no application has recorded "
        f"(such as {waiting[0]}). That data is kept until the bot is invited there, or for 30 "
        "days after wisdom-ledger adopt --all."
    )


async def adopt(db: Database, application_id: int, guild_ids: Set[int] | None) -> tuple[int, int]:
    """Hand over these servers or, with None, all. Returns how many moved and how many did not."""
    async with db.write() as conn:
        others = [one for one in await servers.every(conn) if one.application_id != application_id]
        moving = [one for one in others if guild_ids is None or one.guild_id in guild_ids]
        for one in moving:
            # An earlier countdown may have run out, which would delete the server at once.
            await servers.change(conn, one, application_id=application_id, removed_at=None)
    return len(moving), len(others) - len(moving)
