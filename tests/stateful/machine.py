"""The rules together, on a server that is already in use."""

from copy import deepcopy

from bot.actions import curate, gate, sourcing
from bot.domain.statements import Kind, State
from tests.stateful import vocabulary as v
from tests.stateful.member_rules import MemberRules
from tests.stateful.server_rules import ServerRules
from tests.stateful.statement_rules import StatementRules, typed_in


class Ledger(StatementRules, ServerRules, MemberRules):
    def __init__(self, bench):
        super().__init__(bench)
        bench.run(self._furnish())

    async def _furnish(self):
        """So that a short run need not spend its steps on getting something to work on."""
        member, curator = await self.actor(v.MAX), await self.actor(v.CAS)
        for title, file in ((v.STANDUP, "talk"), (v.REVIEW, "other")):
            await sourcing.add(self.db, curator, v.TRANSCRIPTS[file], title, None, None, None)
        for actor, claim, kind in (
            (curator, (v.PIER, "Bo Lind", v.STANDUP), Kind.PREDICTION),
            (curator, (v.BUDGET, v.MIA, v.STANDUP), None),
            (member, (v.UNHEARD, "dEE fOX", "pIER nOTES"), None),
            (member, (v.ALTERED, "aNA rUIZ", v.STANDUP), Kind.ASSERTION),
        ):
            last = await gate.add(self.db, actor, typed_in(claim, kind), None)
        await curate.withdraw(self.db, curator, last.statement.number, State.PENDING)
        self.state = await self.look()
        self.model.observe(self.state)
        self.exports.append((self.state, deepcopy(self.model)))
