"""/predict, /forecast, /leaderboard and /calibration."""

import re
from collections.abc import Sequence

import discord
from discord import app_commands, ui

from bot.actions import reacting, submit
from bot.actions.workers import in_worker
from bot.domain import scores
from bot.domain.dates import spell
from bot.domain.errors import Refusal
from bot.domain.scores import Band, Period, standing_odds
from bot.domain.servers import Rank
from bot.domain.statements import State, Statement, Status
from bot.domain.text import counted
from bot.queries import setup, speakers, statements
from bot.ui import parts
from bot.ui.notices import odds_form
from bot.ui.parts import Card, Press
from bot.ui.phrases import odds
from bot.ui.records import leaderboard_card, leaders
from bot.ui.statements import prediction_card
from bot.ui.text import escape, lines
from cogs import options
from cogs.options import Number, Percent, QuoteText, Short
from cogs.replies import due_words, redraw_full_card
from cogs.router import FOR_EVERYONE, on
from cogs.visit import Visit, display_name

_CHART_FILE = "calibration.png"


@app_commands.command(description="Put your own prediction on record", extras=FOR_EVERYONE)
@app_commands.describe(
    claim="What will happen",
    due="When it can be judged: 1 March 2027, in 6 months, Q2 2027",
    probability="How sure you are, from 50 to 99 percent",
)
async def predict(
    interaction: discord.Interaction,
    claim: QuoteText,
    due: Short,
    probability: Percent | None = None,
) -> None:
    visit = Visit.of(interaction)
    name, day = display_name(visit.member), await visit.due_day(due)
    stored = await submit.predict(
        visit.db, visit.actor, name, await visit.people.as_read(claim), day, probability
    )
    message_id = await visit.reply(await _card(visit, stored), public=True)
    if message_id and interaction.channel_id:
        await submit.note_card(visit.db, visit.actor, stored, interaction.channel_id, message_id)


@app_commands.command(description="Give your odds on an open prediction", extras=FOR_EVERYONE)
@app_commands.describe(
    id="The prediction's number", probability="How likely it is to hold up, from 1 to 99 percent"
)
@app_commands.autocomplete(id=options.statement(State.LISTED, Status.OPEN))
async def forecast(interaction: discord.Interaction, id: Number, probability: Percent) -> None:
    visit = Visit.of(interaction)
    await _confirm(
        visit, await submit.forecast(visit.db, visit.actor, id, probability), probability
    )


@app_commands.command(
    description="Who has earned the most points by forecasting", extras=FOR_EVERYONE
)
@app_commands.describe(period="Count only verdicts given this week, month or year")
@app_commands.choices(period=options.choices(Period))
async def leaderboard(interaction: discord.Interaction, period: str = Period.ALL_TIME) -> None:
    visit = Visit.of(interaction)
    outcomes, since = (
        await speakers.outcomes(visit.db, visit.actor),
        Period(period).began(visit.today),
    )
    standings = await in_worker(
        lambda: scores.leaderboard(
            one for one in outcomes if visit.server.date_at(one.resolved_at) >= since
        )
    )
    shown = [one.member for one in leaders(standings, visit.member.id).values()]
    names = await speakers.names(visit.db, visit.actor, shown)
    await visit.reply(
        leaderboard_card(standings, visit.member.id, names, Period(period)), public=bool(standings)
    )


@app_commands.command(
    description="A chart of the odds that were given against what happened", extras=FOR_EVERYONE
)
@app_commands.describe(member="Whose forecasts; the whole server's unless you choose")
async def calibration(interaction: discord.Interaction, member: discord.User | None = None) -> None:
    visit = Visit.of(interaction)
    outcomes = await speakers.outcomes(visit.db, visit.actor)
    if not (
        bands := await in_worker(
            lambda: scores.calibration(outcomes, member.id if member else None)
        )
    ):
        whose = "this member's" if member else "this server's"
        raise Refusal(
            f"None of {whose} forecasts has a verdict yet. Find a prediction to forecast with "
            "/predictions."
        )
    described = "Said against happened. " + " ".join(
        f"Said {band.said:.0f}%, happened {band.happened:.0f}% ({counted(band.count, 'forecast')})."
        for band in bands
    )
    card = Card(
        f"### Calibration of {escape('@' + display_name(member)) if member else 'this server'}",
        ui.MediaGallery(
            discord.MediaGalleryItem(f"attachment://{_CHART_FILE}", description=described)
        ),
        f"-# {counted(sum(band.count for band in bands), 'final forecast')}. A dot above the "
        "line happened more often than was said.",
        colour=parts.BLUE,
    )
    await visit.reply(
        card, public=True, files=[(_CHART_FILE, await in_worker(lambda: _draw(bands)))]
    )


def _draw(bands: Sequence[Band]) -> bytes:
    from bot.ui.chart import calibration_png  # Matplotlib costs a second and 30 MB to load.

    return calibration_png(bands)


@on(Press.ODDS, Rank.MEMBER)
async def ask_for_odds(visit: Visit, number: int) -> None:
    statement = await statements.listed(visit.db, visit.actor, number)
    submit.refuse_if_closed(statement, visit.today)
    await visit.ask(
        odds_form(statement, standing_odds(await _made(visit, statement)).get(visit.member.id))
    )


@on(Press.ODDS_FORM, Rank.MEMBER)
async def give_odds(visit: Visit, number: int) -> None:
    if not (match := re.fullmatch(r"\s*([0-9]{1,3})\s*%?\s*", visit.typed.get("percent", ""))):
        raise Refusal("A forecast is a whole percent from 1 to 99, such as 70.")
    statement = await submit.forecast(visit.db, visit.actor, number, int(match[1]))
    if visit.pressed_card_is(parts.PREDICTION_CARD):  # Everyone should see the new median.
        await visit.update(await _card(visit, statement), for_everyone=True)
    await redraw_full_card(visit, number)
    await _confirm(visit, statement, int(match[1]))


@on(Press.REMIND, Rank.MEMBER)
async def remind(visit: Visit, number: int) -> None:
    stands, statement = await reacting.remind(visit.db, visit.actor, number)
    words = f"I won't ping you about #{number}."
    if stands:
        noticed = (await setup.settings(visit.db, visit.actor)).notices_channel
        opening = (
            f"I'll ping you when #{number} is due"
            if noticed
            else "I'll ping you if due notices are on by then"
        )
        words = lines(f"{opening}.", await due_words(visit, statement), "-# Press again to cancel.")
    await visit.reply(Card(words, colour=parts.GREEN))


async def _card(visit: Visit, statement: Statement) -> Card:
    made = await _made(visit, statement)
    names = await speakers.names(visit.db, visit.actor, [one.member for one in made])
    return prediction_card(statement, visit.today, made, await due_words(visit, statement), names)


async def _made(visit: Visit, statement: Statement) -> list[scores.Forecast]:
    return await statements.odds_on(visit.db, visit.actor, statement)


async def _confirm(visit: Visit, statement: Statement, percent: int) -> None:
    until = f"You can change it until {spell(statement.due)} begins." if statement.due else None
    words = (
        f"You gave #{statement.number} **{percent}%**. Now: {odds(await _made(visit, statement))}."
    )
    await visit.reply(Card(lines(words, until and f"-# {until}"), colour=parts.GREEN))
    visit.wake_courier()


COMMANDS = [predict, forecast, leaderboard, calibration]
