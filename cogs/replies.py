"""The answers that several families of commands give."""

import gzip
from dataclasses import replace
from typing import Any

import discord
from discord import ButtonStyle, ui

from bot.actions import drafting, visiting
from bot.actions.drafting import Mode
from bot.actions.examining import Lead
from bot.actions.workers import in_worker
from bot.checks.finding import Finding
from bot.domain.errors import Refusal
from bot.domain.files import MEGABYTE
from bot.domain.filters import Filter, Place
from bot.domain.statements import Kind, State, Statement
from bot.domain.text import mentioned_member
from bot.queries import pages, setup, statements
from bot.ui import pages as page_cards
from bot.ui import parts
from bot.ui.buttons import odds_button, open_button, owner_buttons
from bot.ui.drafts import draft_card
from bot.ui.findings import finding_lines, lead_label, lead_lines
from bot.ui.notices import due_line
from bot.ui.parts import Card, Press, button, row
from bot.ui.statements import entry, full_card, place
from bot.ui.text import lines
from cogs.visit import Attachment, Visit


async def receipt(
    visit: Visit, stored: Statement, finding: Finding | None = None, lead: Lead | None = None
) -> Card:
    """What was stored, and what happens to it next."""
    listed = stored.state is State.LISTED
    return Card(
        lines(
            f"Listed **#{stored.number}** {place(stored)}."
            if listed
            else f"Sent **#{stored.number}** to the curators. Members see it once it is approved.",
            await due_words(visit, stored),
        ),
        entry(stored, visit.today),
        finding_lines(finding, 600) if finding else lead_lines(lead, 500) if lead else None,
        row(
            cite_button(stored, lead),
            *([open_button(stored), odds_button(stored, visit.today)] if listed else []),
            *owner_buttons(stored) * _can_correct(visit, stored),
        ),
        colour=parts.GREEN if listed else parts.GOLD,
    )


def _can_correct(visit: Visit, statement: Statement) -> bool:
    """Curators have their commands for that."""
    return statement.submitted_by == visit.member.id and not (
        visit.actor.is_curator or statement.verdict
    )


def cite_button(stored: Statement, lead: Lead | None) -> ui.Button[Any] | None:
    if not (lead and lead.is_worth_citing):
        return None
    return button(
        lead_label(lead), Press.CITE, stored.number, lead.source.id, style=ButtonStyle.primary
    )


async def due_words(visit: Visit, stored: Statement) -> str | None:
    return due_line(stored, await setup.settings(visit.db, visit.actor)) if stored.due else None


async def card_of(
    visit: Visit,
    found: Statement,
    index: int = 0,
    lead: str | None = None,
    *,
    rights: tuple[bool, bool] | None = None,
) -> Card:
    """`rights` says whether it has buttons to resolve and to correct, if not by the visitor's."""
    detail = await statements.detail_of(visit.db, visit.actor, found)
    is_theirs = found.kind is Kind.PREDICTION and found.speaker_member == visit.member.id
    may_resolve = visit.actor.is_curator or (is_theirs and not visit.server.member_review)
    for_curator, for_owner = rights or (may_resolve, _can_correct(visit, found))
    return full_card(
        detail.statement,
        visit.today,
        detail.forecasts,
        page=index,
        has_history=bool(detail.history),
        has_context=detail.has_context,
        for_curator=for_curator,
        for_owner=for_owner,
        votes=detail.votes,
        lead=lead,
        names=detail.names,
        address=await visit.web_address(found.number),
    )


async def redraw_full_card(visit: Visit, number: int) -> None:
    """If that is what was pressed. It keeps the buttons that were there for whoever opened it."""
    if visit.pressed_card_is(parts.FULL_CARD):
        found = await statements.listed(visit.db, visit.actor, number)
        kept = bool(visit.beside_press(Press.VERDICT)), bool(visit.beside_press(Press.CORRECT))
        await visit.update(await card_of(visit, found, rights=kept), for_everyone=True)


async def open_statement(visit: Visit, number: int) -> None:
    await visit.reply(await card_of(visit, await statements.get(visit.db, visit.actor, number)))


async def review_card(visit: Visit, after: int = 0, lead: str | None = None) -> Card:
    following, waiting = await statements.next_for_review(visit.db, visit.actor, after)
    if not following:
        return Card(lines(lead, "Nothing is waiting for review."), colour=parts.GREY)
    draft = await drafting.begin(visit.db, visit.actor, Mode.REVIEW, following)
    return draft_card(draft, lead=lead, waiting=waiting)


async def page(
    visit: Visit, wanted: Filter, index: int = 0, *, up_to: int = 0, for_one: bool = False
) -> tuple[Card, bool]:
    """The card, and whether it has any statements on it."""
    shown = await pages.page(visit.db, visit.actor, wanted, index, up_to)
    await remember(visit, shown.page.filter)
    if not shown.page.total:
        labels = dict(shown.page.labels)
        if member := mentioned_member(labels.get("speaker", "")):
            labels["speaker"] = await visit.people.name_of(member) or "(not a member)"
        others = [replace(wanted, place=Place.LEDGER)] * bool(shown.in_ledger)
        for other in others + [wanted.without(name) for name in wanted.conditions if for_one]:
            await remember(visit, other)
        empty = replace(shown.page, labels=labels)
        return page_cards.empty_card(
            empty, shown.totals_without, shown.in_ledger, for_one=for_one
        ), False
    card = page_cards.page_card(
        shown.page,
        visit.today,
        shown.forecasts,
        all_resolved=shown.all_resolved,
        site=await visit.web_address(),
        up_to=up_to or visit.server.next_number - 1,
    )
    return card, True


async def remember(visit: Visit, wanted: Filter) -> None:
    """Store a filter that is too long for its buttons to hold."""
    if page_cards.reference(wanted).startswith(page_cards.STORED):
        await visiting.remember_filter(visit.db, visit.server, wanted)


async def send_file(visit: Visit, words: str, file: Attachment, way_out: str) -> None:
    """Compressed if that is the only way that it fits."""
    name, content = file
    limit = visit.interaction.filesize_limit
    if len(content) > limit:
        name, content = f"{name}.gz", await in_worker(lambda: gzip.compress(file[1], 6))
    if len(content) > limit:
        raise Refusal(
            f"Even compressed, the file is over Discord's {limit / MEGABYTE:.0f} MB limit. "
            f"{way_out}"
        )
    await visit.reply(
        Card(words, ui.File(f"attachment://{name}"), colour=parts.GREEN), files=[(name, content)]
    )


def everyone_can_read(channel: object) -> bool:
    if isinstance(channel, discord.Thread):
        return not channel.is_private() and everyone_can_read(channel.parent)
    if not isinstance(channel, discord.abc.GuildChannel):
        return False
    everyone = channel.permissions_for(channel.guild.default_role)
    shut_out = any(rule.view_channel is False for rule in channel.overwrites.values())
    return (
        everyone.view_channel
        and everyone.read_message_history
        and not (shut_out or getattr(channel, "nsfw", False))
    )
