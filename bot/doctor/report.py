"""One line for each check: a pass, or a cause and its cure."""

import asyncio
from collections.abc import Awaitable, Callable

from bot.domain.errors import Refusal
from bot.domain.text import counted
from bot.failures import explained

SECONDS_A_CHECK = 150


class Report:
    def __init__(self) -> None:
        self._failures = 0

    async def check(
        self, name: str, work: Callable[[], Awaitable[str]], needs: str | None = None
    ) -> bool:
        """`work` returns what it proved, or raises `Refusal`. `needs` names its permission."""
        cure = f"Give the bot {needs} in that channel." if needs else "Invite the bot again."
        try:
            async with asyncio.timeout(SECONDS_A_CHECK):
                with explained("it", forbidden=cure):
                    proved = await work()
        except TimeoutError:
            self.fail(name, f"No answer came in {SECONDS_A_CHECK} seconds. Check the network.")
            return False
        except Refusal as refusal:
            self.fail(name, str(refusal))
            return False
        self.succeed(name, proved)
        return True

    def succeed(self, name: str, words: str) -> None:
        print(f"pass  {name:<12} {words}", flush=True)

    def fail(self, name: str, words: str) -> None:
        self._failures += 1
        print(f"FAIL  {name:<12} {words}", flush=True)

    def close(self) -> int:
        if self._failures:
            print(f"{counted(self._failures, 'check')} failed. Mend that, and run this again.")
            return 1
        print("All checks passed.")
        return 0
