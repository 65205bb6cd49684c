"""Quote and transcript in, finding out."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from itertools import islice

from bot.checks import english, labels, locate
from bot.checks.align import Match, Quote, walk
from bot.checks.locate import Difference
from bot.checks.transcript import Transcript
from bot.domain.errors import Refusal
from bot.domain.statements import Objection, checked_text

# A stock phrase can occur thousands of times; this many are enough to find its speaker.
_MOST_MATCHES = 500


class Wordless(Refusal):
    """The quote is all punctuation."""


class Quotation(StrEnum):
    VERBATIM = "verbatim"
    DIFFERS = "differs"
    NOT_FOUND = "not-found"


class Attribution(StrEnum):
    CONFIRMED = "confirmed"
    OTHER_SPEAKER = "other-speaker"
    UNLABELLED = "unlabelled"


@dataclass(frozen=True, slots=True)
class Finding:
    quotation: Quotation
    named: str | None = None
    # None when there is no passage, or when it has one known speaker and none was named.
    attribution: Attribution | None = None
    speaker: str | None = None
    at_seconds: float | None = None
    # The text before the quoted words, the words, and the text after.
    context: tuple[str, str, str] = ("", "", "")
    differences: tuple[Difference, ...] = ()
    closeness: float = 0
    # The words are not all one speaker's.
    is_stitched: bool = False
    # The label names nobody, but the person who is named has a different label of their own.
    is_another_voice: bool = False

    @property
    def passage(self) -> str | None:
        return "".join(self.context) or None

    @property
    def passed(self) -> bool:
        attributed = self.named is None or self.attribution is Attribution.CONFIRMED
        return self.quotation is Quotation.VERBATIM and attributed

    @property
    def contradicts(self) -> bool:
        """The transcript speaks against the quote, as opposed to not saying who spoke."""
        wrong_speaker = self.named is not None and self.attribution is Attribution.OTHER_SPEAKER
        return self.quotation is not Quotation.VERBATIM or wrong_speaker or self.is_another_voice

    @property
    def objection(self) -> Objection | None:
        if self.quotation is not Quotation.VERBATIM:
            return Objection(self.quotation)
        return Objection.OTHER_SPEAKER if self.contradicts else None

    @property
    def rank(self) -> tuple[bool, bool, float]:
        return self.passed, not self.contradicts, self.closeness


def check(
    transcript: Transcript,
    text: str,
    named: str | None = None,
    names: Mapping[str, str] | None = None,
    aliases: Collection[str] = (),
) -> Finding:
    """`names` gives the people behind labels such as SPEAKER_1, and `aliases` the other names of
    the person who is named.
    """
    quote = Quote(checked_text("quote", text) or "")
    if not quote.content(0, len(quote)):
        raise Wordless("The quote has no words in it. Give the words that were said.")
    judge = _Judge(transcript, checked_text("speaker", named), names or {}, aliases)

    def best_within(stretches: list[range]) -> Finding | None:
        return judge.best(walk(quote, transcript, locate.starts(quote, transcript, stretches)))

    if finding := best_within(locate.near_rare_words(quote, transcript)):
        return finding
    stretch = locate.fuzzy_stretch(quote, transcript)
    if finding := best_within([stretch]):
        return finding
    if near := locate.resemblance(quote, transcript, stretch):
        return judge.finding(Quotation.DIFFERS, near.tokens, near.differences, near.share * 0.99)
    return Finding(Quotation.NOT_FOUND, judge.named)


@dataclass(frozen=True, slots=True)
class _Judge:
    transcript: Transcript
    named: str | None
    names: Mapping[str, str]
    aliases: Collection[str]

    def best(self, matches: Iterable[Match]) -> Finding | None:
        findings = []
        for match in islice(matches, _MOST_MATCHES):
            findings.append(self._of_match(match))
            if findings[-1].passed:
                break
        return max(findings, key=lambda finding: finding.rank, default=None)

    def _of_match(self, match: Match) -> Finding:
        if (lost := match.lost) is None:
            return self.finding(Quotation.VERBATIM, match.tokens, [], 1)
        cut_away = Difference("", self.transcript.words.written(lost, lost + 1))
        return self.finding(Quotation.DIFFERS, match.tokens, [cut_away], 0.99)

    def finding(
        self,
        quotation: Quotation,
        tokens: list[int],
        differences: list[Difference],
        closeness: float,
    ) -> Finding:
        voices = list(dict.fromkeys(self._name(self.transcript.label_at(at)) for at in tokens))
        theirs = self._their_labels()
        return Finding(
            quotation,
            self.named,
            self._attribution(voices, theirs),
            " and ".join(filter(None, voices)) or None,
            self.transcript.time_at(tokens[0]),
            self.transcript.passage(tokens[0], tokens[-1] + 1),
            tuple(differences),
            closeness,
            len(voices) > 1,
            bool(theirs and set(filter(None, voices)) - theirs),
        )

    def _name(self, label: str | None) -> str | None:
        return self.names.get(label or "", label)

    def _their_labels(self) -> set[str]:
        everyone = {name for label in set(self.transcript.labels) if (name := self._name(label))}
        real = [name for name in everyone if not labels.names_nobody(name)]
        spellings = [self.named, *self.aliases] if self.named else []
        return {label for name in spellings for label in labels.label_of(name, real)}

    def _attribution(self, voices: list[str | None], theirs: set[str]) -> Attribution | None:
        known = {voice for voice in voices if voice and not labels.names_nobody(voice)}
        labelled = set(filter(None, voices))
        if (len(labelled) > 1 and not labelled <= theirs) or (self.named and known - theirs):
            return Attribution.OTHER_SPEAKER
        if len(known) < len(voices):
            return Attribution.UNLABELLED
        return Attribution.CONFIRMED if self.named else None


def is_distinctive(text: str, *, near_miss: bool = False) -> bool:
    """Whether finding these words, or nearly these, says anything about where they are from."""
    quote = Quote(text)
    keys = [quote.keys[at] for at in quote.content(0, len(quote))]
    telling = [
        key for key in keys if key not in english.COMMON and (len(key) > 3 or key.isdecimal())
    ]
    few, many = (6, 12) if near_miss else (4, 9)
    return len(keys) >= many or (len(keys) >= few and len(telling) >= 2)
