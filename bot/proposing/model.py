"""Proposals that a language model chooses and labels. All else comes from the transcript."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import partial
from itertools import chain, islice, zip_longest
from typing import Any

from bot.checks.caveats import Cut
from bot.checks.finding import Quotation, check
from bot.checks.transcript import Transcript
from bot.domain.errors import Refusal
from bot.domain.language_model import LanguageModel
from bot.domain.shares import Share
from bot.domain.statements import Kind
from bot.domain.text import fingerprint
from bot.proposing import model_prompt
from bot.proposing.gist import gist_of, is_english
from bot.proposing.horizons import due_of, horizons_in
from bot.proposing.model_chat import BadAnswer, Chat, NoAnswer
from bot.proposing.model_prompt import Choice, Window
from bot.proposing.proposals import MOST_WORDS, Proposal, Proposals, Request, spoken_for
from bot.proposing.rules import NOT_ENGLISH, one_person
from bot.proposing.sentences import Sentence, joined, sentences_of

# For a whole transcript, with any wait for a turn. Discord takes a reply for 15 minutes.
LONGEST_SECONDS = 600.0
_MOST_WINDOWS, _MOST_BAD_IN_A_ROW = 100, 3
_INVALID = "gave answers that were not valid"
_share = Share(member=1, server=1)

InThread = Callable[[Callable[[], Any]], Awaitable[Any]]


@dataclass(slots=True)
class _Reading:
    transcript: Transcript
    request: Request
    windows: list[Window]
    taken: set[int]
    # Each with its worth.
    chosen: list[tuple[int, Proposal]] = field(default_factory=list)
    # Where the whole answer was valid, the model's choice replaces that of the rules.
    judged: list[Window] = field(default_factory=list)
    trouble: str | None = None


async def choose(
    model: LanguageModel,
    transcript: Transcript,
    request: Request,
    by_rules: Proposals,
    in_thread: InThread = asyncio.to_thread,
) -> Proposals:
    """Whatever the model does, this returns: at worst `by_rules`, with a remark."""

    def prepare() -> _Reading:
        windows = list(model_prompt.windows(sentences_of(transcript)))
        return _Reading(transcript, request, windows, spoken_for(transcript, request))

    reading: _Reading = await in_thread(prepare)
    try:
        async with asyncio.timeout(LONGEST_SECONDS), _share.held(), Chat(model) as chat:
            await _read(chat, reading, in_thread)
    except TimeoutError:
        reading.trouble = "was too slow"
    except NoAnswer as error:
        reading.trouble = str(error)
    if not reading.chosen:
        remark = f"The language model {reading.trouble or 'chose nothing'}, so the rules chose."
        return Proposals(by_rules.best_first, [remark, *by_rules.remarks])
    return _merged(reading, by_rules)


async def _read(chat: Chat, reading: _Reading, in_thread: InThread) -> None:
    kind, bad_in_a_row = reading.request.kind, 0
    for window in reading.windows[:_MOST_WINDOWS]:
        try:
            answer = await chat.ask(
                model_prompt.task(kind), window.text, model_prompt.schema(window, kind)
            )
            await in_thread(partial(_take, reading, window, answer))
            bad_in_a_row = 0
        except BadAnswer:
            reading.trouble = _INVALID
            if (bad_in_a_row := bad_in_a_row + 1) == _MOST_BAD_IN_A_ROW:
                return
    if len(reading.windows) > _MOST_WINDOWS:
        reading.trouble = "was not shown all of so long a transcript"


def _take(reading: _Reading, window: Window, answer: str) -> None:
    choices, made = model_prompt.choices(answer)
    valid = [(one.worth, cut) for one in choices if (cut := _cut(reading, window, one))]
    if made and not valid:
        raise BadAnswer
    # It cannot know what is on file, so choosing that is no fault.
    reading.chosen += [one for one in valid if reading.taken.isdisjoint(one[1].sentences)]
    if len(valid) == made:
        reading.judged.append(window)
    else:
        reading.trouble = _INVALID


def _cut(reading: _Reading, window: Window, choice: Choice) -> Proposal | None:
    transcript, request = reading.transcript, reading.request
    if not choice.first <= choice.last <= len(window.sentences):
        return None
    numbers = window.sentences[choice.first - 1 : choice.last]
    run = sentences_of(transcript)[numbers.start : numbers.stop]
    quote = joined(transcript, run)
    if run[0].turn != run[-1].turn or len(quote.split()) > MOST_WORDS:
        return None
    if request.kind not in (None, choice.kind):
        return None
    try:
        finding = check(transcript, quote, None, request.names)
    except Refusal:
        return None
    # The check finds the first time that the words were said, perhaps by someone else.
    is_theirs = finding.span and transcript.label_at(finding.span[0]) == run[0].label
    is_whole = all(one.kind is Cut.UNPUNCTUATED for one in finding.caveats)
    if finding.quotation is not Quotation.VERBATIM or not (is_theirs and is_whole):
        return None
    return Proposal(
        quote,
        numbers,
        speaker=one_person(finding.speaker),
        at_seconds=run[0].at_seconds,
        kind=choice.kind,
        certainty=choice.certainty,
        debate=choice.debate,
        due=_due(transcript, run, request.said) if choice.kind is Kind.PREDICTION else None,
        headline=choice.headline,
        model_labelled=True,
    )


def _due(transcript: Transcript, run: Sequence[Sentence], said: date | None) -> date | None:
    if not is_english(transcript):
        return None
    gists = (gist_of(transcript, one.tokens) for one in run)
    return due_of([horizon for gist in gists for horizon in horizons_in(gist, said)])


def _merged(reading: _Reading, by_rules: Proposals) -> Proposals:
    by_model = [one for _, one in sorted(reading.chosen, key=lambda pair: -pair[0])]
    settled = {
        *chain.from_iterable(window.sentences for window in reading.judged),
        *chain.from_iterable(one.sentences for one in by_model),
    }
    standing = [one for one in by_rules.best_first if settled.isdisjoint(one.sentences)]
    # In turns, so that a short list still holds some of each.
    both = filter(None, chain.from_iterable(zip_longest(by_model, standing)))
    best = list(islice(_distinct(both), reading.request.count))
    if not reading.trouble:
        return Proposals(best, [one for one in by_rules.remarks if one != NOT_ENGLISH])
    remark = f"The language model {reading.trouble}, so the rules chose in part of the transcript."
    return Proposals(best, [remark, *by_rules.remarks])


def _distinct(proposals: Iterator[Proposal]) -> Iterator[Proposal]:
    used, said = set[int](), set[int]()
    for one in proposals:
        if used.isdisjoint(one.sentences) and fingerprint(one.quote) not in said:
            used.update(one.sentences)
            said.add(fingerprint(one.quote))
            yield one
