"""A verdict, with the speaker's record and the best forecasts. It is edited if taken back."""

from datetime import datetime

from bot.delivery.letters import Desk, Kind, Letter
from bot.domain.posts import FeedName, PostKind
from bot.domain.servers import Server
from bot.domain.statements import State, Statement
from bot.store import forecasts, member_names, posts, records
from bot.store.database import Connection
from bot.ui.parts import Card
from bot.ui.records import former_verdict_card, named_in_verdict, verdict_card


async def announce_verdict(conn: Connection, server: Server, statement: Statement) -> Card:
    if not (statement.verdict and statement.speaker_id):
        raise ValueError("Only a resolved ledger statement has a verdict to announce")
    record = await records.of_speaker(conn, statement.speaker_id)
    outcomes = await forecasts.outcomes(conn, server, statement.number)
    names = await member_names.of(conn, server, named_in_verdict(statement, outcomes))
    return verdict_card(statement, statement.verdict, record, outcomes, names)


async def _subject(desk: Desk) -> tuple[Statement | None, bool]:
    """The statement, and whether it is still listed with this post's verdict."""
    numbers = await posts.subject_dues(desk.conn, desk.post)
    for one in await posts.subjects(desk.conn, desk.server, numbers):
        same = one.resolved_at == datetime.fromisoformat(desk.post.details["resolved_at"])
        return one, same and one.state is State.LISTED
    return None, False


async def _write(desk: Desk) -> Letter | None:
    statement, stands = await _subject(desk)
    if not (statement and stands):
        return None
    return Letter(await announce_verdict(desk.conn, desk.server, statement))


async def _redraw(desk: Desk) -> Card:
    letter = await _write(desk)
    return letter.card if letter else former_verdict_card((await _subject(desk))[0])


async def _is_outdated(desk: Desk) -> bool:
    return not (await _subject(desk))[1]


KIND = Kind(
    name=PostKind.VERDICT,
    feed=FeedName.NOTICES,
    fallback=(FeedName.DAILY,),
    write=_write,
    redraw=_redraw,
    is_outdated=_is_outdated,
)
