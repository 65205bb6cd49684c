"""Who said it? Setting a round of /guess, and taking a member's guess."""

import random
from collections.abc import Sequence
from dataclasses import dataclass

from bot.checks import english
from bot.domain.errors import NoSuchStatement, Refusal
from bot.domain.reactions import Gesture, Reaction, Tally
from bot.domain.servers import Actor
from bot.domain.statements import Statement
from bot.domain.text import indexed_words, name_key, typed_words
from bot.store import reactions, rounds, speakers, statements
from bot.store.database import Database
from bot.store.speakers import Speaker

_CHOICES, _SPEAKERS_TRIED, _QUOTES_TRIED = 4, 12, 8
_GONE = "That quote is no longer listed as it was. Start another round with /guess."


@dataclass(frozen=True, slots=True)
class Round:
    id: int
    statement: Statement
    names: list[str]


@dataclass(frozen=True, slots=True)
class Answer:
    statement: Statement
    is_right: bool
    # False if they had guessed in this round already, in which case that guess stands.
    counted: bool
    score: Tally


async def begin(db: Database, actor: Actor) -> Round:
    """The speaker is drawn first, so that naming the most quoted one is no way to win."""
    async with db.read() as conn:
        drawn = await rounds.some_speakers(conn, actor.server, _SPEAKERS_TRIED)
        cast = list({name_key(one.name): one for one in drawn}.values())
        if len(cast) < 2:
            raise Refusal("A round needs quotes from at least two speakers. Add some with /add.")
        options = [
            (asked, speaker, one)
            for speaker in cast
            for asked, one in await rounds.least_asked(conn, speaker.id, _QUOTES_TRIED)
            if not _gives_away(one)
        ]
    if not options:
        raise Refusal("Every quote that I tried names its own speaker. Add more with /add.")
    _, speaker, statement = min(options, key=lambda option: option[0])
    choices = _choices(speaker, cast)
    async with db.write(actor.server) as conn:
        await statements.get(conn, actor.server, statement.number)
        round_id = await rounds.add(
            conn, actor.server, statement.number, [one.id for one in choices]
        )
    return Round(round_id, statement, [one.name for one in choices])


def _gives_away(statement: Statement) -> bool:
    """Whether it has any part of its speaker's name, but for a common word such as Will."""
    name = typed_words(statement.speaker or "")
    telling = [word for word in name if len(name) == 1 or word not in english.COMMON]
    return not set(indexed_words(statement.quote).split()).isdisjoint(telling)


def _choices(speaker: Speaker, cast: Sequence[Speaker]) -> list[Speaker]:
    """A member among members, where there are enough."""
    others = sorted(
        (one for one in cast if one != speaker),
        key=lambda one: bool(one.member) != bool(speaker.member),
    )
    choices = [speaker, *others[: _CHOICES - 1]]
    random.shuffle(choices)
    return choices


async def guess(db: Database, actor: Actor, round_id: int, slot: int) -> Answer:
    server, member = actor.server, actor.member or 0
    async with db.write(server) as conn:
        number, speaker_ids = await rounds.get(conn, server, round_id) or (0, [])
        try:
            statement = await statements.get(conn, server, number)
        except NoSuchStatement:
            raise Refusal(_GONE) from None
        # By way of any merge since.
        offered = [
            one and one.id for one in [await speakers.get(conn, server, one) for one in speaker_ids]
        ]
        if slot >= len(offered) or not statement.speaker_id or statement.speaker_id not in offered:
            raise Refusal(_GONE)
        made = Reaction(
            Gesture.GUESS, member, actor.now, offered[slot] == statement.speaker_id, round_id
        )
        if (earlier := await reactions.earlier(conn, server, number, made)) is None:
            await reactions.add(conn, server, [(number, made)])
            await statements.mark_touched(conn, server, number)
        score = await reactions.score(conn, server, member)
    return Answer(statement, made.yes if earlier is None else earlier, earlier is None, score)
