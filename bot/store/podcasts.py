"""Followed podcasts, and the queue of their episodes."""

from collections.abc import Sequence
from dataclasses import fields
from datetime import datetime
from typing import Any

from pydantic import TypeAdapter
from sqlalchemy import delete, exists, insert, or_, select, update

from bot.domain.podcasts import LONGEST_WAIT, Episode, Item, Podcast, Stage
from bot.domain.servers import Server
from bot.store.database import Connection, in_parts
from bot.store.tables import episodes, podcasts, servers

_p, _e = podcasts.c, episodes.c
_ITEM = TypeAdapter(Item)
_PODCASTS = select(*(_p[one.name] for one in fields(Podcast))).order_by(_p.id)
_EPISODES = select(*(_e[one.name] for one in fields(Episode))).order_by(_e.id)


def _is_due(attempt_at: Any, now: datetime) -> Any:
    """Nothing is planned further off than the longest wait, except by a wrong clock."""
    return or_(attempt_at <= now, attempt_at > now + 2 * LONGEST_WAIT)


def _episode(row: Any) -> Episode:
    read = {"item": _ITEM.validate_python(row.item), "stage": Stage(row.stage)}
    return Episode(**(row._asdict() | read))


def _row(values: dict[str, Any]) -> dict[str, Any]:
    item = values.get("item")
    return values | {"item": _ITEM.dump_python(item, mode="json")} if item else values


async def of(conn: Connection, server: Server) -> list[Podcast]:
    return [Podcast(*row) for row in await conn.execute(_PODCASTS.where(_p.server_id == server.id))]


async def get(conn: Connection, podcast_id: int) -> Podcast | None:
    row = (await conn.execute(_PODCASTS.where(_p.id == podcast_id))).first()
    return Podcast(*row) if row else None


async def add(conn: Connection, server: Server, **values: Any) -> Podcast:
    added = insert(podcasts).values(server_id=server.id, **values)
    return Podcast(*(await conn.execute(added.returning(*_PODCASTS.selected_columns))).one())


async def change(conn: Connection, podcast: Podcast, **values: Any) -> None:
    await conn.execute(update(podcasts).where(_p.id == podcast.id).values(values))


async def remove(conn: Connection, podcast: Podcast) -> None:
    await conn.execute(delete(podcasts).where(_p.id == podcast.id))


async def next_to_read(conn: Connection, server: Server, now: datetime) -> Podcast | None:
    due = _PODCASTS.where(_p.server_id == server.id, _is_due(_p.attempt_at, now))
    row = (await conn.execute(due.limit(1))).first()
    return Podcast(*row) if row else None


async def servers_with_work(conn: Connection, stage: Stage, now: datetime) -> list[Server]:
    """Feeds are read along with the work on transcripts."""
    queued = _p.id.in_(select(_e.podcast_id).where(_e.stage == stage, _is_due(_e.attempt_at, now)))
    wanted = or_(queued, _is_due(_p.attempt_at, now)) if stage is Stage.TRANSCRIPT else queued
    c = servers.c
    query = select(servers).where(c.id.in_(select(_p.server_id).where(wanted)))
    active = query.where(c.removed_at.is_(None), c.busy_until.is_(None))
    return [Server(*row) for row in await conn.execute(active)]


async def episodes_of(
    conn: Connection, podcast: Podcast, *, taken_only: bool = False
) -> list[Episode]:
    query = _EPISODES.where(_e.podcast_id == podcast.id)
    query = query.where(_e.stage != Stage.PASSED) if taken_only else query
    return [_episode(row) async for rows in in_parts(conn, query) for row in rows]


async def add_episodes(conn: Connection, podcast: Podcast, new: Sequence[dict[str, Any]]) -> None:
    if new:
        await conn.execute(
            insert(episodes), [_row(one) | {"podcast_id": podcast.id} for one in new]
        )


async def change_episode(conn: Connection, episode: Episode, **values: Any) -> bool:
    """False if it has been claimed again, finished or removed since it was read."""
    same = (_e.id == episode.id, _e.tries == episode.tries, _e.stage == episode.stage)
    return bool((await conn.execute(update(episodes).where(*same).values(_row(values)))).rowcount)


async def next_episode(
    conn: Connection, server: Server, stage: Stage, now: datetime
) -> Episode | None:
    ours = _e.podcast_id.in_(select(_p.id).where(_p.server_id == server.id))
    due = _EPISODES.where(ours, _e.stage == stage, _is_due(_e.attempt_at, now))
    row = (await conn.execute(due.limit(1))).first()
    return _episode(row) if row else None


async def has_untried(conn: Connection, podcast_id: int) -> bool:
    untried = (_e.podcast_id == podcast_id, _e.stage == Stage.TRANSCRIPT, _e.tries == 0)
    return bool(await conn.scalar(select(exists().where(*untried))))


async def take_news(conn: Connection, podcast_id: int) -> list[dict[str, Any]]:
    untold = (_e.podcast_id == podcast_id, _e.news.is_not(None))
    news = list(await conn.scalars(select(_e.news).where(*untold).order_by(_e.id)))
    await conn.execute(update(episodes).where(*untold).values(news=None))
    return news
