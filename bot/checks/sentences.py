"""Where a transcript's sentences begin and end. In doubt, a sentence runs on."""

import re

from bot.checks import english
from bot.checks.tokens import GAP, STOP
from bot.checks.transcript import Transcript

# No sentence is looked for beyond this many words.
REACH = 120
_NEARBY = 15
_TRAILING_OFF = re.compile(r"…|\.\.\.")
_CLOSING_MARK = re.compile(r"[\"”»’')]")


def is_english_near(transcript: Transcript, at: int) -> bool:
    return not english.TELLTALES.isdisjoint(
        transcript.words.keys[max(at - _NEARBY, 0) : at + _NEARBY]
    )


def is_punctuated_near(transcript: Transcript, at: int) -> bool:
    flags = transcript.words.flags[max(at - REACH, 0) : at + REACH]
    return any(flag & STOP for flag in flags)


def ends_at(transcript: Transcript, at: int) -> bool:
    words = transcript.words
    if at < 0 or at >= len(words) - 1:
        return True
    between = words.text[words.ends[at] : words.starts[at + 1]]
    initial = words.text[words.starts[at + 1]]
    if transcript.turn_of(at) != transcript.turn_of(at + 1):
        # Machines often put the change of speaker a few words off.
        return words.has(at, STOP) or not initial.islower()
    if words.has(at, STOP):
        return not _is_false_stop(transcript, at, between, initial)
    if words.keys[at] == GAP:
        return initial.isupper() and ends_at(transcript, at - 1) and words.keys[at - 1] != GAP
    return bool(_TRAILING_OFF.search(between)) and _opens_afresh(transcript, at + 1)


def _is_false_stop(transcript: Transcript, at: int, between: str, initial: str) -> bool:
    key, written = transcript.words.keys[at], transcript.words.written(at, at + 1)
    if between.strip() != ".":  # As in: "Why?" he asked.
        return initial.islower() and bool(_CLOSING_MARK.search(between))
    if written.isdecimal():  # An ordinal, as in "am 3. Mai".
        return len(written) <= 2 and not is_english_near(transcript, at)
    is_initial = len(written) == 1 and written.isupper() and written != "I"
    goes_on = initial.islower() or initial.isdecimal()
    return (
        is_initial
        or key in english.ABBREVIATIONS
        or (
            goes_on
            and key in english.CLOSING_ABBREVIATIONS
            and (key != "no" or initial.isdecimal())
        )
    )


def _opens_afresh(transcript: Transcript, at: int) -> bool:
    """A capital shows that, unless the word is a name."""
    words = transcript.words
    word = words.written(at, at + 1)
    common = words.keys[at] in english.EVERYDAY
    return word[0].isupper() and (common or f" {word.lower()} " in words.text)


def opening(transcript: Transcript, first: int) -> list[int]:
    """The tokens of a sentence that come before this one, less anyone's interjections."""
    found: list[int] = []
    at, speaker = first, transcript.label_at(first)
    while len(found) < REACH and at > 0:
        if (turn := transcript.interjection(at - 1, speaker)) and turn.stop == at:
            if not _resumes(transcript, turn):
                break
            at = turn.start
        elif ends_at(transcript, at - 1):
            break
        at -= 1
        found.append(at)
    return found[::-1]


def closing(transcript: Transcript, last: int) -> list[int]:
    """The tokens of a sentence that come after this one, less anyone's interjections."""
    found: list[int] = []
    at, speaker = last, transcript.label_at(last)
    while len(found) < REACH and at < len(transcript.words) - 1:
        if (turn := transcript.interjection(at + 1, speaker)) and turn.start == at + 1:
            if not _resumes(transcript, turn):
                break
            at = turn.stop - 1
        elif ends_at(transcript, at):
            break
        at += 1
        found.append(at)
    return found


def _resumes(transcript: Transcript, interjection: range) -> bool:
    """Whether the speaker was interrupted in mid-sentence, and goes on with it."""
    words = transcript.words
    word = words.written(interjection.stop, interjection.stop + 1)
    afresh = word != "I" and _opens_afresh(transcript, interjection.stop)
    return not (afresh or words.has(interjection.start - 1, STOP))
