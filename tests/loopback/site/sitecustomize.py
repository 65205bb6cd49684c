"""Points a child process at the loopback Discord, with no change to the product."""

import os
import sys

try:
    from datetime import UTC, datetime, timedelta
    from pathlib import Path

    from bot.delivery import courier
    from bot.domain import clock
    from tests.loopback.redirect import redirect

    hurried = os.environ["LOOPBACK_HURRY"] == "1"
    redirect(setattr, os.environ["LOOPBACK_URL"], hurried=hurried)
    if hurried:
        courier.SWEEP_SECONDS = 0.2
    offset = Path(os.environ["LOOPBACK_CLOCK"])
    clock.utc_now = lambda: datetime.now(UTC) + timedelta(seconds=float(offset.read_text()))
except BaseException as error:
    # Python would carry on, and the bot would call the real Discord.
    print(f"Could not redirect to the loopback Discord: {error!r}", file=sys.stderr)
    os._exit(99)
