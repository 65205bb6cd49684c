"""What people do to one statement. Each rule makes the calls that its cog makes."""

from dataclasses import dataclass, field, replace
from datetime import timedelta

from hypothesis import strategies as st

from bot.actions import curate, drafting, gate, submit
from bot.actions.drafting import Mode
from bot.actions.examining import Ruling
from bot.domain.statements import VERDICTS, Basis, Kind, State, Statement
from bot.queries import statements
from tests.stateful import oracle
from tests.stateful import vocabulary as v
from tests.stateful.base import Base, chosen, having, person, step

LISTED, PENDING, WITHDRAWN = State.LISTED, State.PENDING, State.WITHDRAWN
_PLAIN = ("quote", "kind", "note")


@dataclass
class Card:
    user: v.User
    draft: drafting.Draft
    # What its owner has typed and chosen, and seen the card take.
    typed: dict = field(default_factory=dict)


def typed_in(claim, kind=None):
    quote, speaker, source = claim
    name, member = person(speaker)
    due = v.DUE if kind is Kind.PREDICTION else None
    return Statement(
        quote=quote, speaker=name, speaker_member=member, source=source, kind=kind, due=due
    )


def _has_cards(self):
    return bool(self.cards)


class StatementRules(Base):
    @step(user=v.curators, claim=v.claims, kind=v.kinds, press=v.mostly)
    async def curator_adds(self, user, claim, kind, press):
        await self._add(user, typed_in(claim, kind), press)

    @step(user=v.members, claim=v.members_claims, kind=v.kinds)
    async def member_adds(self, user, claim, kind):
        await self._add(user, typed_in(claim, kind), False)

    async def _add(self, user, wanted, press):
        actor = await self.actor(user)
        try:
            ruling = await gate.add(self.db, actor, wanted, None)
        except gate.NeedsOverride:
            await self._open(user, Mode.OVERRIDE, wanted, press=press)
            return
        stored = await self._saved(user, ruling, {"quote": wanted.quote, "kind": wanted.kind})
        assert stored.state is (LISTED if actor.is_curator else PENDING)
        if ruling.lead and ruling.lead.is_worth_citing:
            self.leads.append((user, stored.number, ruling.lead.source.id))

    @step(user=v.anyone, author=v.quotable, quote=v.quotes, kind=v.kinds, press=v.mostly)
    async def save_quote(self, user, author, quote, kind, press):
        message = replace(
            typed_in((quote, author, None)),
            on_wall=True,
            quotation_basis=Basis.MESSAGE,
            attribution_basis=Basis.MESSAGE,
        )
        await self._open(user, Mode.CAPTURE, message, {"kind": kind}, press=press)

    @step(user=v.quotable, quote=v.quotes)
    async def predict(self, user, quote):
        actor = await self.actor(user)
        stored = await submit.predict(self.db, actor, user.name, quote, v.DUE, 70)
        await self._saved(user, Ruling(stored), {"quote": quote, "due": v.DUE, "state": LISTED})

    def predictions(self):
        return [n for n in self.numbers(LISTED) if self.state.statements[n].due]

    @step(predictions, user=v.anyone, pick=v.picks, percent=v.one_of([20, 80]))
    async def forecast(self, user, pick, percent):
        actor = await self.actor(user)
        stored = await submit.forecast(self.db, actor, chosen(self.predictions(), pick), percent)
        odds = await statements.odds_on(self.db, actor, stored)
        assert (user.id, percent, self.now) in [(one.member, one.percent, one.at) for one in odds]

    @step(having(PENDING), user=v.curators, pick=v.picks, press=v.mostly)
    async def approve(self, user, pick, press):
        await self._list(user, chosen(self.numbers(PENDING), pick), Mode.REVIEW, press)

    @step(having(WITHDRAWN), user=v.curators, pick=v.picks, press=v.mostly)
    async def restore(self, user, pick, press):
        await self._list(user, chosen(self.numbers(WITHDRAWN), pick), Mode.RESTORE, press)

    async def _list(self, user, number, mode, press):
        old = self.state.statements[number]
        try:
            ruling = await gate.change(
                self.db, await self.actor(user), number, {}, listing=old.state
            )
        except gate.NeedsOverride:
            await self._open(user, mode, old, press=press)
            return
        self.model.publish(old)
        await self._saved(user, ruling, {"quote": old.quote, "state": LISTED})

    @step(
        user=v.curators,
        pick=v.picks,
        edits=st.none() | v.edits,
        button=v.one_of(["save", "skip", "reject", "save", None]),
    )
    async def review(self, user, pick, edits, button):
        following, _ = await statements.next_for_review(self.db, await self.actor(user), pick)
        if following:
            card = await self._open(user, Mode.REVIEW, following, edits)
            await self._press(card, button)

    @step(having(LISTED), user=v.curators, pick=v.picks, edits=v.edits, press=v.mostly)
    async def edit(self, user, pick, edits, press):
        number = chosen(self.numbers(LISTED, PENDING, WITHDRAWN), pick)
        await self._open(user, Mode.EDIT, self.state.statements[number], edits, press=press)

    @step(having(LISTED), user=v.curators, pick=v.picks, source=v.titles)
    async def edit_source(self, user, pick, source):
        one = self.state.statements[chosen(self.numbers(LISTED), pick)]
        await self._open(user, Mode.EDIT, one, {"source": source}, press=True)

    @step(having(LISTED), pick=v.picks, first=v.edits, second=v.edits)
    async def edit_on_two_cards(self, pick, first, second):
        one = self.state.statements[chosen(self.numbers(LISTED, PENDING), pick)]
        mode = Mode.REVIEW if one.state is PENDING else Mode.EDIT
        await self._open(v.ADA, mode, one, second)
        await self._open(v.CAS, Mode.EDIT, one, first, press=True)

    @step(_has_cards, pick=v.picks, edits=st.none() | v.edits, cite=st.booleans())
    async def finish_open_card(self, pick, edits, cite):
        card = chosen(self.cards, pick)
        self.cards.remove(card)
        actor = await self.actor(card.user)
        card.draft = draft = await drafting.load(self.db, actor, card.draft.token)
        if cite and draft.lead:
            card.draft = await drafting.amend(self.db, actor, draft, **draft.lead.edits)
        elif edits and draft.mode is not Mode.CAPTURE:
            await self._fill(card, edits)
        await self._press(card, "save")

    @step(lambda self: bool(self.leads), pick=v.picks, press=v.mostly)
    async def cite(self, pick, press):
        user, number, source_id = chosen(self.leads, pick)
        actor = await self.actor(user)
        old, edits = await curate.citation(self.db, actor, number, source_id)
        try:
            ruling = await gate.change(self.db, actor, number, edits)
        except gate.NeedsOverride:
            draft = await drafting.begin(self.db, actor, Mode.EDIT, old, edits=edits)
            await self._press(Card(user, draft), "save" if press else None)
        else:
            await self._saved(user, ruling, {"source": edits["source"]})

    @step(having(LISTED), user=v.curators, pick=v.picks)
    async def withdraw(self, user, pick):
        number = chosen(self.numbers(LISTED), pick)
        stored = await curate.withdraw(self.db, await self.actor(user), number)
        await self._saved(user, Ruling(stored), {"state": WITHDRAWN})

    def checkable(self):
        return [n for n in self.numbers(LISTED) if self.state.statements[n].kind in VERDICTS]

    @step(checkable, user=v.curators, pick=v.picks, which=v.picks)
    async def resolve(self, user, pick, which):
        one = self.state.statements[chosen(self.checkable(), pick)]
        verdict = chosen(VERDICTS[one.kind], which)
        actor = await self.actor(user)
        stored, _ = await curate.resolve(self.db, actor, one.number, verdict, "Seen", None)
        await self._saved(user, Ruling(stored), {"verdict": verdict, "evidence": "Seen"})

    def resolved(self):
        return [n for n in self.numbers(LISTED) if self.state.statements[n].verdict]

    @step(resolved, user=v.curators, pick=v.picks)
    async def reopen(self, user, pick):
        stored = await curate.reopen(self.db, await self.actor(user), chosen(self.resolved(), pick))
        await self._saved(user, Ruling(stored), {"verdict": None})

    @step(days=v.one_of([-40, -1, 1, 60]))
    async def move_clock(self, days):
        self.now += timedelta(days=days)

    async def _open(self, user, mode, statement, edits=None, *, press=False):
        card = Card(user, await drafting.begin(self.db, await self.actor(user), mode, statement))
        self.cards.append(card)
        if edits:
            await self._fill(card, edits)
        await self._press(card, "save" if press else None)
        return card

    async def _fill(self, card, edits):
        actor = await self.actor(card.user)
        for name, value in edits.items():
            values = {name: value}
            if name == "speaker":
                values = dict(zip(("speaker", "speaker_member"), person(value), strict=True))
            card.draft = await drafting.amend(self.db, actor, card.draft, **values)
            card.typed.pop(name, None)
            if name in _PLAIN and value != getattr(card.draft.original, name):
                card.typed[name] = value

    async def _press(self, card, button):
        if card in self.cards:
            self.cards.remove(card)
        if not button:
            self.cards.append(card)
            return
        actor = await self.actor(card.user)
        card.draft = draft = await drafting.load(self.db, actor, card.draft.token)
        old = self.state.statements.get(draft.original.number)
        if button == "reject":
            await curate.withdraw(self.db, actor, old.number, draft.original.state)
            assert (await self.look()).statements[old.number].state is WITHDRAWN
        elif button == "skip":
            if await drafting.skip(self.db, actor, draft):
                stored = (await self.look()).statements[old.number]
                await self._saved(card.user, Ruling(stored), card.typed | {"state": PENDING})
        else:
            await self._save(card, actor, old)
        self.note(f"{button} on a card to {draft.mode}")

    async def _save(self, card, actor, old):
        draft = card.draft
        try:
            ruling = await drafting.save(self.db, actor, draft, None)
        except gate.NeedsOverride:
            self.note("an outdated card")
            assert await self.look() == self.state, "it was not saved, but changed something"
            card.draft = await drafting.refresh(self.db, actor, draft)
            self.cards.append(card)
            return
        # What the card left alone stays as another curator may have set it.
        wanted = {name: getattr(old or draft.original, name) for name in _PLAIN} | card.typed
        stored = await self._saved(card.user, ruling, wanted)
        for name in draft.edits.keys() & {"speaker", "source"}:
            self._assert_named(stored, name, draft.statement)
        if draft.listing:
            assert stored.state is LISTED
            self.model.publish(draft.statement)
        shown = Ruling(draft.statement, draft.finding, draft.lead)
        if shown.reason in draft.concerns:
            self.note("an override")
            self.model.overrides[stored.number] = shown.objection

    def _assert_named(self, stored, name, shown):
        """A name on an old card may since have been merged, or completed from a transcript."""
        wanted, got = getattr(shown, name), getattr(stored, name)
        names = [got]
        if name == "speaker" and got:
            names = oracle.spellings(self.after, got, stored.speaker_member)
        assert any((wanted or "").lower() in (one or "").lower() for one in names), f"lost {name}"
        if wanted != getattr(self.state.statements.get(stored.number, shown), name):
            old = getattr(self.state.statements[stored.number], name)
            assert got != old or not oracle.same(wanted, old), f"lost the spelling {wanted}"

    async def _saved(self, user, ruling, wanted):
        stored = (await self.look()).statements[ruling.statement.number]
        assert stored == ruling.statement, "the reply shows what was not saved"
        assert {name: getattr(stored, name) for name in wanted} == wanted, "it was not saved"
        old = self.state.statements.get(stored.number)
        if old and not oracle.is_same_claim(old, stored):
            self.model.overrides.pop(stored.number, None)
        is_theirs = stored.speaker_member == user.id or oracle.same(
            (stored.speaker or "").removeprefix("@"), user.name
        )
        if is_theirs:
            self.model.own_words.add((user.id, stored.quote))
        return stored
