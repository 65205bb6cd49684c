"""One module for each kind of post. Any module here is found, and must have a `KIND`."""

import pkgutil
from collections.abc import Iterable
from importlib import import_module

from bot.delivery.letters import Kind
from bot.domain.posts import PostKind


def by_name(declared: Iterable[Kind]) -> dict[PostKind, Kind]:
    found = {kind.name: kind for kind in declared}
    if missing := set(PostKind) - found.keys():
        raise RuntimeError(f"No module in {__name__} declares the post: {', '.join(missing)}")
    return found


KINDS = by_name(
    import_module(f"{__name__}.{module.name}").KIND for module in pkgutil.iter_modules(__path__)
)
