"""/data: bringing quotes in, taking everything out, and erasing it."""

import json
from io import BytesIO

import discord
from discord import app_commands

from bot.actions import drafting, erasing, exporting, importing, undoing, visiting
from bot.actions.importing import Report
from bot.actions.progress import reported
from bot.actions.workers import in_worker
from bot.domain.dates import spell_short
from bot.domain.errors import Refusal
from bot.domain.files import TooLarge, check_size
from bot.domain.servers import Rank
from bot.domain.text import counted, one_line
from bot.formats.choosing import Chosen, Column, NoQuoteColumn
from bot.formats.entries import LARGEST_FILE, MOST_ROWS, USE_THE_TERMINAL
from bot.formats.export import ExportFormat
from bot.queries import setup
from bot.ui import imports, parts
from bot.ui.columns import Picks, picker_card
from bot.ui.parts import Card, Press, confirmation
from bot.ui.text import lines
from cogs import options
from cogs.channel_history import MOST_MESSAGES as MOST_MESSAGES
from cogs.channel_history import USE_EXPORTER, read_channel
from cogs.confirm import asking
from cogs.options import Short
from cogs.replies import everyone_can_read
from cogs.replies import send_file as send_file
from cogs.router import group, on
from cogs.visit import Attachment, Visit

commands = group("data", "Import, export and erase this server's data (admins)", Rank.ADMIN)

_UPLOAD, _UNNAMED_UPLOAD = "upload", "columns"


@commands.command(name="import", description="Preview a file of quotes, then import it")
@app_commands.describe(
    file="CSV, xlsx, JSON, YAML, text, Kindle clippings, or an export from a bot or site"
)
async def import_file(interaction: discord.Interaction, file: discord.Attachment) -> None:
    visit = Visit.of(interaction)
    try:
        check_size(file.size, LARGEST_FILE)
    except TooLarge as refusal:
        raise Refusal(f"{refusal} {USE_THE_TERMINAL}") from None
    await visit.defer()
    data = await file.read()
    try:
        await _preview(visit, file.filename, data)
    except NoQuoteColumn as unknown:
        picks = Picks.first(unknown.columns)
        heading = f"{one_line(file.filename)}\t{json.dumps(picks.columns)}"
        token = await visiting.hold(visit.db, visit.actor, _UNNAMED_UPLOAD, heading, data)
        await visit.update(picker_card(picks, token))


@commands.command(name="channel", description="Preview the quotes in a channel, then import them")
@app_commands.describe(channel="A channel such as #quotes")
async def import_channel(interaction: discord.Interaction, channel: discord.TextChannel) -> None:
    visit = Visit.of(interaction)
    if not interaction.client.intents.message_content:
        raise Refusal(
            "Reading a channel needs the Message Content intent, which is off. Whoever hosts me "
            "can turn it on "
            "under Bot in Discord's developer portal, set MESSAGE_CONTENT_INTENT=true and "
            "restart me. "
            f"Or: {USE_EXPORTER}"
        )
    for who, subject in ((visit.member, "You"), (visit.guild.me, "I")):
        granted = channel.permissions_for(who)
        if not (granted.view_channel and granted.read_message_history):
            raise Refusal(
                f"{subject} can't read that channel. It takes View Channel and Read Message "
                "History there."
            )
    await visit.defer()
    async with reported(visit.show_progress) as progress:
        data = await read_channel(interaction.client, channel, progress)
    private = "🔒 Not everyone can read that channel. Once listed, the whole server can read these."
    await _preview(visit, f"#{channel.name}", data, None if everyone_can_read(channel) else private)


@options.suggesting
async def _batches(visit: Visit, typed: str) -> list[tuple[str, str]]:
    found = await setup.imports(visit.db, visit.actor)
    pairs = (
        (f"{one.number}: {one.name}, {spell_short(one.created_at)}", str(one.number))
        for one in found
    )
    return [pair for pair in pairs if typed.lower() in pair[0].lower()]


@commands.command(description="Take back an import")
@app_commands.describe(batch="Which import; the latest unless you choose")
@app_commands.autocomplete(batch=_batches)
async def undo(interaction: discord.Interaction, batch: Short | None = None) -> None:
    visit = Visit.of(interaction)
    digits = (batch or "").strip().removeprefix("#")
    if batch and not (digits.isdecimal() and len(digits) < 10):
        raise Refusal("A batch is an import's number. Pick one from the list as you type.")
    await _undo(visit, number=int(digits) if batch else None)


@asking("data undo", Rank.ADMIN)
async def _undo(visit: Visit, agreed: str | None, number: int | None) -> Card:
    return imports.undone_card(
        await undoing.take_back(visit.db, visit.actor, number, agreed=agreed)
    )


