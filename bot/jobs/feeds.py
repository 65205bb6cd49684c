"""Reading a podcast's feed: at once when it is followed, and then when it is due."""

import re
from functools import partial
from io import BytesIO

from bot.actions import following
from bot.actions.workers import in_worker
from bot.domain.errors import Refusal
from bot.domain.podcasts import Item, Podcast, Show
from bot.domain.servers import Actor
from bot.formats.podcast_feed import LARGEST_FEED, read_feed
from bot.jobs.fetching import Fetcher
from bot.store.database import Database


async def follow(
    db: Database, actor: Actor, fetcher: Fetcher, typed: str, back: int, channel_id: int | None
) -> tuple[Podcast, list[Item]]:
    url = typed.strip().removeprefix("<").removesuffix(">")
    url = url if re.match(r"[a-zA-Z]+:(?!\d)", url) else f"https://{url}"
    await following.refuse_if_no_room(db, actor, url)
    try:
        show, validators = await _read(fetcher, url)
    except Refusal as refusal:
        raise Refusal(f"I could not read that feed. {refusal}") from None
    assert show  # Only a conditional request can find it unchanged.
    return await following.follow(db, actor, url, show, back, channel_id, **validators)


async def read_next(db: Database, actor: Actor, fetcher: Fetcher) -> bool:
    """False if none is due."""
    if not (podcast := await following.claim_feed(db, actor)):
        return False
    try:
        show, validators = await _read(fetcher, podcast.url, podcast.etag, podcast.modified)
        await following.note_reading(db, actor, podcast, show, **validators)
    except Refusal as refusal:
        await following.note_failure(db, actor, podcast, str(refusal))
    return True


async def _read(
    fetcher: Fetcher, url: str, etag: str | None = None, modified: str | None = None
) -> tuple[Show | None, dict[str, str | None]]:
    body = BytesIO()
    if not (got := await fetcher.fetch(url, body, LARGEST_FEED, etag=etag, modified=modified)):
        return None, {}
    show = await in_worker(partial(read_feed, body.getvalue(), got.url))
    return show, {"etag": got.etag, "modified": got.modified}
