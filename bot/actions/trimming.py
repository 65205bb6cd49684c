"""Cutting a saved message down to the words that matter."""

import re

from bot.checks.finding import Quotation, check
from bot.checks.transcript import Transcript
from bot.domain.errors import Refusal
from bot.domain.markup import SPOILER, plain
from bot.domain.text import one_line, search_terms
from bot.domain.transcripts import Segment

_ELLIPSIS = re.compile(r"\[?(?:…|\.\.\.)\]?")


def trimmed(message: str, words: str) -> str:
    """The words, if they are the message's own and lose no negation."""
    whole = one_line(message)
    if one_line(words) == whole:
        return words
    position = 0
    for piece in filter(None, map(one_line, _ELLIPSIS.split(words))):
        if (found := whole.find(piece, position)) < 0:
            raise Refusal(
                "Those words are not in the message. Only delete from it, and put … where you "
                "cut from the middle."
            )
        position = found + len(piece)
    if SPOILER in whole and not set(search_terms(plain(words))) <= {*search_terms(plain(whole))}:
        raise Refusal("That cut uncovers a spoiler. Keep the || on both sides of it.")
    if check(Transcript([Segment(None, None, whole)]), words).quotation is not Quotation.VERBATIM:
        raise Refusal(
            "That cut splits a word or loses a negation, which could change the meaning. "
            "Keep more of the sentence."
        )
    return words
