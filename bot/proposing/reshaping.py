"""Moving a quote's ends, a sentence at a time and within its turn."""

from enum import StrEnum

from bot.checks.transcript import Transcript
from bot.domain.statements import LIMITS
from bot.proposing.sentences import overlapping, sentences_of, text_of


class Move(StrEnum):
    EARLIER = "earlier"
    DROP_FIRST = "drop-first"
    DROP_LAST = "drop-last"
    LATER = "later"


def reshapings(transcript: Transcript, first: int, last: int) -> dict[Move, str]:
    """What each possible move makes of the quote on these tokens."""
    sentences = sentences_of(transcript)
    held = overlapping(sentences, first, last)
    opening, closing = sentences[held[0]].tokens, sentences[held[-1]].tokens
    cut_before = transcript.words.content(opening.start, first)
    cut_after = transcript.words.content(last + 1, closing.stop)
    runs = {
        Move.EARLIER: (held[0] - (not cut_before), held[-1]),
        Move.DROP_FIRST: (held[0] + 1, held[-1]),
        Move.DROP_LAST: (held[0], held[-1] - 1),
        Move.LATER: (held[0], held[-1] + (not cut_after)),
    }
    texts = {
        move: text_of(transcript, range(sentences[start].tokens.start, sentences[end].tokens.stop))
        for move, (start, end) in runs.items()
        if 0 <= start <= end < len(sentences) and sentences[start].turn == sentences[end].turn
    }
    return {move: text for move, text in texts.items() if len(text) <= LIMITS["quote"]}
