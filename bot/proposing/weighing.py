"""What kind of statement a sentence makes, and how well it would stand on a card."""

from typing import NamedTuple

from bot.domain.statements import Kind
from bot.proposing import cues, subjects
from bot.proposing.horizons import Horizon, agree

# Below this, a curator would reject most.
WORTH_PROPOSING = 3.0
MOST_CLARITY = 2.5
_EASY_LENGTH = 30


class Claim(NamedTuple):
    kind: Kind
    strength: float


def claim_in(gist: str, horizons: list[Horizon], amid_forecasts: bool = False) -> Claim | None:
    """`amid_forecasts` says that the talk just before was of what is to come."""
    return _prediction(gist, horizons, amid_forecasts) or _stance(gist)


def _prediction(gist: str, horizons: list[Horizon], amid_forecasts: bool) -> Claim | None:
    foretells, thinks = bool(cues.FORETELLS.search(gist)), bool(cues.THINKS.search(gist))
    future = bool(cues.FUTURE.search(cues.DESCRIBED_FUTURE.sub("", gist)))
    ventures = (thinks or bool(cues.MIGHT.search(gist))) and not cues.PAST.search(gist)
    changes = bool(cues.CHANGE.search(gist))
    dated = any(
        one.is_heading
        or (one.is_bare and (amid_forecasts or changes))
        or future
        or foretells
        or (ventures and not one.is_now)
        for one in horizons
    )
    # "I think the mill might close" is a guess about the future only where that is the topic.
    future |= amid_forecasts and thinks and ventures and bool(cues.MIGHT.search(gist))
    if not (future or ((foretells or dated) and not subjects.announces(gist))):
        return None
    strength = 2 + 0.75 * changes + min(3 * foretells + 3.25 * dated + thinks, 4)
    strength += 1.25 * (amid_forecasts and not dated)
    strength -= 0.35 * min(len(cues.PERSONAL.findall(subjects.core_of(gist))), 4)
    strength -= 2 * (not agree(horizons))
    # On its own, "will" mostly explains how a thing works.
    strength -= 1.5 * (not (foretells or dated or thinks or changes or amid_forecasts))
    if not foretells:
        strength -= 2 * bool(cues.ABOUT_PREDICTING.search(gist)) * (1 if dated else 2)
        strength -= 2 * bool(cues.OWN_PLAN.search(gist)) * (0.5 if dated else 1)
        # "If you press it, it will open" tells how a thing works.
        strength -= 1.5 * bool(cues.INSTRUCTS.search(gist)) * (not dated)
    return Claim(Kind.PREDICTION, strength)


def _stance(gist: str) -> Claim | None:
    core = subjects.core_of(gist)
    supposes = bool(cues.SUPPOSES.search(core))
    if not (supposes or cues.STATES.search(core)) or cues.ABOUT_PREDICTING.search(gist):
        return None
    thinks, urges = bool(cues.THINKS.search(gist)), bool(cues.URGES.search(core))
    judges, compares = bool(cues.JUDGES.search(core)), bool(cues.COMPARES.search(core))
    denies, general = bool(cues.DENIES.search(gist)), bool(cues.GENERALISES.search(core))
    signs = thinks + 1.25 * urges + judges + 1.5 * compares + denies + 0.5 * general
    if signs < 1:
        return None
    strength = 0.5 + min(signs, 3.25) - 0.7 * min(len(cues.PERSONAL.findall(core)), 3)
    # "I think there's a few" takes no stand, however it is introduced.
    strength -= 0.5 * (signs == thinks) + 0.5 * core.startswith(("we ", "there ", "if "))
    if supposes:
        return Claim(Kind.WHAT_IF, strength)
    return Claim(Kind.OPINION if thinks or urges or judges else Kind.ASSERTION, strength)


def clarity(gist: str, words: int) -> float:
    """Up to `MOST_CLARITY` for naming its subject, less what makes it hard to read alone."""
    core = subjects.core_of(gist)
    named, kept = len(subjects.topics(gist)), gist.count(" ") + 1
    return (
        (-6, -1.5, 0, 0.5, 0.75, 1)[min(named, 5)]
        + subjects.subject_clarity(gist)
        # A speaker who says "I think" again has usually started the sentence again.
        - 0.6 * min(len(cues.THINKS.findall(core)), 2)
        - 0.25 * min(len(cues.ADDRESSES.findall(core)), 3)
        - 0.4 * min(subjects.pointers(core), 4)
        - 0.5 * min(len(cues.HALTING.findall(gist)), 3)
        - 0.6 * min(len(cues.PAST.findall(core)), 3)
        - 0.04 * max(words - _EASY_LENGTH, 0)
        - 0.08 * max(words - kept, 0)
    )
