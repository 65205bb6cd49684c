"""Renaming a speaker, merging two, and taking a merge back."""

from dataclasses import astuple, dataclass, replace

from bot.actions import auditing, checking, guards
from bot.actions.saving import store_change
from bot.checks.labels import label_of, names_nobody
from bot.domain import quotas
from bot.domain.errors import Refusal, ask
from bot.domain.revising import same_name
from bot.domain.servers import Actor
from bot.domain.statements import State, Statement, checked_text
from bot.domain.text import counted, name_key, shorten
from bot.store import clearing, member_names, merges, posts, speakers, statements, transcripts
from bot.store.database import Connection, Database
from bot.store.speakers import Person, Speaker
from bot.store.stretches import Stretch, long_write

_NUMBERS_SHOWN = 10


@dataclass(frozen=True, slots=True)
class Move:
    old: Speaker
    new: Speaker
    moved: int
    # Listed statements that the move left as repeats, and withdrew.
    withdrawn: int = 0


async def merge(
    db: Database, actor: Actor, typed: str, into: Person
) -> tuple[Speaker, Speaker, int]:
    """Returns the old spelling, the one that stays, and how many statements moved."""
    done = await join(db, actor, typed, into)
    return done.old, done.new, done.moved


async def join(
    db: Database, actor: Actor, typed: str, into: Person, *, agreed: str | None = None
) -> Move:
    name, member = into
    async with long_write(db, actor.server) as stretch:
        conn = stretch.conn
        quotas.SPELLINGS.check(len(await merges.aliases(conn, actor.server)) + 1)
        # A submission's spelling can be retired, but only a listed one can stay.
        old = await one_speaker(conn, actor, typed, hidden_too=True)
        if member:
            kept = Speaker((await speakers.ensure(conn, actor.server, [into]))[into], name, member)
        else:
            kept = await one_speaker(conn, actor, name, apart=old)
        if old.id == kept.id:
            raise Refusal(f"Both of those are {kept.name} already. Name two different spellings.")
        _refuse_member(old, "keeps their own record. Merge the other spelling into them instead")
        await _refuse_opted_out(conn, actor, kept.name, kept.member)
        repeats = await merges.repeats_between(conn, old.id, kept.id)
        warnings = [await _two_voices(conn, actor, old.name, kept.name), _repeat_words(repeats)]
        guessed = not (same_name(typed, old.name) and same_name(name.removeprefix("@"), kept.name))
        if guessed or any(warnings):
            total = counted(await merges.count(conn, old.id), "statement")
            plan = f"This moves {total} from {old.name} to {shown(kept)}."
            ask(" ".join(filter(None, [plan, *warnings])), "Merge them", agreed)
        await speakers.redirect(conn, old.id, kept.id)
        moved = await move(stretch, actor, old, kept.id, merges.MERGED)
    await auditing.settle(db, actor)
    return Move(old, kept, moved, len(repeats))


async def unmerge(db: Database, actor: Actor, typed: str, *, agreed: str | None = None) -> Move:
    """The statements that the merge moved go back. Those added since stay where they are."""
    async with long_write(db, actor.server) as stretch:
        conn = stretch.conn
        every = await merges.aliases(conn, actor.server)
        found = [one for one in every if same_name(one.name, typed)] or [
            one for one in every if name_key(typed) in name_key(one.name)
        ]
        if len(found) != 1:
            problem = "More than one merged spelling fits" if found else "No merged spelling is"
            raise Refusal(f"{problem} “{shorten(typed, 80)}”. Pick one from the list as you type.")
        [alias] = found
        who = name_key(alias.name)
        holder = (await speakers.known(conn, actor.server, [who]))[who]
        passing = merges.passing(alias, every)
        keys = await merges.came_from(conn, holder.id, [one.name for one in passing])
        if keys:
            await _refuse_opted_out(conn, actor, alias.name)
        if not same_name(typed, alias.name):
            total = counted(len(keys), "statement")
            plan = f"This parts {alias.name} from {shown(holder)}, and moves {total} back."
            ask(plan, "Unmerge them", agreed)
        await merges.separate(conn, alias, passing)
        moved = await move(stretch, actor, holder, alias.id, merges.UNMERGED, keys)
    await auditing.settle(db, actor)
    return Move(holder, Speaker(alias.id, alias.name, None), moved)


