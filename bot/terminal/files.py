"""Opening a file named on the command line."""

from pathlib import Path

from bot.domain.errors import Refusal
from bot.domain.files import check_size


def read(path: Path, limit: int) -> bytes:
    try:
        check_size(path.stat().st_size, limit)
        with path.open("rb") as file:
            data = file.read(limit + 1)  # A pipe has no size until it is read.
    except OSError as error:
        raise Refusal(f"Cannot read {path} ({error.strerror}); check the path.") from None
    check_size(len(data), limit)
    return data
