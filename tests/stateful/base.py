"""One server, the people in it, and the checks that follow each of their steps."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import timedelta
from itertools import count

from hypothesis.stateful import RuleBasedStateMachine, precondition, rule

from bot.actions import visiting
from bot.domain.errors import Question, Refusal
from bot.domain.servers import Actor
from tests.stateful import oracle, snapshots
from tests.stateful.vocabulary import MIA, ONLOOKER, User
from tests.support.world import START


@dataclass
class Bench:
    """Shared by all runs, each in a server of its own: a new engine would recompile every query."""

    run: object
    db: object
    # A round trip costs as much as five steps. One also ends each run.
    changes_per_round_trip: int = 50
    guild_ids: count = field(default_factory=lambda: count(1))
    reached: Counter = field(default_factory=Counter)


def step(when=None, **strategies):
    """A rule from a coroutine. At most its last action may change the ledger."""

    def decorate(action):
        def play(self, **drawn):
            self.bench.run(self.play(action, **drawn))

        play.__name__ = play.__qualname__ = action.__name__
        made = rule(**strategies)(play)
        return precondition(when)(made) if when else made

    return decorate


def having(*states):
    return lambda self: bool(self.numbers(*states))


def person(speaker):
    return (speaker.name, speaker.id) if isinstance(speaker, User) else (speaker, None)


def chosen(options, pick):
    return options[-1 - pick % len(options)]


class Base(RuleBasedStateMachine):
    def __init__(self, bench):
        super().__init__()
        self.bench, self.db = bench, bench.db
        self.guild_id, self.now = next(bench.guild_ids), START
        self.model = oracle.Model()
        self.cards, self.leads, self.exports = [], [], []
        self.server = self.acting = self.state = self.after = None
        self.batches, self.untravelled, self.sound = 0, 0, True

    async def actor(self, user):
        self.acting = user
        self.server = await visiting.arrive(self.db, self.guild_id, user.id, user.name, self.now)
        return Actor(self.server, user.id, user.rank, self.now)

    def numbers(self, *states):
        every = self.state.statements.values() if self.state else ()
        return [one.number for one in every if one.state in states]

    def note(self, path):
        self.bench.reached[path] += 1

    async def look(self):
        """The server once the step's action is done, for the step to check its reply against."""
        self.after = await snapshots.snapshot(self.db, self.server)
        return self.after

    async def confirmed(self, action, user, *arguments):
        actor = await self.actor(user)
        try:
            return await action(self.db, actor, *arguments)
        except Question as question:
            self.note("a question")
            asked = await snapshots.snapshot(self.db, self.server)
            assert asked == self.state, "it acted before it asked"
            return await action(self.db, actor, *arguments, agreed=str(question))

    async def play(self, action, **drawn):
        self.now += timedelta(minutes=7)
        self.after, self.sound = None, False
        try:
            await action(self, **drawn)
        except Refusal:
            self.note(f"{action.__name__}, refused")
            assert await self.look() == self.state, "it refused, but changed something"
        else:
            self.note(action.__name__)
        before, self.state = self.state, self.after or await self.look()
        if self.state != before:
            await self._hold(before, self.state)
        self.sound = True

    async def _hold(self, before, after):
        self.model.observe(after)
        oracle.assert_bases_match(after)
        oracle.assert_overrides_were_pressed(after, self.model)
        oracle.assert_opt_outs_hold(before, after, self.model, self.acting)
        changed = [n for n, one in after.statements.items() if one != before.statements.get(n)]
        viewer = Actor(self.server, ONLOOKER.id, ONLOOKER.rank, self.now)
        await oracle.assert_nothing_hidden_shows(self.db, viewer, after, changed, self.model)
        if any(after.statements[number].speaker_member == MIA.id for number in changed):
            await oracle.assert_privacy_export_hides(self.db, self.server, MIA, after, self.model)
        if any(after.statements[number].doubt for number in changed):
            self.note("a doubt")
        self.untravelled += 1
        if self.untravelled >= self.bench.changes_per_round_trip:
            await self._round_trip()

    async def _round_trip(self):
        self.untravelled = 0
        self.note("a round trip")
        guild_id = next(self.bench.guild_ids)
        await snapshots.assert_round_trip(self.db, guild_id, self.state, self.now)

    def teardown(self):
        if self.sound and self.untravelled:
            self.bench.run(self._round_trip())
