"""Votes, reminders and guesses, and what members do without a curator."""

from bot.actions import configure, curate, gate, guessing, reacting
from bot.domain.statements import State
from tests.stateful import vocabulary as v
from tests.stateful.base import Base, chosen, having, step


class MemberRules(Base):
    @step(
        having(State.LISTED),
        user=v.quotable,
        pick=v.picks,
        what=v.one_of(["vote", "remind", "guess"]),
    )
    async def react(self, user, pick, what):
        actor, number = await self.actor(user), chosen(self.numbers(State.LISTED), pick)
        if what == "guess":
            game = await guessing.begin(self.db, actor)
            assert self.state.statements[game.statement.number].state is State.LISTED
            answer = await guessing.guess(self.db, actor, game.id, pick % len(game.names))
            number, stands = answer.statement.number, answer.counted
        elif what == "vote":
            stands, _ = await reacting.vote(self.db, actor, number, bool(pick % 2))
        else:
            stands, _ = await reacting.remind(self.db, actor, number)
        [record] = [one for one in (await self.look()).export["statements"] if one["id"] == number]
        theirs = [
            one["kind"] for one in record.get("reactions", ()) if one["member"] == str(user.id)
        ]
        assert any(kind.startswith(what) for kind in theirs) == stands

    @step(
        having(State.LISTED, State.PENDING),
        pick=v.picks,
        review=v.mostly,
        quote=v.one_of([None, v.ALTERED, v.PIER]),
    )
    async def change_own(self, pick, review, quote):
        await configure.set_members(self.db, await self.actor(v.ADA), review, None)
        old = self.state.statements[chosen(self.numbers(State.LISTED, State.PENDING), pick)]
        actor = await self.actor(v.MAX)
        if quote:
            new = (await gate.change(self.db, actor, old.number, {"quote": quote})).statement
            assert not (review and new.state is State.LISTED and new.quote != old.quote)
        else:
            await curate.withdraw(self.db, actor, old.number)
        assert old.submitted_by == v.MAX.id
