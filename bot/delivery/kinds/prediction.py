"""The public card of /predict. It goes out as a reply, and is only kept current from here."""

from bot.delivery.letters import Desk, Kind, Letter
from bot.domain.posts import FeedName, PostKind
from bot.domain.statements import State
from bot.store import forecasts, member_names, posts
from bot.ui.notices import due_line
from bot.ui.parts import Card
from bot.ui.statements import gone_card, prediction_card


async def _draw(desk: Desk) -> Card:
    conn, server = desk.conn, desk.server
    for one in await posts.subjects(conn, server, await posts.subject_dues(conn, desk.post)):
        if one.state is State.LISTED:
            made = (await forecasts.on(conn, server, [one]))[one.number]
            names = await member_names.of(conn, server, [odds.member for odds in made])
            return prediction_card(
                one, server.date_at(desk.now), made, due_line(one, desk.settings), names
            )
    return gone_card("prediction")


async def _write(desk: Desk) -> Letter:
    return Letter(await _draw(desk))


KIND = Kind(
    name=PostKind.PREDICTION,
    feed=FeedName.NOTICES,
    fallback=(FeedName.DAILY,),
    write=_write,
    redraw=_draw,
)
