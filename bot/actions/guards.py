"""What every way of adding or changing a statement must ask first."""

from dataclasses import replace

from bot.domain.errors import Refusal
from bot.domain.servers import Actor
from bot.domain.statements import State, Statement
from bot.domain.text import name_key
from bot.store import privacy, sources, speakers, statements
from bot.store.database import Connection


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


async def _namesakes(conn: Connection, actor: Actor, typed: str) -> list[speakers.Speaker]:
    key = name_key(typed.removeprefix("@"))
    return [
        one
        for one in await speakers.matching(conn, actor.server, typed)
        if name_key(one.name) == key
    ]


async def recognised(conn: Connection, actor: Actor, statement: Statement) -> Statement:
    """The statement with its speaker and source spelled as they are on file."""
    if statement.speaker and not statement.speaker_member:
        # A plain name is never taken for a member, who could then have the quote forgotten.
        means_member = statement.speaker.startswith("@")
        same = [
            one
            for one in await _namesakes(conn, actor, statement.speaker)
            if bool(one.member) == means_member
        ]
        if len(same) == 1:
            statement = replace(statement, speaker=same[0].name, speaker_member=same[0].member)
    if statement.source and (source := await sources.titled(conn, actor.server, statement.source)):
        statement = replace(
            statement, source=source.title, source_link=source.link, source_date=source.published
        )
    return statement


async def refuse_opted_out(conn: Connection, actor: Actor, statement: Statement) -> None:
    """A member who opted out can still put their own words on record."""
    if not statement.speaker:
        return
    who = speakers.identity(statement.speaker, statement.speaker_member)
    on_file = (await speakers.known(conn, actor.server, [who])).get(who)
    members = {statement.speaker_member, on_file and on_file.member}
    if not statement.speaker_member:
        members |= {one.member for one in await _namesakes(conn, actor, statement.speaker)}
    if (members - {actor.member}) & await privacy.opted_out(conn, actor.server):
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
