"""Proposals by plain rules, for English."""

import re

from bot.checks.caveats import Cut
from bot.checks.finding import Finding, check
from bot.checks.labels import names_nobody
from bot.checks.transcript import Transcript
from bot.proposing.certainty import certainty_of
from bot.proposing.gist import is_english
from bot.proposing.horizons import due_of
from bot.proposing.passages import Passage, Passages
from bot.proposing.proposals import Proposal, Proposals, Request, spoken_for

NOT_ENGLISH = "The rules that find statements are for English, and this does not read as English."
UNDATED = (
    "It is not known when this was said, so a horizon such as “next year” gives no due date. "
    "Give the transcript's date to have those counted."
)
SEVERAL_PEOPLE = re.compile(
    r"\s(and|&|\+)\s|^[^(]*/|^(all|both|everyone|several|multiple.*|crosstalk|audience)$", re.I
)
# Two passages that share this much of their subject words make the same point.
_SAME_POINT = 0.75


def propose(transcript: Transcript, request: Request) -> Proposals:
    """Slow on a long transcript: call it in a thread."""
    if not is_english(transcript):
        return Proposals([], [NOT_ENGLISH])
    passages = Passages(transcript, request.said, spoken_for(transcript, request)).best_first()
    chosen, found = list[Passage](), list[Proposal]()
    for passage in passages:
        if len(found) >= request.count:
            break
        if request.kind not in (None, passage.kind) or any(_repeats(passage, c) for c in chosen):
            continue
        finding = check(transcript, passage.quote, None, request.names)
        if finding.passed and all(one.kind is Cut.UNPUNCTUATED for one in finding.caveats):
            chosen.append(passage)
            found.append(_proposal(passage, finding))
    undated = any(horizon.due is None for one in chosen for horizon in one.horizons)
    return Proposals(found, [UNDATED] if undated else [])


def _repeats(one: Passage, other: Passage) -> bool:
    if not set(one.sentences).isdisjoint(other.sentences):
        return True
    if one.gist in other.gist or other.gist in one.gist:
        return True
    return len(one.topics & other.topics) >= _SAME_POINT * len(one.topics | other.topics)


def one_person(name: str | None) -> str | None:
    """The name, unless it stands for nobody or for several people."""
    return None if names_nobody(name) or SEVERAL_PEOPLE.search(name or "") else name


def _proposal(passage: Passage, finding: Finding) -> Proposal:
    return Proposal(
        passage.quote,
        passage.sentences,
        one_person(finding.speaker),
        finding.at_seconds,
        passage.kind,
        certainty_of(passage.gist),
        due=due_of(passage.horizons),
    )
