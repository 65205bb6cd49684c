"""`wisdom-ledger adopt`: move servers to the token's application, on purpose."""

from bot.actions import presence
from bot.client import RestOnly
from bot.domain.text import counted
from bot.failures import explained
from bot.settings import Settings
from bot.terminal.data import existing_database


async def adopt(settings: Settings, *, everything: bool) -> None:
    token = settings.checked_token()
    async with existing_database(settings.database_url) as db, RestOnly(settings, db) as bot:
        with explained():
            await bot.login(token)
            present = None if everything else {one.id async for one in bot.fetch_guilds(limit=None)}
        moved, stayed = await presence.adopt(db, bot.application_id or 0, present)
    print(f"Moved {counted(moved, 'server')} to application {bot.application_id}.")
    if everything:
        print("Any that its bot is not in will be deleted 30 days after it notices.")
    elif stayed:
        print(
            f"Its bot is not in {stayed} more. Invite it there and run this again: {bot.invitation}"
        )
