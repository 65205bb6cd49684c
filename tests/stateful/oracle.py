"""What must hold after each step, judged from what people did and not from the gate's records."""

import json
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache

from bot.actions import exporting
from bot.checks.finding import Attribution, Quotation, check
from bot.checks.transcript import Transcript
from bot.domain.errors import NoSuchStatement
from bot.domain.filters import Filter, Place
from bot.domain.statements import Basis, State
from bot.domain.transcripts import Segment
from bot.queries import pages, sources, speakers, statements
from tests.stateful.vocabulary import ODD_NAMES, ODD_TITLES

_TEXTS = ("quote", "speaker", "source", "note")


@dataclass
class Model:
    # By number: the objection that was on the card when a curator pressed its button.
    overrides: dict = field(default_factory=dict)
    opted_out: set = field(default_factory=set)
    # (member id, words) that members put under their own name.
    own_words: set = field(default_factory=set)
    secret_spellings: set = field(default_factory=lambda: {*ODD_NAMES, *ODD_TITLES})
    # By number: the texts that it had only while it had never been listed.
    unpublished: dict = field(default_factory=lambda: defaultdict(set))

    def publish(self, statement):
        self.secret_spellings -= {statement.speaker, statement.source}

    def observe(self, state):
        for number, one in state.statements.items():
            texts = {getattr(one, name) for name in _TEXTS} - {None}
            if one.listed_at:
                self.unpublished[number] -= texts
            else:
                self.unpublished[number] |= texts


def same(one, other):
    return (one or "").lower() == (other or "").lower()


def is_same_claim(old, new):
    people = old.speaker_member == new.speaker_member and same(old.speaker, new.speaker)
    return people and old.quote == new.quote and same(old.source, new.source)


def spellings(state, name, member=None):
    """A speaker's names, with those that were merged or renamed into them."""

    def is_them(person):
        return person[1] == str(member) if member else not person[1] and same(person[0], name)

    targets = [pair[1] for pair in state.export["aliases"] if any(map(is_them, pair))]
    pairs = [pair for pair in state.export["aliases"] if pair[1] in targets]
    return tuple({name: None} | {person[0]: None for pair in pairs for person in pair})


@cache
def _check(transcript, quote, speaker, aliases):
    segments, names = json.loads(transcript)
    return check(Transcript([Segment(*one) for one in segments]), quote, speaker, names, aliases)


def findings(state):
    for one in state.statements.values():
        for source in state.export["transcripts"]:
            if same(source["title"], one.source):
                transcript = json.dumps([source["segments"], source["names"]])
                aliases = spellings(state, one.speaker, one.speaker_member) if one.speaker else ()
                yield one, _check(transcript, one.quote, one.speaker, aliases)


def assert_bases_match(state):
    for one, finding in findings(state):
        words = finding.quotation is Quotation.VERBATIM
        voice = words and finding.attribution is Attribution.CONFIRMED
        assert words or one.quotation_basis is not Basis.TRANSCRIPT, f"stale basis: {one}"
        assert voice or one.attribution_basis is not Basis.TRANSCRIPT, f"stale basis: {one}"


def assert_overrides_were_pressed(state, model):
    for one, finding in findings(state):
        if one.state is State.LISTED and finding.contradicts and not one.doubt:
            pressed = model.overrides.get(one.number)
            assert pressed is finding.objection, f"no override for {finding.objection}: {one}"


def _words_of(state, user):
    theirs = [
        one
        for one in state.statements.values()
        if one.speaker_member == user.id
        or (not one.speaker_member and same((one.speaker or "").removeprefix("@"), user.name))
    ]
    stored = {(one.number, one.quote, "stored") for one in theirs}
    return stored | {(one.number, one.quote, "listed") for one in theirs if one.state == "listed"}


def assert_opt_outs_hold(before, after, model, acting):
    assert set(after.export["opted_out"]) == {str(user.id) for user in model.opted_out}
    for user in model.opted_out:
        if user != acting and str(user.id) in before.export["opted_out"]:
            for new in _words_of(after, user) - _words_of(before, user):
                assert (user.id, new[1]) in model.own_words, f"new words under {user}: {new}"


async def assert_nothing_hidden_shows(db, viewer, state, changed, model):
    """`changed` has the numbers that are worth opening one by one."""
    listed = {number for number, one in state.statements.items() if one.state is State.LISTED}
    shown = await statements.suggestions(db, viewer, "", State.LISTED, ())
    for hidden in (State.PENDING, State.WITHDRAWN):
        shown += await statements.suggestions(db, viewer, "", hidden, ())
    for place in (Place.LEDGER, Place.WALL):
        shown += (await pages.page(db, viewer, Filter(place))).page.statements
    assert await statements.next_for_review(db, viewer, 0) == (None, 0)
    histories = []
    for number in changed:
        with suppress(NoSuchStatement):
            detail = await statements.detail(db, viewer, number)
            shown.append(detail.statement)
            histories.append(detail.history)
            _assert_published([change.before for change in detail.history], number, model)
    assert {one.number for one in shown} <= listed, "a hidden statement shows"

    people = await speakers.matching(db, viewer, "") + await speakers.suggestions(db, viewer, "")
    cited = await sources.suggestions(db, viewer, "", transcribed=False)
    once_listed = [one for one in state.statements.values() if one.listed_at]
    titles = [one.source for one in once_listed]
    titles += [one["title"] for one in state.export["transcripts"]]
    assert {one.name for one in people} <= {one.speaker for one in once_listed}, "hidden speaker"
    assert {one.title for one in cited} <= set(titles), "hidden source"
    _assert_no_secret(repr([shown, histories, people, cited]), model)


async def assert_privacy_export_hides(db, server, user, state, model):
    data = json.loads(await exporting.export_member(db, server, user.id))
    for record in data.pop("submitted"):
        assert state.statements[record["id"]].submitted_by == user.id
    for record in data.pop("said"):
        one = state.statements[record["id"]]
        if one.submitted_by != user.id:
            assert one.listed_at and one.state is not State.PENDING, f"{user} is given {one}"
            history = [change["before"] for change in record.get("history", ())]
            _assert_published(history, one.number, model)
            _assert_no_secret(repr(record), model)
    _assert_no_secret(repr(data), model)


def _assert_published(befores, number, model):
    earlier = {before.get(name) for before in befores for name in _TEXTS}
    leaked = earlier & model.unpublished[number]
    assert not leaked, f"the history of #{number} shows {leaked}, which was never listed"


def _assert_no_secret(text, model):
    leaked = [spelling for spelling in model.secret_spellings if spelling in text]
    assert not leaked, f"a hidden spelling shows: {leaked}"
