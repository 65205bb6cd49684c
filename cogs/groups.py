"""Command groups that several cogs add to."""

from bot.domain.servers import Rank
from cogs.router import group

source_commands = group(
    "source", "Transcripts to quote from and check against (curators)", Rank.CURATOR
)


curate_commands = group(
    "curate", "Review, edit, resolve and publish statements (curators)", Rank.CURATOR
)
setup_commands = group(
    "setup", "The daily quote, due notices, curators and the web site (admins)", Rank.ADMIN
)
privacy_commands = group("privacy", "What this server stores about you", Rank.MEMBER)
