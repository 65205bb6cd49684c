"""Where a host's language model is."""

from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class LanguageModel:
    # The whole address of its chat completions. Its query may hold a secret too.
    url: str = field(repr=False)
    name: str
    key: str = field(default="", repr=False)
