"""Due notices, digests, and the forms that their buttons open."""

from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any

import discord
from discord import ButtonStyle, ui

from bot.domain import markup
from bot.domain.dates import spell, spell_short
from bot.domain.posts import FeedName, Feeds, PostKind
from bot.domain.scores import Forecast
from bot.domain.statements import LIMITS, State, Statement, Status, Verdict
from bot.domain.text import counted
from bot.queries import wording
from bot.ui import parts, rich
from bot.ui.buttons import open_button, speaker_button, verdict_buttons
from bot.ui.parts import Card, Form, Press, button, custom_id, field, row
from bot.ui.phrases import STATUS_COLOURS, odds, small, speaker, verdict_lines, verdict_words
from bot.ui.statements import excerpt
from bot.ui.text import Names, clip, dotted, label, lines

DIGEST_LINES = 10
_DIGEST_NUMBERS = 100


def _is_current(statement: Statement, due: date | None) -> bool:
    return statement.state is State.LISTED and statement.due == due and not statement.verdict


def notice_card(
    kind: PostKind,
    statement: Statement,
    due: date,
    forecasts: Sequence[Forecast],
    *,
    late: bool = False,
    ping: str | None = None,
    names: Names | None = None,
) -> Card:
    name = f"Prediction #{statement.number}"
    if statement.state is not State.LISTED:
        return Card(f"{name} was withdrawn.", colour=parts.GREY)
    title = f"⏰ {name} is due" if kind is PostKind.NOTICE else f"⏰ {name} still needs a verdict"
    closing = "Did it hold up? A curator gives the verdict."
    if statement.verdict:
        title, closing = f"{verdict_words(statement.verdict)}: prediction #{statement.number}", ""
    elif statement.due != due:
        title = f"{name} was moved"
        closing = (
            f"It is now due on {spell(statement.due)}."
            if statement.due
            else "It now has no due date."
        )
    facts = small(f"Due {spell(due)}", "late notice" if late else None, odds(forecasts), ping)
    return Card(
        lines(f"### {title}", excerpt(statement), facts),
        verdict_lines(statement, names) or closing,
        verdict_buttons(statement) if _is_current(statement, due) else None,
        row(speaker_button(statement), open_button(statement)),
        colour=STATUS_COLOURS[Status(statement.verdict)] if statement.verdict else parts.BLUE,
    )


def digest_card(
    kind: PostKind,
    shown: Sequence[Statement],
    dues: Mapping[int, date | None],
    *,
    late: bool,
    ping: str | None,
) -> Card:
    """`dues` has every prediction in the digest; `shown` has the first few in full."""
    total = counted(len(dues), "prediction")
    title = {
        PostKind.NOTICE: f"⏰ {total} are due",
        PostKind.REMINDER: f"⏰ {total} still need a verdict",
    }.get(kind, f"⏰ Monthly digest: {total} without a verdict")
    listed = [_digest_line(one, dues[one.number]) for one in shown[:DIGEST_LINES]]
    rest = list(dues)[DIGEST_LINES:]
    more = ", ".join(f"#{number}" for number in rest[:_DIGEST_NUMBERS]) + "…" * (
        len(rest) > _DIGEST_NUMBERS
    )
    options = [
        discord.SelectOption(
            label=label(f"#{one.number} {markup.plain(wording.gist(one))}", 100),
            value=str(one.number),
        )
        for one in shown
        if _is_current(one, dues[one.number])
    ]
    menu: ui.Select[Any] | None = (
        ui.Select(
            custom_id=custom_id(Press.CHOOSE),
            placeholder="Open one to give its verdict",
            options=options,
        )
        if options
        else None
    )
    return Card(
        lines(f"### {title}", small("Late notice" if late else None, ping), *listed),
        small(f"And {len(rest):,} more: {more}") if rest else None,
        row(menu),
        row(button("All unresolved predictions", Press.PAGE, 0, 0, "predictions|newest")),
        colour=parts.BLUE,
    )


def _digest_line(statement: Statement, due: date | None) -> str:
    if statement.state is not State.LISTED:
        return f"- **#{statement.number}** · withdrawn"
    state = f"due {spell_short(due)}" if due and statement.due == due else "moved"
    return dotted(
        f"- **#{statement.number}**",
        f"{speaker(statement, 40)}: {rich.line(wording.gist(statement), 100)}",
        verdict_words(statement.verdict) if statement.verdict else state,
    )


def review_call_card(waiting: int, doubted: int = 0) -> Card:
    """`doubted` is how many of those waiting are listed already."""
    submissions = waiting - doubted
    return Card(
        lines(
            f"📥 {counted(submissions, 'submission')} waiting for a curator."
            if submissions
            else None,
            f"⚠️ {counted(doubted, 'listed statement')} failed a later check, or got a caveat."
            if doubted
            else None,
        ),
        row(button("Review", Press.REVIEW, style=ButtonStyle.primary)),
        colour=parts.GREY,
    )


def evidence_form(statement: Statement, verdict: Verdict) -> Form:
    return Form(
        f"#{statement.number}: {verdict_words(verdict).partition(' ')[2]}",
        custom_id(Press.VERDICT_FORM, statement.number, verdict),
        [
            ui.TextDisplay(f"> {rich.line(wording.marked_up(statement), 300)}"),
            field(
                "evidence",
                "Evidence",
                limit=LIMITS["evidence"],
                hint="A link or a short note",
                required=True,
                long=True,
            ),
        ],
    )


def odds_form(statement: Statement, current: int | None) -> Form:
    return Form(
        f"Your odds on #{statement.number}",
        custom_id(Press.ODDS_FORM, statement.number),
        [
            ui.TextDisplay(f"> {rich.line(wording.marked_up(statement), 300)}"),
            field(
                "percent",
                "How likely is it to hold up?",
                str(current or ""),
                limit=5,
                hint="A percent from 1 to 99. You can change it until the due date.",
                required=True,
            ),
        ],
    )


def due_line(statement: Statement, settings: Feeds) -> str | None:
    if not statement.due:
        return None
    opening = f"Due on **{spell(statement.due)}**."
    if channel := settings.notices_channel:
        return f"{opening} The notice goes to <#{channel}>."
    cause = (
        "Due notices are paused"
        if settings[FeedName.NOTICES].paused
        else "No channel is set for due notices"
    )
    return f"{opening} {cause}: an admin can change that with `/setup notices`."


def approval_card(statement: Statement, server_name: str) -> Card:
    words = f"A curator of **{clip(server_name, 200)}** approved your #{statement.number}."
    return Card(lines(words, excerpt(statement, 600)), colour=parts.GREEN)


def nudge_card() -> Card:
    return Card(
        "⏰ A prediction that you asked to hear of is due.",
        row(button("Unresolved predictions", Press.PAGE, 0, 0, "predictions|newest")),
    )
