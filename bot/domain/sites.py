"""A server's public web site."""

import re
from dataclasses import dataclass

from bot.domain.errors import Refusal
from bot.domain.servers import Server
from bot.domain.text import fold

LONGEST_NAME = 40
NAME = rf"[a-z0-9][a-z0-9-]{{0,{LONGEST_NAME - 1}}}"
# With fewer, the median would give away one member's odds.
FEWEST_FORECASTERS = 3


@dataclass(frozen=True, slots=True)
class Site:
    server: Server
    name: str
    title: str
    enabled: bool
    revision: int

    def address(self, web_url: str, path: str = "") -> str:
        return f"{web_url}/{self.name}/{path}"


def slug(text: str) -> str:
    return "-".join(re.findall("[a-z0-9]+", fold(text).replace("'", "")))[:LONGEST_NAME].strip("-")


def checked_name(typed: str) -> str:
    if not re.fullmatch(NAME, name := "-".join(typed.lower().split())):
        raise Refusal(
            f"A site's name is up to {LONGEST_NAME} plain letters, digits and hyphens, such as "
            f"{slug(typed) or 'book-club'}."
        )
    return name
