"""What admins, curators and members are told of the web site."""

from collections.abc import Sequence

from bot.actions.publishing import Marked, Reach
from bot.domain.text import counted
from bot.ui import parts
from bot.ui.parts import Card
from bot.ui.text import clip, lines

_OFF = "-# The site is off, so nothing shows until an admin runs `/setup web`."


def site_card(reach: Reach, web_url: str) -> Card:
    if not (reach.site and reach.site.enabled):
        return Card("The web site is off, and nothing of this server is public.", colour=parts.GREY)
    return Card(
        lines(
            "### The web site is on",
            f"<{reach.site.address(web_url)}>",
            f"**{reach.public:,} of {counted(reach.listed, 'listed statement')}** "
            f"{'is' if reach.public == 1 else 'are'} public, under this server's name: each with "
            "its speaker, source, ratings, verdict and evidence, and the median odds once three "
            "have forecast it.",
            "- The starter collection and followed podcasts are public.",
            "- Curators add a speaker or a source with `/curate publish`.",
            "- A member's words need that member's own `/privacy publish`.",
        ),
        "-# Never shown: notes, member ids, who submitted or forecast, message links and whole "
        "transcripts.",
        colour=parts.GREEN,
    )


def marked_card(marked: Sequence[Marked], on_web: bool, site: str | None) -> Card:
    def line(one: Marked) -> str:
        name, total = f"**{clip(one.name, 250)}**", counted(one.public, "statement")
        if on_web:
            return f"Published {name}: {total} now, and any listed later."
        others = f" That leaves {total} public, by the starter, a podcast, or another's choice."
        return f"Unpublished {name}.{others * bool(one.public)}"

    reminder = "-# Members' own words and Discord messages still need `/privacy publish`."
    return Card(
        lines(*map(line, marked), (reminder if site else _OFF) if on_web else None),
        colour=parts.GREEN,
    )


def consent_card(given: bool, public: int, site: str | None) -> Card:
    if not given:
        return Card("Your words are off the web site.", colour=parts.GREEN)
    return Card(
        lines(
            f"Your listed words can be on this server's web site, under your name here: "
            f"{counted(public, 'statement')} now, and any listed later. `/privacy unpublish` takes "
            "them down at once.",
            f"<{site}>" if site else _OFF,
        ),
        colour=parts.GREEN,
    )
