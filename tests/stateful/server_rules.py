"""What people do to names, sources, files and their own data."""

import csv
from copy import deepcopy
from io import StringIO

from hypothesis import strategies as st

from bot.actions import erasing, naming, sourcing, starter, undoing
from bot.domain.statements import State
from bot.domain.text import digest
from tests.stateful import oracle, snapshots
from tests.stateful import vocabulary as v
from tests.stateful.base import Base, chosen, person, step


def _has(part):
    return lambda self: bool(self.state and self.state.export[part])


class ServerRules(Base):
    def _typed_name(self, pick, whole):
        if isinstance(pick, str):  # From a written sequence.
            return pick
        used = (one.speaker for one in self.state.statements.values() if not one.speaker_member)
        name = chosen(list(dict.fromkeys(filter(None, used))) or v.NAMES, pick)
        return name if whole else name[:2]

    def _transcript(self, pick, whole=True):
        title = chosen(self.state.export["transcripts"], pick)["title"]
        return title if whole else title.split()[-1]

    @step(pick=v.picks, whole=v.mostly, into=v.picks | v.quotable)
    async def merge(self, pick, whole, into):
        into = into if isinstance(into, v.User) else self._typed_name(into, True)
        move = await self.confirmed(naming.join, v.CAS, self._typed_name(pick, whole), person(into))
        await self._assert_moved(move)

    @step(pick=v.picks, whole=v.mostly, name=v.names)
    async def rename_speaker(self, pick, whole, name):
        move = await self.confirmed(naming.rename, v.CAS, self._typed_name(pick, whole), name)
        assert move.new.name == name
        await self._assert_moved(move)

    async def _assert_moved(self, move):
        after = await self.look()
        for number, old in self.state.statements.items():
            if old.speaker_id == move.old.id:
                new = after.statements[number]
                assert (new.speaker, new.speaker_member) == (move.new.name, move.new.member)

    @step(_has("aliases"), pick=v.picks)
    async def unmerge(self, pick):
        alias, _ = chosen(self.state.export["aliases"], pick)
        await self.confirmed(naming.unmerge, v.CAS, alias[0])
        self.model.secret_spellings.discard(alias[0])  # The curator chose it, as it is spelled.
        assert alias not in [pair[0] for pair in (await self.look()).export["aliases"]]

    @step(title=v.titles, file=v.one_of(list(v.TRANSCRIPTS)))
    async def add_source(self, title, file):
        await self.confirmed(sourcing.add, v.CAS, v.TRANSCRIPTS[file], title, None, None, None)
        stored = (await self.look()).export["transcripts"]
        [added] = [one for one in stored if oracle.same(one["title"], title)]
        assert all(words.encode() in v.TRANSCRIPTS[file] for _, _, words in added["segments"])

    @step(_has("transcripts"), pick=v.picks, whole=v.mostly, which=v.picks, name=v.names)
    async def label(self, pick, whole, which, name):
        label = chosen(chosen(self.state.export["transcripts"], pick)["segments"], which)[0]
        title = self._transcript(pick, whole)
        audit = await self.confirmed(sourcing.label, v.CAS, title, label, name)
        names = {one["title"]: one["names"] for one in (await self.look()).export["transcripts"]}
        assert names[audit.entry.source.title][label] == name

    @step(source=v.titles, title=v.titles)
    async def rename_source(self, source, title):
        old, _ = await self.confirmed(sourcing.rename, v.CAS, source, title)
        after = await self.look()
        for number, one in self.state.statements.items():
            assert one.source_id != old.id or after.statements[number].source == title

    @step(_has("transcripts"), pick=v.picks, whole=v.mostly)
    async def remove_source(self, pick, whole):
        entry = await self.confirmed(sourcing.remove, v.CAS, self._transcript(pick, whole))
        left = [one["title"] for one in (await self.look()).export["transcripts"]]
        assert entry.source.title not in left

    @step(claims=st.lists(v.claims, min_size=1, max_size=3), review=st.booleans())
    async def import_csv(self, claims, review):
        file = StringIO()
        rows = [("quote", "speaker", "speaker_member", "source")]
        for quote, speaker, source in claims:
            name, member = person(speaker)
            rows.append((quote, name, member and f"<@{member}>", source))
        csv.writer(file).writerows(rows)
        await self._import(file.getvalue().encode(), review)

    @step()
    async def export(self):
        # Hypothesis pads short runs with the simplest rule, which is this one: keep it free.
        if self.exports[-1][0] != self.state:
            self.exports.append((self.state, deepcopy(self.model)))
        self.after = self.state

    @step(pick=v.picks, review=v.one_of([False, False, True]))
    async def import_earlier_export(self, pick, review):
        then, model = chosen(self.exports, pick)
        report = await self._import(then.file, review)
        self.model.opted_out |= model.opted_out
        self._assert_still_forgotten(then)
        arrived = list(zip(report.new, report.numbers, strict=True))
        for entry, number in arrived:
            self.model.overrides[number] = model.overrides.get(entry.statement.number)
            self.model.unpublished[number] = set(model.unpublished[entry.statement.number])
        numbers = {one.starter_key: one.number for one in then.statements.values()}
        for one in (entry.statement for entry in report.restored):
            self.model.overrides[one.number] = model.overrides.get(numbers[one.starter_key])
        if arrived or report.restored:
            self.note("an export that brings statements back")

    def _assert_still_forgotten(self, then):
        for user in (v.MIA, v.MAX, v.CAS):
            at = self.state.export.get("forgotten", {}).get(digest(user.id))
            since = at != then.export.get("forgotten", {}).get(digest(user.id))
            if at and since and str(user.id) not in str(self.state.export["aliases"]):
                assert str(user.id) not in str(self.after.export["aliases"]), f"{user} is back"

    async def _import(self, data, review):
        report = await snapshots.import_file(self.db, await self.actor(v.ADA), data, review)
        after = await self.look()
        assert after.statements.keys() - self.state.statements.keys() == set(report.numbers)
        for entry, number in zip(report.new, report.numbers, strict=True):
            stored = after.statements[number]
            assert stored.quote == entry.statement.quote
            assert not (review and stored.state is State.LISTED)
        self._assert_nothing_came_out(after)
        self.batches += bool(report.batch)
        if report.held:
            self.note("a row held for review")
        return report

    @step(lambda self: self.batches > 0, number=v.one_of([None, None, 1, 2]))
    async def undo(self, number):
        undone = await self.confirmed(undoing.take_back, v.ADA, number)
        after = await self.look()
        assert len(self.state.statements) - len(after.statements) == undone.deleted
        self._assert_nothing_came_out(after)

    def _assert_nothing_came_out(self, after):
        for number in self.numbers(State.PENDING, State.WITHDRAWN, State.SHELVED):
            one = after.statements.get(number)
            assert not one or one.state is not State.LISTED, f"#{number} was made public"

    @step(pick=v.picks, same=st.booleans())
    async def erase_and_import(self, pick, same):
        """Later steps then work on a server that came from a file, perhaps an earlier one."""
        then = self.state
        if not same:
            later, (then, model) = (self.state, self.model), chosen(self.exports, pick)
            self.exports.append(later)
            self.model = deepcopy(model)
            self.model.secret_spellings = later[1].secret_spellings
            self.model.own_words = later[1].own_words
        await erasing.erase_server(self.db, self.server)
        self.server = await snapshots.fresh_server(
            self.db, self.guild_id, then.file, self.now, welcomed=True
        )
        snapshots.assert_same(then, await self.look(), "the erased server")
        self.state, self.batches, self.leads = self.after, 1, []
        self.cards.clear()

    @step(user=v.quotable)
    async def opt_out(self, user):
        await erasing.opt_out(self.db, await self.actor(user), user.id, [user.name])
        self.model.opted_out.add(user)

    @step(lambda self: bool(self.model.opted_out), pick=v.picks)
    async def opt_in(self, pick):
        user = chosen(sorted(self.model.opted_out), pick)
        await erasing.opt_in(self.db, await self.actor(user), user.id)
        self.model.opted_out.remove(user)

    @step(user=v.quotable)
    async def forget(self, user):
        await erasing.forget_member(self.db, (await self.actor(user)).server, user.id, self.now)
        after = await self.look()
        rest = repr([part for name, part in after.export.items() if "opted_out" not in name])
        assert str(user.id) not in rest, "forget left their id"

    @step()
    async def switch_starter(self):
        enabled = bool(self.state.export.get("starter_off"))
        await starter.switch(self.db, await self.actor(v.ADA), enabled)
        assert (await self.look()).export.get("starter_off", False) is not enabled
