"""What admins see: each feed's settings, and its troubles in plain words."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from bot.domain.dates import spell
from bot.domain.posts import Feed, FeedName, Feeds, Pool, Problem
from bot.domain.schedule import spell_days
from bot.domain.servers import Server
from bot.domain.text import counted
from bot.ui import parts
from bot.ui.parts import Card, Press, button, row, rule
from bot.ui.text import dotted, escape, lines, moment

_TITLES = {
    FeedName.DAILY: "Daily quote",
    FeedName.NOTICES: "Due notices",
    FeedName.CURATORS: "Review alerts",
}
_PROBLEMS = {
    Problem.CHANNEL_GONE: (
        "The channel was deleted, or is hidden from me. Choose one with `/setup {feed}`."
    ),
    Problem.NO_PERMISSION: (
        "I may not post in {channel}. Give me View Channel and Send Messages there, or choose "
        "another channel with `/setup {feed}`."
    ),
    Problem.REJECTED: (
        "Discord's filters blocked the post in {channel}. Check the server's AutoMod rules, or "
        "choose another channel with `/setup {feed}`."
    ),
    Problem.BAD_REQUEST: (
        "Discord refused the post, and named no permission or filter of this server. Ask whoever "
        "hosts me to look at the log, which has its reason."
    ),
    Problem.NO_CHANNEL: (
        "No channel is chosen for these, and I can't post in {channel}, where the command was "
        "used. Choose one with `/setup {feed}`."
    ),
    Problem.NO_HISTORY: (
        "Discord kept failing to show me the history of {channel}, so I could not tell whether a "
        "post reached it, and did not risk sending it twice. Later posts go out as usual."
    ),
    Problem.EMPTY_WALL: "The wall has no quotes. Add one with `/add`, or use `/setup starter`.",
    Problem.UNCONFIRMED: (
        "I could not tell whether a post reached {channel}, and did not risk sending it twice. "
        "Give me Read Message History there so that I can look."
    ),
    Problem.UNREACHABLE: "Discord did not answer. There is nothing to mend: I keep trying.",
    Problem.NO_THREAD: (
        "The quote was posted, but its thread failed. Give me Create Public Threads in {channel}."
    ),
    Problem.BUG: (
        "The post failed through a fault of mine. Ask whoever hosts me to look at the log."
    ),
}
_POOLS = {Pool.LEDGER: "from the Ledger", Pool.BOTH: "from the wall and the Ledger"}
_NOT_THE_ADMINS = (Problem.BAD_REQUEST, Problem.NO_HISTORY, Problem.UNREACHABLE, Problem.BUG)


def problem_words(name: FeedName, problem: Problem, channel_id: int | None) -> str:
    return _PROBLEMS[problem].format(feed=name, channel=f"<#{channel_id}>")


def alert_card(server_name: str, name: FeedName, problem: Problem, channel_id: int | None) -> Card:
    where = escape(server_name)
    title = f"{_TITLES[name]}: an admin of {where} is needed"
    resumes = "Posting resumes by itself once this is mended. "
    if problem in _NOT_THE_ADMINS:
        title, resumes = f"{_TITLES[name]}: trouble posting in {where}", ""
    return Card(
        lines(
            f"### ⚠️ {title}",
            problem_words(name, problem, channel_id),
            f"-# {resumes}`/setup status` has the details.",
        ),
        colour=parts.RED,
    )


def _feed_lines(server: Server, feeds: Feeds, name: FeedName, now: datetime) -> str:
    feed, channel = feeds[name], feeds.channel_of(name)
    title = f"**{_TITLES[name]}**"
    if feed.paused:
        return f"{title} · paused. Resume with `/setup {name}`."
    if name is FeedName.CURATORS:
        where = f"<#{channel}>" if channel else "the channel of each submission"
        return lines(dotted(title, f"in {where}"), _trouble(feed))
    if not channel:
        return f"{title} · not set up. Start with `/setup {name}`."
    is_daily = name is FeedName.DAILY
    next_at = feed.next_at if is_daily and feed.next_at else feed.schedule(server).next_after(now)
    local = next_at.astimezone(server.zone)
    return lines(
        dotted(
            title,
            f"<#{channel}>",
            f"{spell_days(feed.days) if is_daily else 'on the due date'} at {feed.at:%H:%M} "
            f"{escape(server.timezone)}",
            f"pings <@&{feed.role_id}>" if feed.role_id else None,
            _POOLS.get(feed.pool),
            "with a thread" if feed.thread else None,
        ),
        f"{'Next post' if is_daily else 'Next check'}: {local:%A} {spell(local.date())}, "
        f"{local:%H:%M} ({moment(next_at, 'R')})",
        f"Last success: {moment(feed.last_success_at)}" if feed.last_success_at else None,
        _trouble(feed),
    )


def _trouble(feed: Feed) -> str | None:
    if not (feed.problem and feed.problem_at):
        return None
    words = problem_words(feed.name, feed.problem, feed.problem_channel_id)
    if feed.last_success_at and feed.last_success_at > feed.problem_at:
        return f"-# Last error, {moment(feed.problem_at)}, since mended: {words}"
    return f"⚠️ Last error, {moment(feed.problem_at)}: {words}"


def _curators(server: Server) -> str:
    role = f", or the role <@&{server.curator_role_id}>" if server.curator_role_id else ""
    return f"**Curators** · anyone with Manage Messages{role}"


def feed_card(
    server: Server, feeds: Feeds, name: FeedName, now: datetime, warnings: Sequence[str]
) -> Card:
    notices = feeds[FeedName.NOTICES]
    shared = name is FeedName.DAILY and not notices.channel_id and not notices.paused
    is_curators, is_daily = name is FeedName.CURATORS, name is FeedName.DAILY
    sent_at = feeds[name].last_success_at
    gone_out = is_daily and sent_at and server.date_at(sent_at) == server.date_at(now)
    return Card(
        lines(
            _curators(server) if is_curators else None,
            _feed_lines(server, feeds, name, now),
            "-# Due notices go there too, until you use `/setup notices`." if shared else None,
            "-# Today's quote has already gone out." if gone_out else None,
            "-# Due notices are still paused. Resume them with `/setup notices`."
            if is_daily and notices.paused
            else None,
        ),
        lines(*(f"⚠️ {warning}" for warning in warnings)),
        row(
            button("Preview the post", Press.PREVIEW) if is_daily else None,
            button("Stop pinging", Press.NO_PING, name) if feeds[name].role_id else None,
            button("Remove the role", Press.NO_CURATOR_ROLE)
            if is_curators and server.curator_role_id
            else None,
        ),
        colour=parts.GREEN,
    )


def status_card(
    server: Server,
    feeds: Feeds,
    now: datetime,
    *,
    remaining: int,
    wall: int,
    owed: int,
    overdue_since: datetime | None = None,
) -> Card:
    repeating = "the wall" if feeds[FeedName.DAILY].pool is Pool.WALL else "any"
    if wall and (daily := feeds[FeedName.DAILY]).problem is Problem.EMPTY_WALL:
        feeds = Feeds(feeds | {FeedName.DAILY: replace(daily, problem=None, alerted=False)})
    return Card(
        "### Status",
        f"⚠️ Posting has been held up since {moment(overdue_since)}. The fault is mine, not this "
        "server's: tell whoever hosts me."
        if overdue_since
        else None,
        lines(
            _feed_lines(server, feeds, FeedName.DAILY, now),
            f"{remaining:,} of {counted(wall, 'quote')} left before {repeating} repeats",
        ),
        rule(),
        _feed_lines(server, feeds, FeedName.NOTICES, now),
        rule(),
        lines(
            _curators(server),
            _feed_lines(server, feeds, FeedName.CURATORS, now),
            members_line(server),
        ),
        "-# "
        + dotted(
            f"Starter collection {'on' if server.starter else 'off'}",
            f"{counted(owed, 'post')} waiting to be sent",
        ),
        colour=parts.RED
        if overdue_since or any(feed.alerted for feed in feeds.values())
        else parts.GREY,
    )


def members_line(server: Server) -> str:
    rule = (
        "what they add waits for a curator"
        if server.member_review
        else "their wall quotes are listed at once, marked as not checked"
    )
    return dotted("**Members**", rule, f"up to {server.hourly_limit:,} an hour each")
