"""Checks of the token, and of what is set in the developer portal."""

from bot.actions import presence
from bot.client import RestOnly
from bot.domain.errors import Refusal
from bot.domain.text import counted
from bot.settings import Settings
from bot.store import inspection


async def log_in(bot: RestOnly, settings: Settings) -> str:
    await bot.login(settings.checked_token())
    return f"It is {bot.user}'s, of application {bot.application_id}."


async def intents(bot: RestOnly) -> str:
    if not bot.intents.message_content:
        return "No privileged intent is needed."
    flags = bot.application_flags
    if not (flags.gateway_message_content or flags.gateway_message_content_limited):
        raise Refusal(
            "MESSAGE_CONTENT_INTENT is set, but the intent is off. Turn it on under Bot in the "
            "developer portal, or unset it."
        )
    return "Message Content is on."


async def install(bot: RestOnly) -> str:
    app = bot.application or await bot.application_info()
    config, faults = app.guild_integration_config, []
    defaults = (config and config.oauth2_install_params) or app.install_params
    if app.user_integration_config and not config:
        faults.append("Servers cannot add it: under Installation, tick Guild Install.")
    elif defaults and "bot" not in defaults.scopes and not app.custom_install_url:
        faults.append(
            "Its install link adds the commands without the bot: under Installation, add the bot "
            "scope to Guild Install."
        )
    if app.bot_require_code_grant:
        faults.append("Invite links cannot finish: under Bot, turn off Requires OAuth2 Code Grant.")
    if app.interactions_endpoint_url:
        faults.append(
            "Commands go to a web address instead of the bot: under General Information, clear "
            "Interactions Endpoint URL."
        )
    if faults:
        raise Refusal(" ".join(faults))
    return f"Servers can add the bot with {bot.invitation}"


async def commands(bot: RestOnly) -> str:
    if differing := await bot.misregistered():
        raise Refusal(
            f"Not registered as this version has them: {', '.join(differing)}. Start or restart "
            "the bot, which registers them, and stop any other program that uses its token."
        )
    return f"All {len(bot.tree.get_commands())} are registered."


async def servers(bot: RestOnly, database_is_usable: bool) -> str:
    known = await inspection.servers_if_current(bot.db) if database_is_usable else []
    if warning := presence.of_others(known, bot.application_id or 0):
        raise Refusal(warning)
    if not (present := [one async for one in bot.fetch_guilds(limit=None, with_counts=False)]):
        raise Refusal(f"The bot is in no server. Invite it: {bot.invitation}")
    return f"The bot is in {counted(len(present), 'server')}."