@commands.command(description="Download everything as JSON, or the statements as CSV")
@app_commands.describe(format="json keeps everything; csv opens in a spreadsheet")
@app_commands.choices(format=options.choices(ExportFormat))
async def export(interaction: discord.Interaction, format: str = ExportFormat.JSON) -> None:
    visit, content = Visit.of(interaction), BytesIO()
    await visit.defer()
    async with reported(visit.show_progress) as progress:
        total = await exporting.export_server(
            visit.db, visit.server, ExportFormat(format), content.write, progress
        )
    way_out = (
        f"Whoever hosts me can run: wisdom-ledger export --server {visit.guild.id} --format "
        f"{format}"
    )
    await send_file(
        visit,
        lines(
            f"Exported {counted(total, 'statement')}.",
            f"-# That is more than `/data import` takes. {USE_THE_TERMINAL}"
            if total > MOST_ROWS or content.tell() > LARGEST_FILE
            else None,
        ),
        (f"wisdom-ledger-{visit.today}.{format}", content.getvalue()),
        way_out,
    )


@commands.command(description="Delete all of this server's data")
async def erase(interaction: discord.Interaction) -> None:
    visit = Visit.of(interaction)
    words = (
        "### Erase this server's data?\nEvery statement, forecast, transcript and setting is "
        "deleted for good. "
        "`/data export` keeps a copy first."
    )
    await visit.reply(confirmation(words, "Erase everything", Press.ERASE, visit.server.id))


@on(Press.ERASE, Rank.ADMIN)
async def confirm_erase(visit: Visit, server_id: int) -> None:
    if server_id != visit.server.id:
        raise Refusal("That confirmation is out of date. Run /data erase again.")
    await erasing.erase_server(visit.db, visit.server)
    await visit.update(
        Card(
            "Erased. The next command starts afresh, with the starter collection.",
            colour=parts.GREY,
        )
    )


@on(Press.IMPORT_PRIVATE, Rank.ADMIN)
async def include_private(visit: Visit, token: str) -> None:
    await _preview(visit, *await _upload(visit, token), token=token)


@on(Press.IMPORT, Rank.ADMIN)
async def confirm_import(visit: Visit, token: str, review: int, private_too: int) -> None:
    name, data = await _upload(visit, token)
    await _import(visit, token, name, data, review=bool(review), private_too=bool(private_too))


@on(Press.IMPORT_COLUMN, Rank.ADMIN)
async def pick_column(visit: Visit, token: str, field: str, code: str) -> None:
    name, data, picks = await _unnamed_upload(visit, token, code)
    picks = picks.picking(field, visit.chosen)
    if not picks.chosen["quote"]:
        await visit.update(picker_card(picks, token))
        return
    await visit.defer()
    try:
        await _preview(visit, name, data, token=token, picks=picks)
    except Refusal as refusal:  # The menus stay, since another column may do.
        await visit.update(picker_card(picks, token, str(refusal)))


@on(Press.IMPORT_PICKED, Rank.ADMIN)
async def confirm_picked(visit: Visit, token: str, review: int, code: str) -> None:
    name, data, picks = await _unnamed_upload(visit, token, code)
    await _import(visit, token, name, data, review=bool(review), chosen=picks.chosen)


async def _import(
    visit: Visit,
    token: str,
    name: str,
    data: bytes,
    *,
    review: bool,
    private_too: bool = False,
    chosen: Chosen | None = None,
) -> None:
    await visit.defer()
    async with reported(visit.show_progress) as progress:
        reading = await importing.read(data, visit.today, progress, chosen=chosen)
        report = await importing.commit(
            visit.db,
            visit.actor,
            reading,
            name,
            progress,
            review=review,
            private_too=private_too,
            channel_id=visit.interaction.channel_id,
        )
    await drafting.discard(visit.db, visit.actor, token)
    files = await _details(visit, report)
    await visit.update(
        imports.result_card(report, review=review, has_file=bool(files)), files=files
    )
    visit.wake_courier()


async def _preview(
    visit: Visit,
    name: str,
    data: bytes,
    warning: str | None = None,
    token: str | None = None,
    picks: Picks | None = None,
) -> None:
    """A token means that the file is stored already, and its private questions were asked for."""
    private_too = token is not None
    async with reported(visit.show_progress) as progress:
        reading = await importing.read(
            data, visit.today, progress, chosen=picks.chosen if picks else None
        )
        report = await importing.preview(visit.db, visit.server, reading, private_too=private_too)
    if not token and (report.brings_anything or report.private_left_out):
        token = await visiting.hold(visit.db, visit.actor, _UPLOAD, one_line(name), data)
    files = await _details(visit, report)
    card = imports.preview_card(
        report,
        visit.today,
        token or "-",
        private_too=private_too,
        has_file=bool(files),
        warning=warning,
        picks=picks,
    )
    await visit.update(card, files=files)


async def _upload(visit: Visit, token: str) -> tuple[str, bytes]:
    return await visiting.held(visit.db, visit.actor, _UPLOAD, token)


async def _unnamed_upload(visit: Visit, token: str, code: str) -> tuple[str, bytes, Picks]:
    heading, data = await visiting.held(visit.db, visit.actor, _UNNAMED_UPLOAD, token)
    name, _, columns = heading.partition("\t")
    return name, data, Picks([Column(*one) for one in json.loads(columns)], code)


async def _details(visit: Visit, report: Report) -> list[Attachment]:
    content = await in_worker(
        lambda: imports.details_file(report, visit.interaction.filesize_limit)
    )
    return [(imports.DETAILS_FILE, content)] if content else []


COMMANDS = [commands]
