"""The gate's rules about names, opt-outs, repeats and floods."""

import math
from dataclasses import replace
from datetime import timedelta

from bot.checks.labels import label_of
from bot.domain import quotas
from bot.domain.errors import Refusal
from bot.domain.forgetting import Wishes, name_digest
from bot.domain.servers import SUBMISSIONS_AN_HOUR as SUBMISSIONS_AN_HOUR
from bot.domain.servers import Actor, Server
from bot.domain.statements import State, Statement
from bot.domain.text import counted, is_visible
from bot.store import privacy, sources, speakers, statements, transcripts
from bot.store.database import Connection
from bot.store.sources import Source

HOUR = timedelta(hours=1)


class Repeat(Refusal):
    def __init__(self, existing: Statement) -> None:
        number = existing.number
        way_out = {
            State.PENDING: ", which is waiting for a curator.",
            State.WITHDRAWN: (
                f", which was withdrawn. Bring it back with /curate restore id:{number}."
            ),
        }.get(existing.state, f". See it with /statement id:{number}.")
        super().__init__(f"That repeats #{number}{way_out}")


async def recognised(conn: Connection, actor: Actor, statement: Statement) -> Statement:
    """The statement with its speaker and source spelled as they are on file."""
    if statement.speaker and not statement.speaker_member:
        # A plain name is never taken for a member, who could then have the quote forgotten.
        name = statement.speaker.removeprefix("@")
        same = await speakers.established(
            conn, actor.server, name, member=name != statement.speaker
        ) or await speakers.established(conn, actor.server, statement.speaker)
        if len(same) == 1:
            statement = replace(statement, speaker=same[0].name, speaker_member=same[0].member)
    if statement.source and (
        source := await sources.titled(conn, actor.server, statement.source, withdrawn_too=True)
    ):
        statement = citing(statement, source)
    return statement


def citing(statement: Statement, source: Source) -> Statement:
    return replace(
        statement, source=source.title, source_link=source.link, source_date=source.published
    )


async def wishes(conn: Connection, server: Server) -> Wishes:
    return Wishes(
        await privacy.opted_out_names(conn, server), await privacy.forgotten(conn, server)
    )


async def refuse_opted_out(
    conn: Connection, actor: Actor, statement: Statement, author: int | None = None
) -> None:
    """A member who opted out can still put their own words on record, as actor or as author."""
    opted_out = await privacy.opted_out_names(conn, actor.server)
    if statement.prompt_member in opted_out.keys() - {actor.member, author}:
        raise Refusal(
            f"{statement.prompt_by} has asked not to be quoted here. Drop the message that "
            "this answers."
        )
    objectors = Wishes(opted_out).objectors(statement)
    if objectors - {actor.member, author}:
        raise Refusal(
            f"{statement.speaker} has asked not to be quoted here. Only they can change that, "
            "with /privacy optin."
        )


async def refuse_repeat(conn: Connection, actor: Actor, statement: Statement) -> None:
    """Points only to what the actor may know of: never to someone else's pending submission."""
    is_new = statement.number == 0
    states = [State.LISTED, State.PENDING, State.WITHDRAWN]
    for other in sorted(
        await statements.repeats(conn, actor.server, statement, states),
        key=lambda other: states.index(other.state),
    ):
        own = other.state is State.PENDING and other.submitted_by == actor.member
        restorable = other.state is State.WITHDRAWN and actor.is_curator and other.listed_at
        if other.state is State.LISTED or (is_new and (own or restorable)):
            raise Repeat(other)


async def refuse_flood(conn: Connection, actor: Actor) -> None:
    recent = await privacy.submitted_since(conn, actor.server, actor.member, actor.now - HOUR)
    if len(recent) >= (most := actor.server.hourly_limit):
        wait = recent[-most] + HOUR - actor.now
        raise Refusal(
            f"Members can add {counted(most, 'statement')} an hour, and you have. "
            f"Try again in {counted(math.ceil(wait.total_seconds() / 60), 'minute')}."
        )


async def in_state(conn: Connection, actor: Actor, number: int, state: State) -> Statement:
    statement = await statements.get(conn, actor.server, number, hidden_too=True)
    refuse_unless(statement, state)
    return statement


def refuse_unless(statement: Statement, state: State) -> None:
    if statement.state is not state:
        way_out = {
            State.PENDING: "is still waiting for review. Approve or reject it with /curate review.",
            State.LISTED: "is already listed. To take it down, use /curate withdraw.",
            State.WITHDRAWN: "was withdrawn or rejected. To list it, use /curate restore.",
        }[statement.state]
        raise Refusal(f"#{statement.number} {way_out}")


async def follow_member(conn: Connection, server: Server, member: int, name: str) -> None:
    """Keep a member's name current, and with it the labels that were found to be theirs."""
    known = (await speakers.known(conn, server, [member])).get(member)
    if not known or known.name == name:
        return
    for entry in await transcripts.confirming(conn, server, known.id):
        voices = {label: entry.summary.names.get(label, label) for label in entry.summary.labels}
        theirs = label_of(known.name, set(voices.values()))
        renamed = {label: name for label, voice in voices.items() if voice in theirs}
        await transcripts.set_names(conn, entry.source.id, entry.summary.names | renamed)
    await privacy.remember_names(conn, server, member, [name_digest(known.name)])
    await speakers.rename_member(conn, server, member, name)


async def refuse_if_full(conn: Connection, server: Server, arriving: int) -> None:
    # Counting is slow, and a server cannot have more statements than it has given out numbers.
    if server.next_number + arriving > quotas.STATEMENTS.most:
        quotas.STATEMENTS.check(await statements.total(conn, server) + arriving)


def refuse_blank(statement: Statement) -> None:
    if not is_visible(statement.quote):
        raise Refusal("The quote is empty. Give the words that were said.")
