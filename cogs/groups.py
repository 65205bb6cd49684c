"""Command groups that several cogs add to."""

from bot.domain.servers import Rank
from cogs.router import group

source_commands = group(
    "source", "Transcripts to quote from and check against (curators)", Rank.CURATOR
)