async def rename(
    db: Database, actor: Actor, typed: str, name: str, *, agreed: str | None = None
) -> Move:
    """The old spelling still leads to the speaker, since buttons and transcripts may hold it."""
    if not (new := checked_text("speaker", name)) or "<@" in new:
        raise Refusal("Give the new name as text. To file them under a member, use /curate merge.")
    async with db.write(actor.server) as conn:
        old = await one_speaker(conn, actor, typed)
        _refuse_member(old, "goes by the name that they have there")
        if not same_name(old.name, new):
            await _refuse_opted_out(conn, actor, new)
        for other in await speakers.established(conn, actor.server, new):
            if other.id != old.id:
                raise Refusal(
                    f"{other.name} is a speaker here already. If they are one person, use "
                    "/curate merge."
                )
        total = await merges.count(conn, old.id)
        warning = await _two_voices(conn, actor, old.name, new)
        if warning or not same_name(typed, old.name):
            plan = f"This renames {old.name} to {new}, on {counted(total, 'statement')}."
            ask(" ".join(filter(None, [plan, warning])), "Rename them", agreed)
        quotas.SPELLINGS.check(len(await merges.aliases(conn, actor.server)) + 1)
        await merges.absorb(conn, actor.server, new, old.id)
        await speakers.rename(conn, old.id, new)
        if not same_name(old.name, new):
            await merges.add_alias(conn, actor.server, old.name, old.id)
        await _follow_up(conn, actor, old.id)
    await auditing.settle(db, actor)
    return Move(old, replace(old, name=new), total)


async def move(
    stretch: Stretch,
    actor: Actor,
    old: Speaker,
    new_id: int,
    action: str,
    keys: list[int] | None = None,
) -> int:
    """The part of a merge or an unmerge that may be large. Doing it again finishes it."""
    conn = stretch.conn
    stretch.if_cut_short(
        job="move", old=astuple(old), new_id=new_id, action=action, keys=keys, by=actor.member
    )
    repeats = await merges.repeats_between(conn, old.id, new_id) if keys is None else []
    for number, _ in repeats:
        one = await statements.get(conn, actor.server, number)
        await store_change(
            conn, actor, one, replace(one, state=State.WITHDRAWN, doubt=None), "withdrew"
        )
        await stretch.breathe()
    moved = await merges.move(stretch, actor, old, new_id, action, keys)
    for speaker_id in (old.id, new_id):
        await _follow_up(conn, actor, speaker_id)
    await clearing.unused_names(stretch, actor.server)
    return moved


def shown(speaker: Speaker) -> str:
    return f"the member {speaker.name}" if speaker.member else speaker.name


async def one_speaker(
    conn: Connection,
    actor: Actor,
    typed: str,
    *,
    hidden_too: bool = False,
    apart: Speaker | None = None,
) -> Speaker:
    who = name_key(typed)
    if hidden_too and (exact := (await speakers.known(conn, actor.server, [who])).get(who)):
        return exact
    found = await speakers.matching(conn, actor.server, typed)
    found = [one for one in found if one != apart] or found
    if all(same_name(one.name, typed) for one in found):  # Of namesakes, it is not the member.
        found = [one for one in found if not one.member] or found
    if len(found) != 1:
        problem = "More than one speaker fits" if found else "No speaker here is called"
        way_out = " To correct a spelling, use /curate rename." if apart and not found else ""
        raise Refusal(
            f"{problem} “{shorten(typed, 80)}”. Pick one from the list as you type.{way_out}"
        )
    return found[0]


def _refuse_member(speaker: Speaker, reason: str) -> None:
    if speaker.member:
        raise Refusal(f"{speaker.name} is a member of this server, and {reason}.")


async def _refuse_opted_out(
    conn: Connection, actor: Actor, name: str, member: int | None = None
) -> None:
    await guards.refuse_opted_out(
        conn, actor, Statement(quote="", speaker=name, speaker_member=member)
    )


async def _two_voices(conn: Connection, actor: Actor, one: str, other: str) -> str | None:
    evidence = await checking.evidence_of(conn, actor.server)
    for entry in evidence.entries:
        named = (entry.summary.names.get(label, label) for label in entry.summary.labels)
        voices = [voice for voice in named if not names_nobody(voice)]
        first, second = (
            {
                voice
                for each in [name, *evidence.other_names(name)]
                for voice in label_of(each, voices)
            }
            for name in (one, other)
        )
        if first and second and first != second:
            return f"In “{entry.source.title}” they are two different voices."
    return None


def _repeat_words(repeats: list[tuple[int, int]]) -> str | None:
    pairs = ", ".join(f"#{later} (same as #{kept})" for later, kept in repeats[:_NUMBERS_SHOWN])
    more = f" and {len(repeats) - _NUMBERS_SHOWN:,} more" if len(repeats) > _NUMBERS_SHOWN else ""
    return f"It withdraws what would be listed twice: {pairs}{more}." if repeats else None


async def _follow_up(conn: Connection, actor: Actor, speaker_id: int) -> None:
    await transcripts.mark_unchecked(conn, speaker_id)
    await posts.redraw_speaker(conn, speaker_id, actor.now)
    await member_names.note(conn, actor)
