"""Sorting a file's entries into new, repeated and skipped. Nothing here writes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from bot.actions import gate, guards
from bot.actions.examining import Ruling
from bot.domain.errors import Refusal
from bot.domain.forgetting import Wishes
from bot.domain.servers import Server
from bot.domain.statements import LARGEST_NUMBER, State, Statement
from bot.domain.text import fingerprint
from bot.formats.entries import Belongings, Entry, Skip
from bot.formats.reading import Reading
from bot.store import batches, servers, speakers, statements
from bot.store.batches import Batch, Origin, Sameness
from bot.store.database import Connection
from bot.store.speakers import Identity, Speaker

_OUT = (State.LISTED, State.SHELVED)


@dataclass(slots=True)
class Report:
    """Every entry of the file is in exactly one of `new`, `restored`, `repeats` and `skips`."""

    format: str
    remarks: list[str]
    skips: list[Skip]
    new: list[Entry] = field(default_factory=list)
    # The number that each new entry gets.
    numbers: list[int] = field(default_factory=list)
    repeats: list[str] = field(default_factory=list)
    private_left_out: int = 0
    batch: Batch | None = None
    # Starter statements that were worked on, under the numbers that they have on this server.
    restored: list[Entry] = field(default_factory=list)
    # Repeats of starter statements, which differ in nothing but when they were added.
    redated: list[Statement] = field(default_factory=list)
    # The entries that go to review whatever the admin chooses, and why.
    held: list[Skip] = field(default_factory=list)
    # What the file has besides statements, less what the server has already.
    belongings: Belongings = field(default_factory=Belongings)
    # If the file has the starter under other numbers: each one's number there, by its number here.
    starter_numbers: dict[int, int | None] = field(default_factory=dict)

    @property
    def renumbered(self) -> list[tuple[int, int]]:
        pairs = zip((entry.statement.number for entry in self.new), self.numbers, strict=True)
        return [(wanted, given) for wanted, given in pairs if wanted not in (0, given)]

    @property
    def brings_anything(self) -> bool:
        changes = self.new or self.restored or self.starter_numbers
        return bool(changes) or self.belongings != Belongings()


@dataclass(frozen=True, slots=True)
class OnFile:
    sameness: set[Sameness] = field(default_factory=set)
    speakers: dict[Identity, Speaker] = field(default_factory=dict)
    wishes: Wishes = field(default_factory=Wishes)
    next_number: int = 1
    starter_off: bool = False
    # These two matter only to our own export.
    origins: set[Origin] = field(default_factory=set)
    # By starter key: the statement if the file's may take its place, and None if it was worked on.
    starter: dict[int, Statement | None] = field(default_factory=dict)
    starter_numbers: dict[int, int | None] = field(default_factory=dict)


async def on_file(conn: Connection, server: Server, reading: Reading) -> OnFile:
    server = await servers.reload(conn, server)
    ours = any(entry.complete for entry in reading.entries)
    brought = {entry.statement.starter_key for entry in reading.entries if entry.complete}
    starter: dict[int, Statement | None] = {}
    if ours:
        unused = await batches.untouched_starter(conn, server)
        if len(unused) == server.next_number - 1 and (moves := _starter_numbers(unused, reading)):
            return OnFile(
                speakers=await speakers.known(conn, server),
                wishes=await guards.wishes(conn, server),
                starter_off=server.starter is False,
                starter={
                    one.starter_key: replace(one, number=number)
                    for one in unused
                    if one.starter_key and (number := moves[one.number])
                },
                starter_numbers=moves,
            )
        untouched = {one.number for one in unused}
        starter = {
            one.starter_key: one if one.number in untouched else None
            for one in await statements.from_starter(conn, server)
            if one.starter_key and one.starter_key in brought
        }
    giving_way = [one.number for one in starter.values() if one]
    return OnFile(
        await batches.stored_sameness(conn, server, giving_way),
        await speakers.known(conn, server),
        await guards.wishes(conn, server),
        server.next_number,
        server.starter is False,
        await batches.stored_origins(conn, server) if ours else set(),
        starter,
    )


def _starter_numbers(here: Sequence[Statement], reading: Reading) -> dict[int, int | None]:
    """A server that has only its starter takes the file's numbering, and loses what was forgotten.

    Empty if there is nothing to change.
    """
    there = {one.statement.starter_key: one.statement for one in reading.entries if one.complete}
    kept = {one.number: there[one.starter_key].number for one in here if one.starter_key in there}
    moved = any(old != new for old, new in kept.items())
    lost = len(kept) < len(here) and reading.belongings.forgotten
    if not kept or not (moved or lost) or len(set(kept.values()) - {0}) < len(kept):
        return {}
    return {one.number: kept.get(one.number) for one in here}


def sort(
    reading: Reading, rulings: Mapping[int, Ruling], stored: OnFile, private_too: bool
) -> Report:
    """`rulings` has what transcripts say of some entries, by their position."""
    report = Report(reading.format, list(reading.remarks), list(reading.skips))
    seen: set[tuple[Sameness, Any]] = set()
    starter, own_work = dict(stored.starter), 0
    for position, given in enumerate(reading.entries):
        ruling = rulings.get(position)
        entry = replace(given, statement=ruling.statement) if ruling else given
        entry = _as_the_server_has_it(entry, stored)
        one, sameness = entry.statement, _sameness(entry.statement, stored)
        # Our own export may hold repeats on purpose: after a merge, or one withdrawn and one not.
        in_file = (sameness, one.number)
        is_starter = entry.complete and one.starter_key in starter
        standing = starter.get(one.starter_key or 0) if is_starter else None
        if standing and standing.state is not State.LISTED and one.state in _OUT:
            # An earlier import or its undoing hid it, and only a curator lists it again.
            doubt = one.doubt if standing.state in _OUT else None
            one = replace(one, state=standing.state, doubt=doubt)
            entry = replace(entry, statement=one)
        if entry.private and not private_too:
            report.private_left_out += 1
            report.skips.append(
                Skip(entry.row, "It is a private question, left out unless asked for.")
            )
        elif standing and _is_same_but_for_times(standing, entry):
            report.repeats.append(entry.row)
            if one.created_at and one.listed_at and one.created_at != standing.created_at:
                report.redated.append(replace(one, number=standing.number))
        elif (
            in_file in seen
            or sameness in stored.sameness
            or (ruling and _sameness(given.statement, stored) in stored.sameness)
            or (
                not standing and entry.complete and (is_starter or _origin(entry) in stored.origins)
            )
        ):
            report.repeats.append(entry.row)
            own_work += is_starter and bool(entry.history) and _origin(entry) not in stored.origins
        elif refusal := _refusal(entry, stored):
            report.skips.append(Skip(entry.row, refusal))
        else:
            seen.add(in_file)
            if standing:
                report.restored.append(
                    replace(entry, statement=replace(one, number=standing.number))
                )
            else:
                report.new.append(entry)
            if entry.complete and one.starter_key:
                starter[one.starter_key] = None
            if ruling and ruling.concerns:
                report.held.append(Skip(entry.row, ruling.concerns[0]))
    if own_work:
        report.remarks.append(
            f"Starter statements that were worked on here too, and stay as they are: {own_work:,}."
        )
    report.skips.sort(key=lambda skip: skip.position)
    report.starter_numbers = moves = stored.starter_numbers
    if moves:
        gone = list(moves.values()).count(None)
        report.remarks.append(
            "Starter statements take the numbers that they have in the file."
            + (f" Those that it lacks are deleted: {gone:,}." if gone else "")
        )
    wanted = [entry.statement.number for entry in report.new]
    report.numbers = _numbers(wanted, stored.next_number, set(filter(None, moves.values())))
    return report


def _as_the_server_has_it(entry: Entry, stored: OnFile) -> Entry:
    one = entry.statement
    if stored.starter_off and one.starter_key and one.state is State.LISTED:
        entry = replace(entry, statement=replace(one, state=State.SHELVED))
    if stored.wishes.forgotten and not _refusal(entry, stored):
        one, history, odds = stored.wishes.scrubbed(entry.statement, entry.history, entry.forecasts)
        kept = [one for one in entry.reactions if not stored.wishes.forgot(one.member, one.at)]
        entry = replace(entry, statement=one, history=history, forecasts=odds, reactions=kept)
    return entry


def _speaker_of(one: Statement, stored: OnFile) -> tuple[Identity | None, Speaker | None]:
    who = speakers.identity(one.speaker, one.speaker_member) if one.speaker else None
    return who, stored.speakers.get(who) if who else None


def _sameness(one: Statement, stored: OnFile) -> Sameness:
    who, known = _speaker_of(one, stored)
    return fingerprint(one.quote), known.id if known else who and f"new {who}", one.due


def _origin(entry: Entry) -> Origin:
    one = entry.statement
    earlier = (change.before["quote"] for change in entry.history if change.before.get("quote"))
    return one.number, one.created_at, fingerprint(str(next(earlier, one.quote)))


def _refusal(entry: Entry, stored: OnFile) -> str | None:
    if not (stored.wishes.opted_out or stored.wishes.forgotten):
        return None
    _, known = _speaker_of(entry.statement, stored)
    if known:  # A spelling may lead to a member.
        named = replace(entry.statement, speaker=known.name, speaker_member=known.member)
        entry = replace(entry, statement=named)
    try:
        gate.refuse_row(entry, stored.wishes)
    except Refusal as refusal:
        return str(refusal)
    return None


def _is_same_but_for_times(standing: Statement, entry: Entry) -> bool:
    one = entry.statement
    state = one.state if one.state is State.SHELVED else standing.state
    mine = replace(
        standing, number=one.number, created_at=one.created_at, listed_at=one.listed_at, state=state
    )
    return mine == one and not (entry.history or entry.forecasts or entry.reactions)


def _numbers(wanted: Sequence[int], next_number: int, taken: set[int]) -> list[int]:
    """A number is kept if this server never gave it out; the rest follow the highest."""
    free = {number for number in wanted if number >= next_number} - taken
    following = max(free | taken, default=next_number - 1)
    numbers = []
    for number in wanted:
        if number in free:
            free.remove(number)
        else:
            number = following = following + 1
        numbers.append(number)
    if following > LARGEST_NUMBER:
        raise Refusal("This server has run out of statement numbers. Export it into a new one.")
    return numbers
