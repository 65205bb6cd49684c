"""`wisdom-ledger check`."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from bot.checks.finding import Attribution, Finding, check
from bot.checks.reading import LARGEST_FILE, read_transcript
from bot.checks.transcript import Transcript
from bot.domain.dates import spell_position
from bot.domain.errors import Refusal
from bot.domain.files import decode, parse_json
from bot.terminal import files

_FIELDS = ("quotation", "attribution", "speaker", "at_seconds", "passage", "passed")


def check_command(
    path: Path,
    quote: str | None,
    quotes: Path | None,
    speaker: str | None,
    as_json: bool,
    strict: bool = False,
) -> int:
    """The exit code: 0 if every quote passes and, if `strict`, none has a caveat."""
    transcript = Transcript(read_transcript(files.read(path, LARGEST_FILE)))
    results = (
        _check_lines(transcript, quotes, speaker)
        if quotes
        else [check(transcript, quote or "", speaker)]
    )
    all_passed = True
    for position, result in enumerate(results):
        all_passed &= _passes(result, strict)
        print(
            json.dumps(_as_json(result) | {"passed": _passes(result, strict)})
            if as_json
            else "\n" * bool(position) + _for_a_person(result, strict)
        )
    return 0 if all_passed else 1


def _passes(result: Finding | Refusal, strict: bool) -> bool:
    return isinstance(result, Finding) and result.passed and not (strict and result.caveats)


def _check_lines(
    transcript: Transcript, path: Path, speaker: str | None
) -> Iterator[Finding | Refusal]:
    """One result for each line that is not blank, so that output lines up with input."""
    lines = [
        (n, line)
        for n, line in enumerate(decode(files.read(path, LARGEST_FILE)).split("\n"), 1)
        if line.strip()
    ]
    if not lines:
        raise Refusal(
            f"{path} has no quotes in it. Write one to a line, like "
            f'{{"quote": "…", "speaker": "…"}}.'
        )
    for number, line in lines:
        try:
            record = parse_json(line)
            fields = (
                {name.strip().lower(): value for name, value in record.items()}
                if isinstance(record, dict)
                else {}
            )
            quote, named = fields.get("quote"), fields.get("speaker") or speaker
            if not isinstance(quote, str) or not isinstance(named, str | None):
                raise Refusal('Write each line like {"quote": "…", "speaker": "…"}.')
            yield check(transcript, quote, named)
        except Refusal as refusal:
            yield Refusal(f"Line {number} of {path.name}: {refusal}")


def _as_json(result: Finding | Refusal) -> dict[str, Any]:
    if isinstance(result, Refusal):
        return dict.fromkeys(_FIELDS) | {"caveats": [], "error": str(result)}
    differences = [{"quote": one.quoted, "transcript": one.heard} for one in result.differences]
    lists = {"differences": differences, "caveats": [one._asdict() for one in result.caveats]}
    return {name: getattr(result, name) for name in _FIELDS} | lists


def _shown(words: str) -> str:
    return f"“{words}”" if words else "nothing"


def _for_a_person(result: Finding | Refusal, strict: bool) -> str:
    if isinstance(result, Refusal):
        return str(result)
    lines = ["PASS" if _passes(result, strict) else "NO PASS", f"Quotation:   {result.quotation}"]
    for quoted, heard in result.differences:
        lines.append(f"  the quote has {_shown(quoted)} where the transcript has {_shown(heard)}")
    lines += [f"Caveat:      {caveat}" for caveat in result.caveats]
    if result.attribution:
        unsure = result.attribution is Attribution.UNLABELLED and result.named
        lines.append(
            f"Attribution: {result.attribution}"
            + " (the transcript does not name who said it)" * bool(unsure)
        )
    if result.speaker:
        lines.append(f"Speaker:     {result.speaker}")
    if result.at_seconds is not None:
        lines.append(f"Position:    {spell_position(result.at_seconds)}")
    if result.passage:
        lines.append(f"Passage:     {result.passage}")
    return "\n".join(lines)
