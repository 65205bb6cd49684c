"""A forecasting site's question as its author's prediction: the verdict judges their odds."""

from collections.abc import Mapping

from bot.domain.statements import Verdict


def headline(percent: float | None) -> str | None:
    if percent is None:
        return None
    side = "yes" if percent > 50 else "no" if percent < 50 else "either"
    return f"Expected {side}: gave it {percent:g}%"


def others(odds: Mapping[str, float]) -> str:
    listed = ", ".join(f"{name} {percent:g}%" for name, percent in odds.items())
    return listed and f"Other forecasts: {listed}."


def judged(happened: bool, percent: float | None, evidence: str) -> tuple[Verdict, str]:
    if percent is None or percent == 50:
        return Verdict.VOID, f"{evidence}; its author took neither side."
    return (
        Verdict.HELD_UP if (percent > 50) == happened else Verdict.DID_NOT_HOLD,
        f"{evidence}; its author gave it {percent:g}%.",
    )
