"""Adding a transcript, naming its speakers, correcting a source's title, and removing it."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from bot.actions import auditing, checking
from bot.actions.auditing import Audit as Audit
from bot.actions.workers import in_worker
from bot.checks.labels import names_nobody
from bot.checks.reading import read_transcript
from bot.domain.errors import Refusal, ask
from bot.domain.revising import same_name
from bot.domain.servers import Actor
from bot.domain.statements import checked_text
from bot.domain.text import counted, name_key, shorten
from bot.domain.transcripts import MACHINE_NOTE
from bot.domain.transcripts import UNLABELLED as UNLABELLED
from bot.store import sources, transcripts
from bot.store.database import Connection, Database
from bot.store.sources import Source
from bot.store.transcripts import Entry, Summary


async def add(
    db: Database,
    actor: Actor,
    data: bytes,
    title: str,
    link: str | None,
    published: date | None,
    speaker: str | None,
    *,
    agreed: str | None = None,
    channel_id: int | None = None,
    people: Sequence[str] = (),
    recording: str | None = None,
) -> Audit:
    name, link = _title(title), checked_text("link", link)
    segments = await in_worker(lambda: read_transcript(data))
    summary, packed = await in_worker(lambda: transcripts.pack(segments, {}))
    summary = replace(
        summary,
        machine_made=MACHINE_NOTE.encode() in data[:200],
        people=list(people),
        recording=checked_text("link", recording),
    )
    if speaker := checked_text("speaker", speaker):
        if len([label for label in summary.labels if label]) > 1:
            raise Refusal(
                "This transcript has several speakers, and the speaker option is for a solo talk. "
                "Add it without, then name each label with /source label."
            )
        summary = replace(summary, names=dict.fromkeys(summary.labels, speaker))
    async with db.write(actor.server) as conn:
        if known := await sources.titled(conn, actor.server, name, withdrawn_too=True):
            name = known.title
            for old in await transcripts.entries(conn, actor.server, known.id):
                summary = await _replacing(conn, old, summary, agreed)
        await sources.respell_hidden(conn, actor.server, [name])
        source_id = (await sources.ensure(conn, actor.server, [(name, link, published)]))[name]
        await sources.describe(conn, source_id, link, published)
        await transcripts.save(conn, source_id, summary, packed)
    return await _audit(db, actor, source_id, channel_id)


async def _replacing(conn: Connection, old: Entry, new: Summary, agreed: str | None) -> Summary:
    """The new summary, with the names of the labels that it shares with the old."""
    kept = {label: name for label, name in old.summary.names.items() if label in new.labels}
    kept = {label: name for label, name in kept.items() if label not in new.names}
    if new.digest != old.summary.digest:
        names = ", ".join(f"{label or UNLABELLED} is {name}" for label, name in kept.items())
        ask(
            f"“{old.source.title}” has a transcript of {counted(old.summary.word_count, 'word')}. "
            f"This one, of {new.word_count:,}, replaces it, and its statements are checked again."
            + (f" The names stay: {shorten(names, 500)}." if names else ""),
            "Replace it",
            agreed,
        )
        if old.summary.seconds is not None:
            await transcripts.forget_positions(conn, old.source.id)
    return replace(
        new,
        names=kept | new.names,
        people=new.people or old.summary.people,
        recording=new.recording or old.summary.recording,
    )


async def label(
    db: Database,
    actor: Actor,
    source: str,
    typed: str,
    speaker: str,
    *,
    agreed: str | None = None,
    channel_id: int | None = None,
) -> Audit:
    if not (name := checked_text("speaker", speaker)) or names_nobody(name):
        raise Refusal("That names nobody. Give the speaker's own name.")
    async with db.write(actor.server) as conn:
        entry = await checking.entry_for(conn, actor.server, source)
        labels = entry.summary.labels
        chosen = [one for one in labels if name_key(one or UNLABELLED) == name_key(typed)]
        if not chosen:
            offered = shorten(", ".join(one or UNLABELLED for one in labels), 300)
            raise Refusal(
                f"That transcript has no label “{shorten(typed, 80)}”. It has: {offered}."
            )
        earlier = entry.summary.names.get(chosen[0], name)
        if earlier != name and not entry.source.is_titled(source):
            words = f"In “{entry.source.title}”, {typed} is {earlier}. This makes it {name}."
            ask(words, "Change it", agreed)
        names = entry.summary.names | dict.fromkeys(chosen, name)
        await transcripts.set_names(conn, entry.source.id, names)
    return await _audit(db, actor, entry.source.id, channel_id)


async def remove(db: Database, actor: Actor, source: str, *, agreed: str | None = None) -> Entry:
    """Statements keep the source, and the checks that they passed."""
    async with db.write(actor.server) as conn:
        entry = await checking.entry_for(conn, actor.server, source)
        if not entry.source.is_titled(source):
            words = f"This deletes the transcript of “{entry.source.title}”. Its statements stay."
            ask(words, "Delete it", agreed)
        await transcripts.withdraw(conn, entry.source.id)
        await sources.drop_unused(conn, actor.server)
        return entry


async def rename(
    db: Database, actor: Actor, source: str, title: str, *, agreed: str | None = None
) -> tuple[Source, str]:
    """Returns the source as it was, and its new title."""
    new = _title(title)
    async with db.write(actor.server) as conn:
        old = await sources.one_matching(conn, actor.server, source)
        other = await sources.titled(conn, actor.server, new, withdrawn_too=True)
        if other and other != old and same_name(other.title, new):
            raise Refusal(
                f"Another source is titled “{other.title}”. Choose a different title, or move "
                "statements to it with /curate edit."
            )
        if not old.is_titled(source):
            ask(f"This retitles “{old.title}” as “{new}”.", "Retitle it", agreed)
        await sources.retitle(conn, actor.server, old.id, new)
    await auditing.audit(db, actor, old.id)  # Submissions that had the new title now cite it.
    return old, new


def _title(typed: str) -> str:
    if not (title := checked_text("source", typed)):
        raise Refusal("The title is empty. Give the name of the episode, talk or meeting.")
    return title


async def _audit(db: Database, actor: Actor, source_id: int, channel_id: int | None) -> Audit:
    if not (done := await auditing.audit(db, actor, source_id, channel_id)):
        raise checking.changed_meanwhile()
    return done
