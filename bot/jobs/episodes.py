"""From a claimed episode to proposals in review. Each step can be repeated after a crash."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta
from functools import partial
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from bot import speech
from bot.actions import episodes, sourcing, suggesting
from bot.actions.episodes import LEASE, Claim, Superseded
from bot.actions.workers import in_worker
from bot.checks.reading import LARGEST_FILE, read_transcript
from bot.domain.errors import Question, Refusal
from bot.domain.files import MEGABYTE
from bot.domain.podcasts import Item, Stage
from bot.domain.servers import Actor
from bot.formats.podcast_feed import shown_link
from bot.jobs.fetching import Fetcher
from bot.settings import Settings
from bot.store.database import Database, is_outage

log = logging.getLogger(__name__)

LARGEST_AUDIO, _AUDIO_SECONDS = 1024 * MEGABYTE, 1800


@dataclass(frozen=True, slots=True)
class Work:
    db: Database
    settings: Settings
    fetcher: Fetcher
    # The server, at the present moment.
    actor: Callable[[], Actor]

    async def on_next(self, stage: Stage) -> bool:
        """False if no episode is due."""
        if not (claim := await episodes.claim(self.db, self.actor(), stage)):
            return False
        task = asyncio.create_task(self._handle(claim))
        try:
            while (await asyncio.wait([task], timeout=LEASE.total_seconds() / 3))[1]:
                await episodes.hold(self.db, self.actor(), claim.episode)
            await task
        except Superseded:
            pass
        except asyncio.CancelledError:
            with suppress(Exception):  # So that the next start need not wait for the lease.
                await episodes.hold(self.db, self.actor(), claim.episode, timedelta(0))
            raise
        except Refusal as refusal:
            await episodes.fail(
                self.db,
                self.actor(),
                claim.episode,
                str(refusal),
                for_good=isinstance(refusal, speech.BadAudio),
            )
        except Exception as error:
            if is_outage(error):
                raise
            log.exception("Episode %s failed", claim.episode.id)
            problem = "Something went wrong on my side, and it has been logged."
            await episodes.fail(self.db, self.actor(), claim.episode, problem)
        finally:
            task.cancel()
            await asyncio.gather(task, return_exceptions=True)
        return True

    async def _handle(self, claim: Claim) -> None:
        item, db = claim.episode.item, self.db
        replaces = bool(claim.transcript and claim.transcript.machine_made and item.transcripts)
        if replaces or not claim.transcript:
            data = await (self._fetched(item) if item.transcripts else self._transcribed(item))
            source = await episodes.hold(db, self.actor(), claim.episode)
            known = (source.title, None, None, None)
            add = partial(
                sourcing.add,
                db,
                self.actor(),
                data,
                *known,
                people=item.people,
                recording=shown_link(item.audio),
            )
            try:
                await add()
            except Question as question:
                if replaces:  # Otherwise a curator has just added one, which stays.
                    await add(agreed=str(question))
        actor = self.actor()
        if await suggesting.has_proposals(db, claim.source.id):  # From an earlier transcript.
            await episodes.pass_over(db, actor, claim.episode)
            return
        await suggesting.suggest(
            db,
            actor,
            claim.source.id,
            model=self.settings.language_model,
            also=lambda conn, done: episodes.finish(
                conn, actor, claim, len(done.statements), done.remarks
            ),
        )

    async def _fetched(self, item: Item) -> bytes:
        """The first transcript that names its speakers or, failing that, the first that reads."""
        readable, problems = [], []
        for url in item.transcripts:
            body = BytesIO()
            try:
                await self.fetcher.fetch(url, body, LARGEST_FILE)
                segments = await in_worker(partial(read_transcript, body.getvalue()))
            except Refusal as refusal:
                problems.append(refusal)
                continue
            if any(segment.label for segment in segments):
                return body.getvalue()
            readable.append(body.getvalue())
        if not readable:
            raise Refusal(f"I could not get its transcript. {problems[0]}")
        return readable[0]

    async def _transcribed(self, item: Item) -> bytes:
        with TemporaryDirectory(prefix="wisdom-ledger-audio-") as folder:
            audio = Path(folder) / "episode"
            try:
                with audio.open("wb") as file:
                    await self.fetcher.fetch(
                        item.audio or "", file, LARGEST_AUDIO, seconds=_AUDIO_SECONDS
                    )
            except Refusal as refusal:
                raise Refusal(f"I could not get its audio. {refusal}") from None
            return await speech.transcribe(audio, self.settings.speech_model, hints=item.people)
