"""Speakers: a server member, known by id, or anyone else, known by name."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Select, bindparam, delete, exists, func, insert, or_, select, update

from bot.domain.servers import Server
from bot.domain.statements import State
from bot.domain.text import mentioned_member, name_key
from bot.store.database import Connection, in_parts
from bot.store.tables import key_of, speakers, statements

Person = tuple[str, int | None]
Identity = int | str

_CHOICES = 25
_FEW = 100
# For more names than this, all of a server's are read.
_ASKED_BY_NAME = 2000
_target, _alias = speakers.alias("target"), speakers.alias("alias")


@dataclass(frozen=True, slots=True)
class Speaker:
    id: int
    name: str
    member: int | None

    @property
    def as_typed(self) -> str:
        """Option text that finds this speaker."""
        return f"<@{self.member}>" if self.member else self.name


def identity(name: str, member: int | None) -> Identity:
    return member or name_key(name)


def _spoke(condition: Any) -> Any:
    return exists().where(statements.c.speaker_id == _target.c.id, condition)


_FOLLOWING_MERGES = (
    select(_target.c.id, _target.c.name, _target.c.member_id)
    .join_from(
        speakers, _target, _target.c.id == func.coalesce(speakers.c.merged_into, speakers.c.id)
    )
    .where(speakers.c.server_id == bindparam("server"))
    .distinct()
    .order_by(_target.c.id)
)
# Someone named only in pending submissions must not show up anywhere.
_IS_PUBLIC = or_(
    _spoke(statements.c.state == State.LISTED),
    _spoke((statements.c.state == State.WITHDRAWN) & statements.c.listed_at.is_not(None)),
)
# Its spelling is a curator's, and no longer whatever the first submission had.
_IS_ESTABLISHED = or_(
    _spoke(statements.c.listed_at.is_not(None)),
    exists().where(_alias.c.merged_into == _target.c.id),
)
_PUBLIC = _FOLLOWING_MERGES.where(_IS_PUBLIC)


async def _fetch(conn: Connection, server: Server, query: Select[Any, Any, Any]) -> list[Speaker]:
    return [Speaker(*row) for row in await conn.execute(query, {"server": server.id})]


async def get(conn: Connection, server: Server, speaker_id: int) -> Speaker | None:
    found = await _fetch(conn, server, _PUBLIC.where(speakers.c.id == speaker_id))
    return found[0] if found else None


async def matching(
    conn: Connection,
    server: Server,
    typed: str,
    *,
    hidden_too: bool = False,
    namesakes: bool = True,
) -> list[Speaker]:
    """Those with exactly this name or mention; failing that, those whose name contains it.

    Without `namesakes`, a name that a member shares with someone else means the someone else,
    and `@name` the member.
    """
    query = _FOLLOWING_MERGES if hidden_too else _PUBLIC
    if member := mentioned_member(typed):
        return await _fetch(conn, server, query.where(speakers.c.member_id == member))
    key = name_key(typed)
    exact = query.where(speakers.c.name_key == key)
    tries = [] if namesakes else [exact.where(speakers.c.member_id.is_(None))]
    tries.append(exact)
    if key.startswith("@") and not namesakes:
        tries.append(query.where(speakers.c.name_key == key[1:], speakers.c.member_id > 0))
    part = speakers.c.name_key.contains(key.removeprefix("@"), autoescape=True)
    for one in [*tries, query.where(part).limit(_FEW * 10)]:
        if found := await _fetch(conn, server, one):
            return found
    return []


async def established(
    conn: Connection, server: Server, name: str, *, member: bool = False
) -> list[Speaker]:
    """The members, or the one other speaker, that a curator has accepted under this name."""
    kind = speakers.c.member_id.is_not(None) if member else speakers.c.member_id.is_(None)
    named = _FOLLOWING_MERGES.where(speakers.c.name_key == name_key(name), kind)
    return await _fetch(conn, server, named.where(_IS_ESTABLISHED))


async def suggestions(
    conn: Connection, server: Server, typed: str, *, on_wall: bool = False
) -> list[Speaker]:
    part = speakers.c.name_key.contains(name_key(typed).removeprefix("@"), autoescape=True)
    listed = statements.c.state == State.LISTED
    query = _FOLLOWING_MERGES.where(
        part, _spoke(listed & statements.c.on_wall if on_wall else listed)
    )
    return sorted(
        await _fetch(conn, server, query.limit(_CHOICES)), key=lambda one: name_key(one.name)
    )


async def known(
    conn: Connection, server: Server, identities: Collection[Identity] | None = None
) -> dict[Identity, Speaker]:
    """The speakers on file for these identities, or all of them, with merges followed."""
    query = _FOLLOWING_MERGES.add_columns(speakers.c.member_id, speakers.c.name_key)
    queries = [query]
    if identities is not None and len(identities) <= _ASKED_BY_NAME:
        members = [one for one in identities if isinstance(one, int)]
        names = [one for one in identities if isinstance(one, str)]
        # Apart, each can use its index.
        queries = [query.where(speakers.c.member_id.in_(members))] if members else []
        queries += [query.where(speakers.c.name_key.in_(names))] if names else []
    found: dict[Identity, Speaker] = {}
    for one in queries:
        async for rows in in_parts(conn, one.params(server=server.id)):
            found.update((row[3] or row[4], Speaker(*row[:3])) for row in rows)
    return found


async def ensure(conn: Connection, server: Server, people: Iterable[Person]) -> dict[Person, int]:
    """Each person's speaker id, adding those who are new."""
    identities = {person: identity(*person) for person in dict.fromkeys(people)}
    if not identities:
        return {}
    on_file = await known(conn, server, set(identities.values()))
    ids = {one: speaker.id for one, speaker in on_file.items()}
    new: dict[Identity, dict[str, Any]] = {}
    for (name, member), one in identities.items():
        if one not in ids and one not in new:
            row = {"name": name, "name_key": name_key(name), "member_id": member}
            new[one] = {"server_id": server.id, **row}
    if new:
        add = insert(speakers).returning(speakers.c.id, speakers.c.member_id, speakers.c.name_key)
        ids |= {row[1] or row[2]: row[0] for row in await conn.execute(add, list(new.values()))}
    return {person: ids[one] for person, one in identities.items()}


