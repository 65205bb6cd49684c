"""/setup."""

from dataclasses import asdict
from typing import Any, Literal

import discord
from discord import app_commands

from bot.actions import configure, starter
from bot.delivery import routes
from bot.delivery.kinds.daily import preview
from bot.domain.errors import Refusal
from bot.domain.posts import FeedName, Feeds, Pool
from bot.domain.schedule import parse_days, parse_time, parse_zone, zones_like
from bot.domain.servers import Rank, Server
from bot.domain.text import counted
from bot.queries import setup
from bot.ui import parts
from bot.ui.parts import Card, Press
from bot.ui.setup import feed_card, members_line, status_card
from bot.ui.text import lines
from cogs import options
from cogs.groups import setup_commands
from cogs.options import Short
from cogs.router import MarkedUpRefusal, on
from cogs.visit import Visit

commands = setup_commands

_TIME = "Local time, such as 09:00 or 6:30pm; 09:00 at first"
_ZONE = "The server's time zone, such as Europe/Berlin; UTC at first"
_ROLE = "A role to ping"


@options.suggesting
async def _zones(visit: Visit, typed: str) -> list[tuple[str, str]]:
    return [(name, name) for name in zones_like(typed or visit.server.timezone.partition("/")[0])]


@commands.command(description="Post one quote a day")
@app_commands.describe(
    channel="Where to post",
    time=_TIME,
    timezone=_ZONE,
    days="Which days, such as mon-fri or mon,thu; every day at first",
    role=_ROLE,
    thread="Open a discussion thread under each quote",
    pool="Draw from the wall, the Ledger or both; the wall at first",
)
@app_commands.rename(pool="from")
@app_commands.choices(pool=options.choices(Pool))
@app_commands.autocomplete(timezone=_zones)
async def daily(
    interaction: discord.Interaction,
    channel: discord.TextChannel,
    time: Short | None = None,
    timezone: Short | None = None,
    days: Short | None = None,
    role: discord.Role | None = None,
    thread: bool | None = None,
    pool: str | None = None,
) -> None:
    weekdays = parse_days(days) if days else None
    await _set(
        Visit.of(interaction),
        FeedName.DAILY,
        channel,
        time,
        timezone,
        role,
        days=weekdays,
        thread=thread,
        pool=pool,
    )


@commands.command(description="Announce predictions when they fall due")
@app_commands.describe(channel="Where to announce", time=_TIME, timezone=_ZONE, role=_ROLE)
@app_commands.autocomplete(timezone=_zones)
async def notices(
    interaction: discord.Interaction,
    channel: discord.TextChannel,
    time: Short | None = None,
    timezone: Short | None = None,
    role: discord.Role | None = None,
) -> None:
    await _set(Visit.of(interaction), FeedName.NOTICES, channel, time, timezone, role)


@commands.command(description="Choose who curates, and where they hear of submissions")
@app_commands.describe(
    role="A role whose members are curators", channel="Where to say that something is waiting"
)
async def curators(
    interaction: discord.Interaction,
    role: discord.Role | None = None,
    channel: discord.TextChannel | None = None,
) -> None:
    visit = Visit.of(interaction)
    if channel:
        _refuse_unwritable(channel)
    if role:
        await configure.set_curator_role(visit.db, visit.actor, role.id)
    chosen = channel.id if channel else None
    server, settings = await configure.set_feed(
        visit.db, visit.actor, FeedName.CURATORS, None, channel_id=chosen
    )
    await visit.reply(await _card(visit, server, settings, FeedName.CURATORS))


@commands.command(
    description="Whether members' quotes wait for a curator, and how many they can add"
)
@app_commands.describe(
    review="False lists their wall quotes at once, and lets them resolve their own predictions",
    hourly="How many each can add in an hour; 10 at first",
)
async def members(
    interaction: discord.Interaction,
    review: bool | None = None,
    hourly: app_commands.Range[int, 1, 1000] | None = None,
) -> None:
    visit = Visit.of(interaction)
    server = await configure.set_members(visit.db, visit.actor, review, hourly)
    rest = "-# Ledger statements, and quotes that a transcript speaks against, still wait."
    await visit.reply(
        Card(
            lines(members_line(server), None if server.member_review else rest), colour=parts.GREEN
        )
    )


@on(Press.PREVIEW, Rank.ADMIN)
async def preview_post(visit: Visit) -> None:
    if not (card := await preview(visit.db, visit.actor, visit.services.settings.web_url)):
        raise Refusal("There is nothing to post yet. Add a quote with /add.")
    await visit.reply(card)


