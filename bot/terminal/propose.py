"""`wisdom-ledger propose`."""

import asyncio
import json
import sys
from pathlib import Path

from bot.checks.reading import LARGEST_FILE, read_transcript
from bot.checks.transcript import Transcript
from bot.domain.clock import utc_now
from bot.domain.dates import parse_past_day, spell, spell_position
from bot.domain.errors import Refusal
from bot.domain.language_model import LanguageModel
from bot.domain.statements import CERTAINTY_SCALE, Kind
from bot.proposing import rules
from bot.proposing.proposals import MOST_PROPOSALS, USUAL_COUNT, Proposal, Request
from bot.terminal import files

_FIELDS = ("quote", "speaker", "at_seconds", "kind", "certainty", "debate", "due", "headline")


def propose_command(
    path: Path,
    said: str | None,
    kind: str | None,
    count: int | None,
    as_json: bool,
    model: LanguageModel | None = None,
) -> None:
    request = _request(said, kind, USUAL_COUNT if count is None else count)
    transcript = Transcript(read_transcript(files.read(path, LARGEST_FILE)))
    proposals = rules.propose(transcript, request)
    if model:
        from bot.proposing.model import choose

        print(f"Asking {model.name}. This can take a few minutes.", file=sys.stderr)
        proposals = asyncio.run(choose(model, transcript, request, proposals))
    for number, one in enumerate(proposals.best_first, 1):
        print(_as_json(one) if as_json else _for_a_person(number, one))
    for remark in proposals.remarks:
        print(remark, file=sys.stderr)
    if not (proposals.best_first or proposals.remarks):
        print(f"Found no {kind or 'prediction or claim'} that stands alone.", file=sys.stderr)


def _request(said: str | None, kind: str | None, count: int) -> Request:
    if not 1 <= count <= MOST_PROPOSALS:
        raise Refusal(f"--count is {count}; give a number from 1 to {MOST_PROPOSALS}.")
    day = None if said is None else parse_past_day(said, utc_now().date())
    return Request(day, Kind(kind) if kind else None, count)


def _as_json(proposal: Proposal) -> str:
    names = (*_FIELDS, "model_labelled") if proposal.model_labelled else _FIELDS
    return json.dumps({name: getattr(proposal, name) for name in names}, default=str)


def _for_a_person(number: int, one: Proposal) -> str:
    facts = [
        one.speaker or "Unknown speaker",
        None if one.at_seconds is None else spell_position(one.at_seconds),
        one.kind,
        f"certainty {one.certainty} ({CERTAINTY_SCALE[one.certainty - 1]})"
        if one.certainty
        else None,
        f"due {spell(one.due)}" if one.due else None,
        f"debate potential {one.debate}" if one.debate else None,
        "model-labelled" if one.model_labelled else None,
    ]
    gap = "\n" if number > 1 else ""
    headline = f"{one.headline}\n   " if one.headline else ""
    return f"{gap}{number}. {headline}“{one.quote}”\n   {' · '.join(filter(None, facts))}"