async def rename_member(conn: Connection, server: Server, member: int, name: str) -> None:
    await conn.execute(
        update(speakers)
        .where(speakers.c.server_id == server.id, speakers.c.member_id == member)
        .values(name=name, name_key=name_key(name))
    )


async def rename(conn: Connection, speaker_id: int, name: str) -> None:
    mine = update(speakers).where(speakers.c.id == speaker_id)
    await conn.execute(mine.values(name=name, name_key=name_key(name)))
    typed = (statements.c.speaker_id == speaker_id, statements.c.typed_speaker.is_not(None))
    await conn.execute(update(statements).where(*typed).values(typed_speaker=None))


async def respell_hidden(conn: Connection, server: Server, names: Iterable[str]) -> None:
    """A spelling that came with an unreviewed submission gives way to one being listed."""
    wanted = {name_key(name): name for name in reversed(dict.fromkeys(names))}
    if not wanted:
        return
    c = _target.c
    hidden = select(c.id, c.name, c.name_key).where(
        c.server_id == server.id, c.member_id.is_(None), c.merged_into.is_(None), ~_IS_ESTABLISHED
    )
    if len(wanted) <= _ASKED_BY_NAME:
        hidden = hidden.where(c.name_key.in_(wanted))
    for speaker_id, name, key in await conn.execute(hidden):
        if wanted.get(key, name) != name:
            mine = update(speakers).where(speakers.c.id == speaker_id)
            await conn.execute(mine.values(name=wanted[key]))


async def respell_if_hidden(conn: Connection, server: Server, name: str) -> None:
    await respell_hidden(conn, server, [name])


async def redirect(conn: Connection, old: int, into: int, batch_id: int | None = None) -> None:
    """Make a spelling, and any already merged into it, lead to another speaker."""
    c = speakers.c
    await conn.execute(
        update(speakers)
        .where(c.merged_into == old)
        .values(merged_into=into, merged_via=func.coalesce(c.merged_via, old))
    )
    await conn.execute(
        update(speakers).where(c.id == old).values(merged_into=into, batch_id=batch_id)
    )


async def aliases(
    conn: Connection, server: Server, *, first_steps: bool = False
) -> list[tuple[Person, Person]]:
    """Each merged spelling with the speaker it leads to, or with one that it passes on the way."""
    step = speakers.c.merged_via if first_steps else speakers.c.merged_into
    query = (
        select(speakers.c.name, speakers.c.member_id, _target.c.name, _target.c.member_id)
        .join_from(speakers, _target, _target.c.id == step)
        .where(speakers.c.server_id == server.id)
    )
    pairs = [((row[0], row[1]), (row[2], row[3])) for row in await conn.execute(query)]
    return sorted(pairs, key=str)


async def names_in_use(conn: Connection, server: Server, apart: Collection[int]) -> set[str]:
    """The keys of the typed names on file, not counting the statements with these numbers."""
    c = speakers.c
    others = statements.c.key.not_in([key_of(server, number) for number in apart])
    used = or_(
        c.merged_into.is_not(None),
        exists().where(statements.c.speaker_id == c.id, others),
        exists().where(_alias.c.merged_into == c.id),
    )
    typed = select(c.name_key).where(c.server_id == server.id, c.member_id.is_(None))
    return set(await conn.scalars(typed.where(used)))


def unused(server: Server) -> tuple[Any, ...]:
    return (
        speakers.c.server_id == server.id,
        speakers.c.merged_into.is_(None),
        ~exists().where(statements.c.speaker_id == speakers.c.id),
        ~exists().where(_alias.c.merged_into == speakers.c.id),
    )


async def drop_unused(conn: Connection, server: Server) -> None:
    await conn.execute(delete(speakers).where(*unused(server)))
