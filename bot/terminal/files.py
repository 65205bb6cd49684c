"""Opening a file named on the command line."""

from collections.abc import Callable
from pathlib import Path

from bot.domain.errors import Refusal
from bot.domain.files import check_size


def read(path: Path, limit: int, exempt: Callable[[bytes], bool] = lambda opening: False) -> bytes:
    """`exempt` can lift the limit, on seeing how the file opens."""
    try:
        with path.open("rb") as file:
            if exempt(opening := file.read(4096)):
                return opening + file.read()
            check_size(path.stat().st_size, limit)
            data = opening + file.read(limit)  # A pipe has no size until it is read.
    except OSError as error:
        raise Refusal(f"Cannot read {path} ({error.strerror}); check the path.") from None
    check_size(len(data), limit)
    return data
