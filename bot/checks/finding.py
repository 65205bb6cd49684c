"""Quote and transcript in, finding out."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from itertools import islice

from bot.checks import english, labels, locate
from bot.checks.align import Match, Quote, walk
from bot.checks.caveats import Caveat, Comparison, compare
from bot.checks.locate import Difference
from bot.checks.passages import Piece, surroundings
from bot.checks.transcript import Transcript
from bot.domain.errors import Refusal
from bot.domain.statements import Objection, checked_text
from bot.domain.text import one_line

# A stock phrase can occur thousands of times; this many are enough to find its speaker.
_MOST_MATCHES = 500
# What a caveat takes off a finding's closeness: less than any difference does.
_A_CAVEAT = 0.001
# Beyond this many labels, short forms are not compared with every other.
_LARGEST_CAST = 60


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
    # What a verbatim quote leaves out or adds that is not known to be harmless.
    caveats: list[Caveat] = field(default_factory=list)
    surroundings: tuple[Piece, ...] = ()
    # The passage's first and last token.
    span: tuple[int, int] | None = None
    machine_transcribed: bool = False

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
        if self.contradicts:
            return Objection.OTHER_SPEAKER
        return Objection.CAVEAT if self.caveats else None

    @property
    def rank(self) -> tuple[bool, bool, float]:
        return (
            self.passed,
            not self.contradicts,
            self.closeness - _A_CAVEAT * min(len(self.caveats), 9),
        )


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
    text = checked_text("quote", text) or ""
    # Dots that the transcript has itself leave nothing out.
    dotted = ("…" in text or "..." in text) and one_line(text) in transcript.words.text
    quote = Quote(text, dots_are_gaps=not dotted)
    if not quote.content(0, len(quote)):
        raise Wordless("The quote has no words in it. Give the words that were said.")
    judge = _Judge(transcript, checked_text("speaker", named), names or {}, aliases)

    def best_within(stretches: list[range]) -> Finding | None:
        return judge.best(
            quote, walk(quote, transcript, locate.starts(quote, transcript, stretches))
        )

    if finding := best_within(locate.near_rare_words(quote, transcript)):
        return finding
    stretch = locate.fuzzy_stretch(quote, transcript)
    if finding := best_within([stretch]):
        return finding
    if near := locate.resemblance(quote, transcript, stretch):
        differing = judge.finding(
            Quotation.DIFFERS, near.tokens, near.differences, near.share * 0.99
        )
        return judge.in_context(differing, near.tokens, Comparison())
    return Finding(Quotation.NOT_FOUND, judge.named)


@dataclass(frozen=True)
class _Judge:
    transcript: Transcript
    named: str | None
    names: Mapping[str, str]
    aliases: Collection[str]

    def best(self, quote: Quote, matches: Iterable[Match]) -> Finding | None:
        judged = []
        for match in islice(matches, _MOST_MATCHES):
            finding, found = self._of_match(quote, match)
            judged.append((finding, match.tokens, found))
            if finding.passed and not finding.caveats:
                break
        return self.in_context(*max(judged, key=lambda one: one[0].rank)) if judged else None

    def _of_match(self, quote: Quote, match: Match) -> tuple[Finding, Comparison]:
        if (lost := match.lost) is not None:
            cut_away = Difference("", self.transcript.words.written(lost, lost + 1))
            return self.finding(Quotation.DIFFERS, match.tokens, [cut_away], 0.99), Comparison(
                dropped={lost}
            )
        found = compare(quote, self.transcript, match)
        if found.swaps:
            return self.finding(Quotation.DIFFERS, match.tokens, found.swaps, 0.99), found
        verbatim = self.finding(Quotation.VERBATIM, match.tokens, [], 1)
        return replace(verbatim, caveats=found.caveats), found

    def in_context(self, finding: Finding, tokens: list[int], found: Comparison) -> Finding:
        quoted = sorted({*tokens, *found.fillers})
        return replace(
            finding,
            span=(quoted[0], quoted[-1]),
            context=self.transcript.passage(tokens[0], tokens[-1] + 1),
            surroundings=surroundings(self.transcript, quoted, found.dropped, self._shown.get),
        )

    def finding(
        self,
        quotation: Quotation,
        tokens: list[int],
        differences: list[Difference],
        closeness: float,
    ) -> Finding:
        heard = dict.fromkeys(self.transcript.label_at(at) for at in tokens)
        voices = list(dict.fromkeys(self._shown[label] for label in heard))
        others = {self._voices[label] for label in heard} - self._theirs - {None}
        # "LIND" among two Linds may be the one who is named, or not.
        unsure = {one for one in others if one and self._may_be_theirs(one)}
        return Finding(
            quotation,
            self.named,
            self._attribution(voices, others - unsure, bool(unsure)),
            " and ".join(filter(None, voices)) or None,
            self.transcript.time_at(tokens[0]),
            differences=tuple(differences),
            closeness=closeness,
            is_stitched=len(voices) > 1,
            is_another_voice=bool(self._theirs and others - unsure),
        )

    def _attribution(
        self, voices: list[str | None], others: set[str | None], unsure: bool
    ) -> Attribution | None:
        stitched = others and len(list(filter(None, voices))) > 1
        if stitched or (self.named and not all(map(labels.names_nobody, others))):
            return Attribution.OTHER_SPEAKER
        if unsure or any(map(labels.names_nobody, voices)):
            return Attribution.UNLABELLED
        return Attribution.CONFIRMED if self.named else None

    def _may_be_theirs(self, voice: str) -> bool:
        partnered = any(frozenset((voice, one)) in self._partners for one in self._theirs)
        return not partnered and labels.is_fuller(self.named or "", voice)

    @cached_property
    def _voices(self) -> dict[str | None, str | None]:
        """Each label, or the name that a curator gave it."""
        return {label: self.names.get(label or "", label) for label in set(self.transcript.labels)}

    @cached_property
    def _people(self) -> set[str]:
        return {one for one in self._voices.values() if one and not labels.names_nobody(one)}

    @cached_property
    def _partners(self) -> set[frozenset[str]]:
        named = (
            frozenset(self._voices[one] or "" for one in pair) for pair in self.transcript.partners
        )
        return {pair for pair in named if len(pair) == 2}

    @cached_property
    def _shown(self) -> dict[str | None, str | None]:
        people = self._people if len(self._people) <= _LARGEST_CAST else ()
        return {
            label: labels.fullest_form(voice, people, self._partners)
            if voice in people and voice
            else voice
            for label, voice in self._voices.items()
        }

    @cached_property
    def _theirs(self) -> set[str]:
        spellings = [self.named, *self.aliases] if self.named else []
        return {
            label
            for name in spellings
            for label in labels.label_of(name, self._people, self._partners)
        }


def is_distinctive(text: str, *, near_miss: bool = False) -> bool:
    """Whether finding these words, or nearly these, says anything about where they are from."""
    quote = Quote(text)
    keys = [quote.keys[at] for at in quote.content(0, len(quote))]
    telling = [
        key for key in keys if key not in english.COMMON and (len(key) > 3 or key.isdecimal())
    ]
    few, many = (6, 12) if near_miss else (4, 9)
    return len(keys) >= many or (len(keys) >= few and len(telling) >= 2)
