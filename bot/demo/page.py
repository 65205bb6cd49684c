"""What simcord's page does not do: run a pasted command, and scroll to an answer.

It has no public hooks for these, so this wraps private methods of the version that is pinned.
"""

import asyncio
from collections.abc import Mapping
from typing import Any

import simcord
from discord.app_commands import Command

from bot.client import WisdomLedger
from bot.demo.lines import Entities, read_line
from bot.domain.errors import Refusal
from bot.ui.text import escape


def post_as_bot(env: Any, channel: Any, text: str) -> int:
    message_id: int = env.backend.create_message(channel.id, env.backend.bot_user.id, text).id
    return message_id


def scroll_to_answers(preview: Any) -> None:
    finish = preview._finish_action

    def finish_in_view(page: Any, *arguments: Any, **options: Any) -> Any:
        if interaction := options.get("interaction"):
            _aim(page, [interaction.message_id, *interaction.followup_ids][-1])
        return finish(page, *arguments, **options)

    preview._finish_action = finish_in_view


def outlast_refreshes(preview: Any) -> None:
    """The page would drop a line or a press that comes while a scheduled post is being shown."""
    act, refresh, turn = preview._action, preview.refresh, asyncio.Lock()

    async def act_in_turn(context_id: str | None, body: Any) -> Any:
        async with turn:
            if isinstance(body, dict) and "published_revision" in body:
                body = body | {"published_revision": preview._get_page(context_id).revision}
            return await act(context_id, body)

    async def refresh_in_turn() -> None:
        async with turn:
            await refresh()

    preview._action, preview.refresh = act_in_turn, refresh_in_turn


def run_command_lines(preview: Any, bot: WisdomLedger, entities: Entities) -> None:
    prepare, channel = preview._prepare_action, preview.channel
    commands = {
        one.qualified_name: one for one in bot.tree.walk_commands() if isinstance(one, Command)
    }

    async def slash(member: Any, line: str) -> Any:
        name, options = read_line(line, commands, entities)
        if name not in member.available_commands(channel):
            raise Refusal(f"/{name} is for admins. Switch to Curator at the top of the page.")
        return await member.slash(channel, name, **options)

    def prepare_command(page: Any, kind: str, body: Mapping[str, Any]) -> Any:
        as_chat = prepare(page, kind, body)
        if kind != "send_message":
            return as_chat
        line = body["content"].strip().strip("`")

        async def as_command(action: Any, cursor: int) -> Any:
            try:
                return await preview._run_interaction_action(
                    page, action, cursor, slash(page.viewer, line), republish_all=True
                )
            except (Refusal, simcord.SetupError) as mistake:
                await page.viewer.send(channel, line)
                action.dispatched = True
                _aim(page, post_as_bot(preview.env, channel, escape(str(mistake)[:900])))
            receipt = preview._finish_action(page, action, "settled", cursor)
            preview._publish_message_pages()
            return receipt

        return as_command if line.startswith("/") else as_chat

    preview._prepare_action = prepare_command


def _aim(page: Any, message_id: int | None) -> None:
    """The page scrolls to its target whenever that changes."""
    if message_id and message_id > (page.target_id or 0):
        page.target_id, page.window_end_id = message_id, None