@commands.command(description="What is scheduled, and what last went right or wrong")
async def status(interaction: discord.Interaction) -> None:
    visit = Visit.of(interaction)
    settings, progress = (
        await setup.settings(visit.db, visit.actor),
        await setup.progress(visit.db, visit.actor),
    )
    await visit.reply(status_card(visit.server, settings, visit.actor.now, **asdict(progress)))


@commands.command(description="Pause the daily quote, due notices or both")
@app_commands.describe(what="Which to pause; both unless you choose")
async def off(
    interaction: discord.Interaction, what: Literal["daily", "notices", "both"] = "both"
) -> None:
    visit = Visit.of(interaction)
    names = [FeedName.DAILY, FeedName.NOTICES] if what == "both" else [FeedName(what)]
    await configure.pause(visit.db, visit.actor, names)
    paused = {"daily": "The daily quote is", "notices": "Due notices are"}.get(
        what, "The daily quote and due notices are"
    )
    resume = " and ".join(f"`/setup {name}`" for name in names)
    await visit.reply(Card(f"{paused} paused. Resume with {resume}.", colour=parts.GREY))


@commands.command(name="starter", description="Remove the starter collection, or bring it back")
@app_commands.describe(enabled="Whether this server shows the starter collection")
async def switch_starter(interaction: discord.Interaction, enabled: bool) -> None:
    visit = Visit.of(interaction)
    moved = counted(await starter.switch(visit.db, visit.actor, enabled), "statement")
    words = f"on: {moved} brought back" if enabled else f"off: {moved} removed"
    await visit.reply(
        Card(f"The starter collection is {words}. Your own are untouched.", colour=parts.GREEN)
    )


@on(Press.NO_PING, Rank.ADMIN)
async def stop_pinging(visit: Visit, name: FeedName) -> None:
    await configure.stop_pinging(visit.db, visit.actor, name)
    await _refresh(visit, visit.server, name)


@on(Press.NO_CURATOR_ROLE, Rank.ADMIN)
async def remove_curator_role(visit: Visit) -> None:
    await _refresh(
        visit, await configure.set_curator_role(visit.db, visit.actor, None), FeedName.CURATORS
    )


async def _refresh(visit: Visit, server: Server, name: FeedName) -> None:
    settings = await setup.settings(visit.db, visit.actor)
    await visit.update(await _card(visit, server, settings, name))


async def _set(
    visit: Visit,
    name: FeedName,
    channel: discord.TextChannel,
    time: str | None,
    timezone: str | None,
    role: discord.Role | None,
    **others: Any,
) -> None:
    at, zone = parse_time(time) if time else None, parse_zone(timezone) if timezone else None
    _refuse_unwritable(channel)
    if role and role.is_default():
        raise Refusal("I never ping everyone. Choose a role that members can join or leave.")
    server, settings = await configure.set_feed(
        visit.db,
        visit.actor,
        name,
        zone,
        channel_id=channel.id,
        at=at,
        role_id=role.id if role else None,
        **others,
    )
    await visit.reply(await _card(visit, server, settings, name))


def _refuse_unwritable(channel: discord.TextChannel) -> None:
    if missing := routes.lacking(channel, *routes.NEEDED):
        raise MarkedUpRefusal(
            f"I can't post in {channel.mention}. Give me {' and '.join(missing)} there, then run "
            "this again."
        )


async def _card(visit: Visit, server: Server, settings: Feeds, name: FeedName) -> Card:
    feed, warnings = settings[name], []
    channel = visit.guild.get_channel(feed.channel_id or 0)
    if isinstance(channel, discord.TextChannel):
        role = visit.guild.get_role(feed.role_id or 0)
        if routes.lacking(channel, "read_message_history"):
            warnings.append(
                "Give me Read Message History there. Without it, an outage can cost a post."
            )
        if feed.thread and routes.lacking(channel, "create_public_threads"):
            warnings.append("I can't open threads there. Give me Create Public Threads.")
        if role and not role.mentionable and routes.lacking(channel, "mention_everyone"):
            warnings.append(
                f"I can't ping {role.mention}. In the role's settings, allow anyone to mention it."
            )
    if name is FeedName.DAILY and not (await setup.progress(visit.db, visit.actor)).wall:
        empty = "The Ledger" if feed.pool is Pool.LEDGER else "The wall"
        warnings.append(f"{empty} is empty. Add a quote with `/add` before the first post.")
    return feed_card(server, settings, name, visit.actor.now, warnings)


COMMANDS = [commands]
