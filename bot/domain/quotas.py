"""How much a server or a member can pile up. A quota refuses additions, and deletes nothing."""

from dataclasses import dataclass

from bot.domain.errors import Refusal


@dataclass(frozen=True)
class Quota:
    most: int
    rule: str
    way_out: str

    def check(self, wanted: int) -> None:
        """`wanted` is the total that there would be."""
        if wanted > self.most:
            raise Refusal(f"{self.rule.format(f'{self.most:,}')} {self.way_out}")


_SHORTER = "Remove some with /source remove; their statements stay."
_EXPIRE = "Finish or cancel some. Each expires after seven days."

STATEMENTS = Quota(
    1_000_000, "A server holds {} statements.", "Take back an import with /data undo to make room."
)
IMPORTS = Quota(
    10_000, "A server can import {} times.", "Export, erase and import it to start over."
)
TRANSCRIPTS = Quota(2_000, "A server holds {} transcripts.", _SHORTER)
TRANSCRIPT_WORDS = Quota(30_000_000, "A server holds {} words of transcripts.", _SHORTER)
SPELLINGS = Quota(
    10_000, "A server holds {} merged or former names.", "Free some with /curate unmerge."
)
HISTORY = Quota(1_000, "A statement can be changed {} times.", "Withdraw it, and add it afresh.")
FORECASTS = Quota(100, "You can forecast one prediction {} times.", "Your last forecast stands.")
DRAFTS = Quota(500, "You can have {} unfinished cards.", _EXPIRE)
DRAFT_MEGABYTES = Quota(500, "A server holds {} MB of unconfirmed files.", _EXPIRE)
FILTERS = Quota(
    20_000, "A server holds {} long searches for their buttons.", "Use fewer words or filters."
)


PODCASTS = Quota(25, "A server follows {} podcasts.", "Drop one with /podcast unfollow.")
EPISODES = Quota(
    20_000, "I keep track of {} episodes of a podcast.", "Unfollow it, and follow it again."
)


ROUNDS = Quota(
    100_000, "A server holds {} rounds of /guess.", "The ones already posted still work."
)
