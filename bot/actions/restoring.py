"""What our own export holds besides statements: transcripts, merges and members' wishes."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial

from bot.actions import checking
from bot.actions.checking import Evidence
from bot.actions.workers import in_worker
from bot.domain.servers import Actor, Server
from bot.domain.text import digest, name_key
from bot.domain.transcripts import TranscribedSource
from bot.formats.entries import Belongings
from bot.store import batches, merges, privacy, servers, sources, speakers, statements, transcripts
from bot.store.database import Connection, Database
from bot.store.sources import Source
from bot.store.stretches import Stretch
from bot.store.transcripts import Entry


@dataclass(frozen=True, slots=True)
class Outlook:
    """The evidence as it is, and as it will be once the file's is added."""

    before: Evidence
    after: Evidence
    # The keys of the titles whose transcript will be the file's own.
    own: set[str]


async def outlook(db: Database, server: Server | None, belongings: Belongings) -> Outlook:
    before = Evidence()
    if server:
        async with db.read() as conn:
            before = await checking.evidence_of(conn, server)
    added: dict[str, Entry] = {}
    brought, own = {}, set()
    for one in belongings.transcripts:
        summary, packed = await in_worker(partial(transcripts.pack, one.segments, one.names))
        summary = replace(
            summary, machine_made=one.machine_made, people=one.people, recording=one.recording
        )
        if not (standing := before.titled(one.title) or added.get(name_key(one.title))):
            standing = Entry(Source(0, one.title, one.link, one.published), summary)
            added[name_key(one.title)], brought[summary.digest] = standing, packed
        if standing.summary == summary:
            own.add(name_key(one.title))
    after = Evidence(
        [*before.entries, *added.values()], before.aliases + belongings.aliases, brought
    )
    return Outlook(before, after, own)


async def lacking(
    conn: Connection, server: Server | None, given: Belongings, seen: Outlook, giving_way: set[int]
) -> tuple[Belongings, list[str]]:
    """What the server does not have yet, and remarks on what it has otherwise.

    `giving_way` has the numbers of the starter statements that the file replaces.
    """
    new: dict[str, TranscribedSource] = {}
    for one in given.transcripts:
        if not seen.before.titled(one.title):
            new.setdefault(name_key(one.title), one)
    remarks = [
        f"“{one.title}” has another transcript here, which stays."
        for one in given.transcripts
        if name_key(one.title) not in seen.own
    ]
    if not server or given == Belongings():
        return replace(given, transcripts=list(new.values()), member_names={}), remarks
    server = await servers.reload(conn, server)
    in_use = await speakers.names_in_use(conn, server, giving_way)
    forgotten = await privacy.forgotten(conn, server)
    # A merge into a member would put their id and name on file again.
    since = {who for who, at in forgotten.items() if given.forgotten.get(who) != at}
    wanted = [pair for pair in given.aliases if digest(pair[1][1]) not in since]
    aliases = [pair for pair in wanted if name_key(pair[0][0]) not in in_use]
    remarks += [
        f"{alias[0]} is a speaker here, and is not merged into {target[0]}."
        for alias, target in wanted
        if (alias, target) not in aliases + seen.before.aliases
    ]
    names = await privacy.remembered_names(conn, server)
    opted_out = await privacy.opted_out(conn, server)
    return Belongings(
        list(new.values()),
        aliases,
        [member for member in given.opted_out if member not in opted_out],
        alias_steps=[step for step in given.alias_steps if step[0] in dict(aliases)],
        opted_out_names={
            member: digests
            for member, digests in given.opted_out_names.items()
            if not set(digests) <= set(names.get(member, ()))
        },
        forgotten={who: at for who, at in given.forgotten.items() if who not in forgotten},
        starter_off=given.starter_off and server.starter is not False,
        next_number=given.next_number if given.next_number > server.next_number else 0,
    ), remarks


async def restore_aliases(
    conn: Connection, server: Server, belongings: Belongings, batch_id: int
) -> None:
    ids: dict[speakers.Person, int] = {}
    for alias, target in belongings.aliases:
        await speakers.respell_hidden(conn, server, [] if target[1] else [target[0]])
        ids |= (pair := await speakers.ensure(conn, server, [target, alias]))
        if pair[alias] != pair[target]:
            await speakers.redirect(conn, pair[alias], pair[target], batch_id)
            await transcripts.mark_unchecked(conn, pair[target])
    for alias, step in belongings.alias_steps:
        if step in ids:
            await merges.set_via(conn, ids[alias], ids[step])


async def restore_transcripts(
    stretch: Stretch, server: Server, evidence: Evidence, batch_id: int
) -> None:
    """Call before the file's statements are stored. Those were checked, but earlier ones not."""
    conn = stretch.conn
    for entry in evidence.entries:
        await stretch.breathe()
        if not (source := entry.source).id:
            await sources.respell_hidden(conn, server, [source.title])
            citation = (source.title, source.link, source.published)
            source_id = (await sources.ensure(conn, server, [citation]))[source.title]
            packed, cited = (
                evidence.brought[entry.summary.digest],
                await sources.is_cited(conn, source_id),
            )
            await transcripts.save(
                conn, source_id, entry.summary, packed, batch_id, checked=not cited
            )


async def recheck_if_merged_otherwise(conn: Connection, server: Server, given: Belongings) -> None:
    """The checks that a file's statements bring rest on its merges, and on no others."""
    if set(await speakers.aliases(conn, server)) != set(given.aliases):
        await transcripts.mark_all_unchecked(conn, server)


async def renumber_starter(
    conn: Connection, server: Server, numbers: Mapping[int, int | None], next_number: int
) -> None:
    """For a server with nothing but untouched starter statements. None deletes one."""
    moved = [
        replace(one, number=number)
        for one in await statements.by_numbers(conn, server, numbers)
        if (number := numbers[one.number])
    ]
    await batches.discard(conn, server, numbers)
    ids = await statements.references(conn, server, moved)
    rows = [statements.to_row(server, one, *ids, number=one.number) for one in moved]
    await batches.insert_rows(conn, rows)
    await speakers.drop_unused(conn, server)
    await sources.drop_unused(conn, server)
    following = max(next_number, *(one.number + 1 for one in moved))
    await servers.change(conn, server, next_number=following)


async def restore_wishes(conn: Connection, actor: Actor, belongings: Belongings) -> None:
    """Each of these hides something, and so an undo leaves them."""
    await privacy.opt_out(conn, actor.server, belongings.opted_out)
    for member, names in belongings.opted_out_names.items():
        await privacy.remember_names(conn, actor.server, member, names)
    for who, at in belongings.forgotten.items():
        await privacy.record_forgotten(conn, actor.server, who, at)
