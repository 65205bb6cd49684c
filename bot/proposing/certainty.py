"""How sure a speaker sounds, on the scale of `CERTAINTY_SCALE`."""

from bot.proposing.cues import FORETELLS, THINKS
from bot.proposing.gist import any_of

_UNSURE = any_of(
    r"i (?:do not (?:really )?know|am not (?:so |really |at all )?(?:sure|certain|confident))",
    r"(?:could|might|may) (?:well )?be wrong|who knows|(?:wild|just a) guess|long shot|no idea",
)
_HEDGED = any_of(
    r"maybe|perhaps|possibly|probably|might|could|(?:un)?likely|seems?|arguably|hopefully|hunch",
    r"(?<!\bin )(?<!\bby )(?<!\bof )(?<!next )may(?! \d)|(?:i|my) (?:would |'d )?(?:guess|suspect)",
    r"i hope|(?:good|decent|fair) chance|almost certainly|(?:pretty|fairly) (?:sure|confident)",
)
_ABSOLUTE = any_of(
    r"(?<!not )(?:definitely|certainly|absolutely|undoubtedly|inevitabl[ey]|guaranteed?|always)",
    r"never|for sure|(?:no|without a|without) (?:doubt|question)|no chance|mark my words",
    r"i am (?:100 percent sure|certain)",
)


def certainty_of(gist: str) -> int:
    """The weakest wording decides: "I think it will never work" is an opinion."""
    if _UNSURE.search(gist):
        return 1
    if _HEDGED.search(gist):
        return 2
    is_absolute = _ABSOLUTE.search(gist)
    framed = any(cue.search(_ABSOLUTE.sub("", gist)) for cue in (THINKS, FORETELLS))
    return 3 if framed else 5 if is_absolute else 4
