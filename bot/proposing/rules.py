"""Proposals by plain rules, for English."""

import re

from bot.checks.finding import check
from bot.checks.labels import names_nobody
from bot.checks.transcript import Transcript
from bot.domain.statements import Kind
from bot.proposing.proposals import MOST_WORDS, Proposal, Proposals, Request, spoken_for
from bot.proposing.sentences import sentences_of

_FUTURE = re.compile(r"\b(will|won't|going to)\b")


def propose(transcript: Transcript, request: Request) -> Proposals:
    """Slow on a long transcript: call it in a thread."""
    taken, found = spoken_for(transcript, request), list[Proposal]()
    for n, one in enumerate(sentences_of(transcript)):
        fits = 6 <= len(one.tokens) <= MOST_WORDS and "?" not in one.text
        if fits and n not in taken and _FUTURE.search(one.text) and len(found) < request.count:
            name = check(transcript, one.text, None, request.names).speaker
            speaker = None if names_nobody(name) else name
            found.append(
                Proposal(one.text, range(n, n + 1), speaker, one.at_seconds, Kind.PREDICTION)
            )
    return Proposals(found)
