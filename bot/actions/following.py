"""Following a podcast, and noting what its feed has."""

from collections.abc import Collection, Sequence
from datetime import datetime
from itertools import count
from typing import Any

from bot.domain import quotas
from bot.domain.dates import spell
from bot.domain.errors import Refusal, ask
from bot.domain.podcasts import (
    MOST_BACK,
    POLL_EVERY,
    Episode,
    Item,
    Podcast,
    Show,
    Stage,
    paired,
    retry_after,
)
from bot.domain.servers import Actor
from bot.domain.text import name_key, shorten
from bot.store import podcasts, sources
from bot.store.database import Connection, Database


async def refuse_if_no_room(db: Database, actor: Actor, url: str) -> None:
    async with db.read() as conn:
        followed = await podcasts.of(conn, actor.server)
    quotas.PODCASTS.check(len({url, *(one.url for one in followed)}))


async def follow(
    db: Database,
    actor: Actor,
    url: str,
    show: Show,
    back: int,
    channel_id: int | None,
    **validators: str | None,
) -> tuple[Podcast, list[Item]]:
    """Also returns the episodes that it takes. Following again can only reach further back."""
    async with db.write(actor.server) as conn:
        followed = await podcasts.of(conn, actor.server)
        if not (podcast := next((one for one in followed if one.url == url), None)):
            quotas.PODCASTS.check(len(followed) + 1)
            dates = (one.published for one in show.newest_first if one.published)
            podcast = await podcasts.add(
                conn,
                actor.server,
                url=url,
                title=show.title,
                since=next((one for one in dates if one <= actor.now), None),
                channel_id=channel_id,
                read_at=actor.now,
                attempt_at=actor.now,
            )
            known = None
        else:
            known = await podcasts.episodes_of(conn, podcast)
        return podcast, await _note(conn, actor, podcast, show, known, back, validators)


async def claim_feed(db: Database, actor: Actor) -> Podcast | None:
    """The next reading is planned first, so a feed that crashes us is not read in a loop."""
    async with db.write(actor.server) as conn:
        if podcast := await podcasts.next_to_read(conn, actor.server, actor.now):
            await podcasts.change(conn, podcast, attempt_at=actor.now + POLL_EVERY)
        return podcast


async def note_reading(
    db: Database, actor: Actor, podcast: Podcast, show: Show | None, **validators: str | None
) -> None:
    """`show` is None for a feed that is unchanged."""
    async with db.write(actor.server) as conn:
        if not show:
            await podcasts.change(conn, podcast, **_healthy(actor.now))
        elif await podcasts.get(conn, podcast.id):
            await _note(
                conn, actor, podcast, show, await podcasts.episodes_of(conn, podcast), 0, validators
            )


async def note_failure(db: Database, actor: Actor, podcast: Podcast, problem: str) -> None:
    async with db.write(actor.server) as conn:
        retry_at = actor.now + retry_after(podcast.failures + 1)
        await podcasts.change(
            conn, podcast, failures=podcast.failures + 1, problem=problem, attempt_at=retry_at
        )


async def unfollow(db: Database, actor: Actor, typed: str, *, agreed: str | None = None) -> Podcast:
    """Its transcripts and statements stay."""
    async with db.write(actor.server) as conn:
        followed = await podcasts.of(conn, actor.server)
        named = [
            one
            for one in followed
            if name_key(typed) in map(name_key, (one.url, one.title, reference(one)))
        ]
        found = named or [one for one in followed if name_key(typed) in name_key(one.title)]
        if len(found) != 1:
            problem = (
                "More than one podcast fits" if found else "This server follows no podcast called"
            )
            raise Refusal(f"{problem} “{shorten(typed, 80)}”. Pick one from the list as you type.")
        if not named:
            ask(f"This stops following “{found[0].title}”.", "Unfollow it", agreed)
        await podcasts.remove(conn, found[0])
        await sources.drop_unused(conn, actor.server)
        return found[0]


def reference(podcast: Podcast) -> str:
    return f"<podcast {podcast.id}>"


def _healthy(now: datetime) -> dict[str, Any]:
    return {"failures": 0, "problem": None, "read_at": now, "attempt_at": now + POLL_EVERY}


def _queued(item: Item, now: datetime) -> dict[str, Any]:
    return {
        "item": item,
        "stage": Stage.TRANSCRIPT if item.transcripts else Stage.AUDIO,
        "attempt_at": now if item.transcripts or item.audio else None,
    }


async def _note(
    conn: Connection,
    actor: Actor,
    podcast: Podcast,
    show: Show,
    known: Sequence[Episode] | None,
    back: int,
    validators: dict[str, str | None],
) -> list[Item]:
    """`known` is None at the first reading, when nothing counts as new."""
    pairs = paired(show.newest_first, known or ())
    quotas.EPISODES.check(len(known or ()) + sum(not episode for _, episode in pairs))
    taken: list[Item] = []
    rows, held = [], {one.source_id for one in known or ()}
    for place, (item, episode) in enumerate(pairs):
        is_old = podcast.since and item.published and item.published < podcast.since
        is_new = known is not None and not (episode or is_old) and len(taken) < MOST_BACK
        row = {"item": item, "stage": Stage.PASSED, "attempt_at": None, "source_id": None}
        if is_new or (place < back and (not episode or episode.stage is Stage.PASSED)):
            taken.append(item)
            held.add(source_id := await _source(conn, actor, show, item, held))
            row = _queued(item, actor.now) | {"source_id": source_id}
        elif episode:
            row = _changes(episode, item, actor.now)
        if not episode:
            rows.append(row)
        elif row:
            await podcasts.change_episode(conn, episode, **row)
    await podcasts.add_episodes(conn, podcast, rows[::-1])
    await podcasts.change(conn, podcast, title=show.title, **validators, **_healthy(actor.now))
    return taken


def _changes(episode: Episode, item: Item, now: datetime) -> dict[str, Any]:
    """A transcript that appears, or an address that is mended, puts it back in the queue."""
    old = episode.item
    moved = item.transcripts != old.transcripts or (
        not item.transcripts and item.audio != old.audio
    )
    # One that is failing, as opposed to one that is being worked on.
    is_stuck = episode.problem or not episode.tries
    gains_transcript = (
        item.transcripts and not old.transcripts and episode.stage is not Stage.PASSED
    )
    if gains_transcript or (
        moved and is_stuck and episode.stage in (Stage.TRANSCRIPT, Stage.AUDIO)
    ):
        return _queued(item, now) | {"tries": 0, "problem": None}
    return {"item": item} if (item.marks, item.transcripts) != (old.marks, old.transcripts) else {}


async def _source(
    conn: Connection, actor: Actor, show: Show, item: Item, held: Collection[int | None]
) -> int:
    """Under the episode's title, unless another source has that. `held` are other episodes'."""
    day = item.published and item.published.date()
    fuller = shorten(f"{item.title} ({show.title})", 170)
    titles = [item.title, fuller, *([f"{fuller}, {spell(day)}"] if day else [])]
    for attempt in count():
        title = titles[attempt] if attempt < len(titles) else f"{titles[-1]} {attempt}"
        other = await sources.titled(conn, actor.server, title, withdrawn_too=True)
        is_its_own = (
            other and (day or item.link) and (other.published, other.link) == (day, item.link)
        )
        if not other or is_its_own:
            await sources.respell_hidden(conn, actor.server, [title])
            source_id = (await sources.ensure(conn, actor.server, [(title, item.link, day)]))[title]
            if source_id not in held:
                break
    await sources.describe(conn, source_id, item.link, day)
    return source_id
