"""/source suggest and /source read: from a transcript to statements, without typing them."""

import discord
from discord import app_commands
from discord.app_commands import Range

from bot.actions import drafting, excerpting, suggesting
from bot.actions.drafting import Mode
from bot.domain.errors import Refusal
from bot.domain.servers import Rank
from bot.domain.text import counted, one_line
from bot.proposing.proposals import MOST_PROPOSALS, USUAL_COUNT
from bot.ui import parts
from bot.ui.drafts import draft_card
from bot.ui.excerpts import LONGEST_SEARCH, reading_card
from bot.ui.parts import Card, Press
from bot.ui.text import clip, lines
from cogs import options
from cogs.groups import source_commands
from cogs.options import Title
from cogs.replies import review_card
from cogs.router import STALE_BUTTON, on
from cogs.visit import Visit


@source_commands.command(description="Send a transcript's predictions and claims to review")
@app_commands.describe(
    source="The transcript", count=f"At most this many; {USUAL_COUNT} unless you choose"
)
@app_commands.autocomplete(source=options.transcribed_source)
async def suggest(
    interaction: discord.Interaction,
    source: Title,
    count: Range[int, 1, MOST_PROPOSALS] = USUAL_COUNT,
) -> None:
    visit = Visit.of(interaction)
    await _suggest(
        visit, (await excerpting.titled(visit.db, visit.server, source)).source.id, count
    )


@on(Press.SUGGEST, Rank.CURATOR)
async def suggest_from(visit: Visit, source_id: int) -> None:
    await _suggest(visit, source_id, USUAL_COUNT)


async def _suggest(visit: Visit, source_id: int, count: int) -> None:
    model = visit.services.settings.language_model
    if model and (pressed := visit.interaction.message) and pressed.flags.ephemeral:
        await visit.show_progress("The language model is reading. This can take a few minutes.")
    suggested = await suggesting.suggest(visit.db, visit.actor, source_id, count, model=model)
    title = f"**{clip(suggested.entry.source.title, 100)}**"
    remarks = [f"-# {clip(remark, 200)}" for remark in suggested.remarks[:3]]
    if not (new := suggested.statements):
        words = f"I found nothing new to propose in {title}. Choose sentences with `/source read`."
        await visit.update(Card(lines(words, *remarks), colour=parts.GREY))
        return
    lead = lines(f"Proposed {counted(len(new), 'statement')} from {title}.", *remarks)
    await visit.update(await review_card(visit, after=new[0].number - 1, lead=lead))


@source_commands.command(description="Page through a transcript, and quote its sentences")
@app_commands.describe(source="The transcript", search="Open it where these words are")
@app_commands.autocomplete(source=options.transcribed_source)
async def read(
    interaction: discord.Interaction,
    source: Title,
    search: Range[str, 1, LONGEST_SEARCH] | None = None,
) -> None:
    visit = Visit.of(interaction)
    entry = await excerpting.titled(visit.db, visit.server, source)
    await visit.reply(reading_card(await excerpting.read(visit.db, entry, one_line(search or ""))))


@on(Press.READ, Rank.CURATOR)
async def turn_page(visit: Visit, source_id: int, _slot: int, start: int, search: str) -> None:
    entry = await excerpting.by_id(visit.db, visit.server, source_id)
    reading = await excerpting.read(visit.db, entry, search[:LONGEST_SEARCH], start)
    await visit.update(reading_card(reading))


@on(Press.READ_PICK, Rank.CURATOR)
async def quote_sentences(visit: Visit, source_id: int, digest: str) -> None:
    if not (chosen := [int(one) for one in visit.all_chosen if one.isdecimal()]):
        raise Refusal(STALE_BUTTON)
    entry = await excerpting.by_id(visit.db, visit.server, source_id)
    statement = await excerpting.cut(visit.db, entry, digest, chosen)
    await visit.reply(
        draft_card(await drafting.begin(visit.db, visit.actor, Mode.EXCERPT, statement))
    )


COMMANDS: list[app_commands.Group] = []
