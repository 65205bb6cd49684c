"""A #quotes channel, as DiscordChatExporter saves it and as `/data channel` reads it."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from typing import Annotated, Any

from pydantic import BaseModel, Field, ValidationError

from bot.domain.errors import Refusal
from bot.domain.text import LARGEST_ID, name_key
from bot.formats import cells, typed
from bot.formats.entries import Entry, Item, Skip
from bot.formats.upload import Upload, check_rows

NAME = "Discord channel"
ORDER = 20

_Id = Annotated[int, Field(gt=0, le=LARGEST_ID)]


class _User(BaseModel):
    id: _Id
    name: str = ""
    nickname: str | None = None
    is_bot: bool = Field(default=False, alias="isBot")


class _Message(BaseModel):
    id: _Id
    type: str = "Default"
    timestamp: str
    content: str = ""
    author: _User
    mentions: list[_User] = []
    attachments: list[Any] = []


def recognises(upload: Upload) -> bool:
    document = upload.json
    return (
        isinstance(document, dict)
        and "channel" in document
        and isinstance(document.get("messages"), list)
    )


def read(upload: Upload, today: date) -> Iterator[Item]:
    document = upload.json
    check_rows(len(document["messages"]))
    ids = [
        str(part.get("id")) if isinstance(part, dict) else ""
        for part in (document.get("guild"), document["channel"])
    ]
    channel = (
        f"https://discord.com/channels/{'/'.join(ids)}" if all(map(str.isdecimal, ids)) else None
    )
    for position, raw in enumerate(document["messages"], 1):
        row = f"message {position}"
        try:
            yield _entry(row, _Message.model_validate(raw), channel, today)
        except ValidationError:
            yield Skip(row, "It lacks a message's id, time or author.")
        except Refusal as refusal:
            yield Skip(row, str(refusal))


def _entry(row: str, message: _Message, channel: str | None, today: date) -> Entry:
    if message.type not in ("Default", "Reply"):
        raise Refusal("It is a system message.")
    if not message.content.strip():
        raise Refusal(
            "It is an image or file with no text." if message.attachments else "It has no text."
        )
    members: dict[int | str, tuple[str, int]] = {}
    for user in message.mentions:
        for key in (user.id, name_key(user.name), name_key(user.nickname or user.name)):
            members[key] = (user.nickname or user.name, user.id)
    members.pop("", None)
    if not (statement := typed.parse(message.content, today, members)):
        raise Refusal("It looks like chatter: no quote marks and no speaker.")
    return Entry(
        row,
        replace(
            statement,
            submitted_by=None if message.author.is_bot else message.author.id,
            created_at=cells.moment(message.timestamp, today=today, day_first=None),
            link=channel and f"{channel}/{message.id}",
        ),
    )
