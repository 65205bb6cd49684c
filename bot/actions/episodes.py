"""One episode's way through the queue: claimed, transcribed, proposed from, and told of."""

from dataclasses import dataclass, replace
from datetime import timedelta

from bot.domain.podcasts import MOST_TRIES, Episode, Stage, retry_after
from bot.domain.posts import PostKind
from bot.domain.servers import Actor
from bot.store import podcasts, posts, sources, transcripts
from bot.store.database import Connection, Database
from bot.store.sources import Source
from bot.store.transcripts import Summary

LEASE = timedelta(minutes=3)
_FIRST_RETRY = timedelta(minutes=5)
_MOST_TOLD = 8
_DONE = {"stage": Stage.DONE, "attempt_at": None, "problem": None}


class Superseded(Exception):
    """The episode has been claimed again, finished or removed. What this try did is dropped."""


@dataclass(frozen=True, slots=True)
class Claim:
    episode: Episode
    source: Source
    # The one that its source has already.
    transcript: Summary | None


async def claim(db: Database, actor: Actor, stage: Stage) -> Claim | None:
    server = actor.server
    async with db.write(server) as conn:
        while episode := await podcasts.next_episode(conn, server, stage, actor.now):
            source = await sources.get(conn, server, episode.source_id or 0)
            if not source or episode.tries >= MOST_TRIES:
                problem = episode.problem or "Work on it was cut short every time."
                await podcasts.change_episode(conn, episode, attempt_at=None, problem=problem)
                continue
            tries = episode.tries + 1
            await podcasts.change_episode(conn, episode, tries=tries, attempt_at=actor.now + LEASE)
            stored = await transcripts.entries(conn, server, source.id)
            return Claim(
                replace(episode, tries=tries), source, stored[0].summary if stored else None
            )
    return None


async def hold(db: Database, actor: Actor, episode: Episode, span: timedelta = LEASE) -> Source:
    """Keep the claim for so much longer. Returns its source, which may have been retitled."""
    async with db.write(actor.server) as conn:
        held = await podcasts.change_episode(conn, episode, attempt_at=actor.now + span)
        if held and (source := await sources.get(conn, actor.server, episode.source_id or 0)):
            return source
    raise Superseded


async def finish(
    conn: Connection, actor: Actor, claimed: Claim, proposed: int, remarks: list[str]
) -> None:
    """In the transaction that stores its proposals, so that they are stored once."""
    news = {"title": claimed.source.title, "proposed": proposed, "remarks": remarks}
    if not await podcasts.change_episode(conn, claimed.episode, **_DONE, news=news):
        raise Superseded
    await _tell_curators(conn, actor, claimed.episode.podcast_id)


async def pass_over(db: Database, actor: Actor, episode: Episode) -> None:
    async with db.write(actor.server) as conn:
        await podcasts.change_episode(conn, episode, **_DONE)
        await _tell_curators(conn, actor, episode.podcast_id)


async def fail(
    db: Database, actor: Actor, episode: Episode, problem: str, *, for_good: bool = False
) -> None:
    retry_at = actor.now + retry_after(episode.tries, _FIRST_RETRY)
    async with db.write(actor.server) as conn:
        await podcasts.change_episode(
            conn,
            episode,
            attempt_at=retry_at if episode.tries < MOST_TRIES and not for_good else None,
            problem=problem,
        )
        await _tell_curators(conn, actor, episode.podcast_id)


async def _tell_curators(conn: Connection, actor: Actor, podcast_id: int) -> None:
    """Episodes that arrive together share one message."""
    podcast = await podcasts.get(conn, podcast_id)
    if not podcast or await podcasts.has_untried(conn, podcast_id):
        return
    if news := await podcasts.take_news(conn, podcast_id):
        details = {
            "show": podcast.title,
            "latest": news[-_MOST_TOLD:],
            "episodes": len(news),
            "fallback_channel": podcast.channel_id,
        }
        await posts.owe(conn, actor.server, PostKind.EPISODES, actor.now, details=details)
