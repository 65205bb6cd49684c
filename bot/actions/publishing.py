"""Turning a server's site on, and choosing what it shows."""

from dataclasses import dataclass
from itertools import count

from bot.actions import naming
from bot.domain.errors import Refusal, ask
from bot.domain.revising import same_name
from bot.domain.servers import Actor
from bot.domain.sites import LONGEST_NAME, Site, checked_name, slug
from bot.domain.text import one_line
from bot.store import public, sites, sources
from bot.store.database import Connection, Database


@dataclass(frozen=True, slots=True)
class Reach:
    site: Site | None
    public: int
    listed: int


@dataclass(frozen=True, slots=True)
class Marked:
    name: str
    # How many of its statements are public now, for whatever reason.
    public: int


async def set_site(
    db: Database, actor: Actor, enabled: bool, name: str | None, title: str
) -> Reach:
    server = actor.server
    async with db.write(server) as conn:
        old = await sites.of(conn, server)
        if name:
            name = checked_name(name)
            if (holder := await sites.named(conn, name)) and holder.server.id != server.id:
                raise Refusal(f"Another server's site is called {name}. Choose another name.")
        if enabled or old or name:
            name = name or (old.name if old else await _free_name(conn, title))
            await sites.save(conn, server, name=name, title=one_line(title), enabled=enabled)
    async with db.read() as conn:
        return Reach(
            await sites.of(conn, server),
            await public.count(conn, server),
            await public.listed_count(conn, server),
        )


async def _free_name(conn: Connection, title: str) -> str:
    stem = slug(title)[: LONGEST_NAME - 6].strip("-") or "ledger"
    for number in count(1):
        if not await sites.named(conn, name := f"{stem}-{number}" if number > 1 else stem):
            break
    return name


async def mark(
    db: Database,
    actor: Actor,
    speaker: str | None,
    source: str | None,
    on_web: bool,
    *,
    agreed: str | None = None,
) -> list[Marked]:
    """Publishing on part of a name asks first."""
    if not (speaker or source):
        raise Refusal("Give a speaker, a source or both.")
    server, chosen, is_exact = actor.server, dict[str, tuple[int, str]](), True
    async with db.write(server) as conn:
        if speaker:
            who = await naming.one_speaker(conn, actor, speaker)
            if who.member:
                raise Refusal(
                    f"{who.name} is a member, and only they decide that, with /privacy publish or "
                    "/privacy unpublish."
                )
            await sites.mark_speaker(conn, who.id, on_web)
            chosen["speaker_id"], is_exact = (who.id, who.name), same_name(speaker, who.name)
        if source:
            found = await sources.one_matching(conn, server, source)
            await sites.mark_source(conn, found.id, on_web)
            chosen["source_id"] = found.id, found.title
            is_exact = is_exact and found.is_titled(source)
        if on_web and not is_exact:
            names = " and ".join(f"“{name}”" for _, name in chosen.values())
            ask(f"This makes the listed statements of {names} public.", "Publish", agreed)
    async with db.read() as conn:
        return [
            Marked(name, await public.count(conn, server, **{column: one}))
            for column, (one, name) in chosen.items()
        ]


async def consent(db: Database, actor: Actor, member: int, given: bool) -> int:
    """Returns how many of their statements are public now."""
    async with db.write(actor.server) as conn:
        await sites.set_consent(conn, actor.server, member, given)
    async with db.read() as conn:
        return await public.count(conn, actor.server, member_id=member)
