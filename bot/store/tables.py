"""The schema. Every table works on both SQLite and PostgreSQL."""

from datetime import UTC, date, datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Date,
    DateTime,
    Dialect,
    Double,
    Enum,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    SmallInteger,
    Table,
    Text,
    Time,
    TypeDecorator,
    UniqueConstraint,
    false,
    text,
    true,
)

from bot.domain.servers import Server
from bot.domain.statements import FIELDS


class UtcDateTime(TypeDecorator[datetime]):
    """Stored as naive UTC, because SQLite drops an offset without converting."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


def key_of(server: Server, number: int) -> int:
    """A statement's key. One server's keys form a range, which is what scopes a search."""
    return server.id << 32 | number


def number_of(key: int) -> int:
    return key & 0xFFFFFFFF


def _choice(values: type[StrEnum]) -> Enum:
    return Enum(values, native_enum=False, length=16, values_callable=lambda e: list(map(str, e)))


def _server_id(**options: Any) -> Column[int]:
    return Column(
        "server_id", ForeignKey("servers.id", ondelete="CASCADE"), nullable=False, **options
    )


def _statement_key(**options: Any) -> Column[int]:
    return Column(
        "statement_key", ForeignKey("statements.key", ondelete="CASCADE"), nullable=False, **options
    )


def _flag(name: str) -> Column[bool]:
    return Column(name, Boolean, nullable=False, server_default=false())


def _plain_fields(*apart: str) -> list[Column[Any]]:
    """A column for each field of a statement, by its declared type."""
    types: dict[type, Any] = {str: Text, int: Integer, bool: Boolean, date: Date}
    types[datetime] = UtcDateTime
    return [
        Column(
            name,
            BigInteger if one.about.member else types.get(one.type) or _choice(one.type),
            nullable=one.optional,
        )
        for name, one in FIELDS.items()
        if name not in apart
    ]


# On SQLite only INTEGER makes a primary key the rowid.
_RowId = BigInteger().with_variant(Integer, "sqlite")

metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
    }
)

# The digest of the commands last registered with each Discord application.
registrations = Table(
    "registrations",
    metadata,
    Column("application_id", BigInteger, primary_key=True, autoincrement=False),
    Column("digest", Text, nullable=False),
    # Shard processes take turns at the gateway.
    Column("next_login_at", UtcDateTime),
)

servers = Table(
    "servers",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("guild_id", BigInteger, nullable=False, unique=True),
    Column("timezone", Text, nullable=False, default="UTC"),
    Column("next_number", Integer, nullable=False, default=1),
    Column("starter", Boolean),
    Column("curator_role_id", BigInteger),
    Column("removed_at", UtcDateTime),
    Column("busy_until", Double),
    Column("application_id", BigInteger),
    Column("member_review", Boolean, nullable=False, server_default=true()),
    Column("member_hourly", Integer),
    sqlite_autoincrement=True,
)

# What to do if a change that is being made in slices is cut short.
unfinished = Table(
    "unfinished", metadata, _server_id(primary_key=True), Column("work", JSON, nullable=False)
)

speakers = Table(
    "speakers",
    metadata,
    Column("id", Integer, primary_key=True),
    _server_id(),
    Column("name", Text, nullable=False),
    Column("name_key", Text, nullable=False),
    Column("member_id", BigInteger),
    # A merged spelling stays, so that posted buttons and later submissions follow the merge.
    Column("merged_into", ForeignKey("speakers.id", ondelete="CASCADE"), index=True),
    # The speaker it was merged with, if that one has since been merged onwards.
    Column("merged_via", Integer),
    # The import that brought the merge.
    Column("batch_id", Integer),
    # A curator has marked it for the web. For a member, `consents` decides instead.
    _flag("on_web"),
    UniqueConstraint("server_id", "member_id"),
    Index(None, "server_id", "name_key"),
    sqlite_autoincrement=True,
)

# What cards call a member who added, forecast or curated something.
member_names = Table(
    "member_names",
    metadata,
    _server_id(primary_key=True),
    Column("member_id", BigInteger, primary_key=True),
    Column("name", Text, nullable=False),
)

sources = Table(
    "sources",
    metadata,
    Column("id", Integer, primary_key=True),
    _server_id(),
    Column("title", Text, nullable=False),
    Column("title_key", Text, nullable=False),
    Column("link", Text),
    Column("published", Date),
    _flag("on_web"),
    UniqueConstraint("server_id", "title_key"),
    sqlite_autoincrement=True,
)

transcripts = Table(
    "transcripts",
    metadata,
    Column("source_id", ForeignKey("sources.id", ondelete="CASCADE"), primary_key=True),
    Column("digest", Text, nullable=False),
    Column("names", JSON, nullable=False),
    Column("labels", JSON, nullable=False),
    Column("seconds", Integer),
    Column("word_count", Integer, nullable=False),
    _flag("machine_made"),
    Column("people", JSON, nullable=False, server_default="[]"),
    Column("recording", Text),
    Column("segments", LargeBinary, nullable=False),
    # Which runs of words it has, so that a search can pass it over. Made when first needed.
    Column("sketch", LargeBinary),
    # False from a change to its words or names until its statements have been checked again.
    _flag("checked"),
    # The import that brought it, until a curator works on it.
    Column("batch_id", Integer),
)

batches = Table(
    "batches",
    metadata,
    Column("id", Integer, primary_key=True),
    _server_id(),
    Column("number", Integer, nullable=False),
    Column("name", Text, nullable=False),
    Column("member_id", BigInteger),
    Column("created_at", UtcDateTime, nullable=False),
    Column("undone", Boolean, nullable=False, default=False),
    # The numbers of the starter statements to which it gave a history.
    Column("restored", JSON),
    # The first number that was still free after it.
    Column("next_number", Integer),
    UniqueConstraint("server_id", "number"),
    sqlite_autoincrement=True,
)

_LEDGER = ("server_id", "state", "in_ledger")
_DOUBTED = text("doubt IS NOT NULL")
_STATUS = ("kind", "verdict", "due")

statements = Table(
    "statements",
    metadata,
    Column("key", _RowId, primary_key=True, autoincrement=False),
    _server_id(),
    *_plain_fields(
        *("number", "certainty", "debate", "created_at", "speaker", "speaker_member"),
        *("speaker_id", "source", "source_id", "source_link", "source_date"),
    ),
    # 0 is unrated. Unlike NULL, it sorts the same way on both databases.
    Column("certainty", SmallInteger, nullable=False),
    Column("debate", SmallInteger, nullable=False),
    Column("created_at", UtcDateTime, nullable=False),
    Column("speaker_id", ForeignKey("speakers.id")),
    Column("source_id", ForeignKey("sources.id")),
    # Until it is first listed a statement keeps its own spellings, and lends them to no other.
    Column("typed_speaker", Text),
    Column("typed_source", Text),
    Column("batch_id", ForeignKey("batches.id"), index=True),
    # Someone has worked on it since it was imported, so an undo keeps it.
    _flag("touched"),
    Column("fingerprint", BigInteger, nullable=False),
    # What search matches. The migrations build each database's own index over it.
    Column("words", Text, nullable=False),
    # Each sort has an index that also covers the filters, so a page never reads unshown rows.
    Index("ix_ledger_by_number", *_LEDGER, "key", "certainty", "debate", *_STATUS),
    Index("ix_ledger_by_certainty", *_LEDGER, "certainty", "key", "debate", *_STATUS),
    Index("ix_ledger_by_debate", *_LEDGER, "debate", "key", "certainty", *_STATUS),
    Index("ix_ledger_by_ratings", *_LEDGER, "certainty", "debate", "key", *_STATUS),
    Index("ix_ledger_by_status", *_LEDGER, *_STATUS, "key"),
    Index("ix_wall", "server_id", "state", "on_wall", "key"),
    Index("ix_by_speaker", "speaker_id", "state", "in_ledger", "key"),
    Index("ix_by_source", "source_id", "state", "in_ledger", "key"),
    Index("ix_repeats", "server_id", "fingerprint"),
    Index("ix_by_submitter", "server_id", "submitted_by", "created_at"),
    Index("ix_doubted", "server_id", "key", sqlite_where=_DOUBTED, postgresql_where=_DOUBTED),
)

changes = Table(
    "changes",
    metadata,
    Column("id", _RowId, primary_key=True),
    _statement_key(index=True),
    Column("at", UtcDateTime, nullable=False),
    Column("member_id", BigInteger),
    Column("action", Text, nullable=False),
    Column("before", JSON, nullable=False),
)

# Every forecast is kept, since points depend on how long each one stood.
forecasts = Table(
    "forecasts",
    metadata,
    Column("id", _RowId, primary_key=True),
    _statement_key(index=True),
    Column("member_id", BigInteger, nullable=False),
    Column("percent", SmallInteger, nullable=False),
    Column("at", UtcDateTime, nullable=False),
)

# Members' votes, reminders and guesses.
reactions = Table(
    "reactions",
    metadata,
    _statement_key(primary_key=True),
    Column("kind", Text, primary_key=True),
    Column("member_id", BigInteger, primary_key=True, index=True),
    Column("round", Integer, primary_key=True),
    Column("yes", Boolean, nullable=False),
    Column("at", UtcDateTime, nullable=False),
)

# Rounds of /guess. Their buttons hold only the id, which gives nothing away.
rounds = Table(
    "rounds",
    metadata,
    _server_id(primary_key=True),
    Column("id", Integer, primary_key=True),
    _statement_key(index=True),
    Column("speaker_ids", JSON, nullable=False),
)

opt_outs = Table(
    "opt_outs",
    metadata,
    _server_id(primary_key=True),
    Column("member_id", BigInteger, primary_key=True),
    # Digests of the names that they went by, which outlast `forget`.
    Column("names", JSON),
)

# Members who asked to be forgotten, by a digest of their id, so that no import brings them back.
forgotten = Table(
    "forgotten",
    metadata,
    _server_id(primary_key=True),
    Column("digest", Text, primary_key=True),
    Column("at", UtcDateTime, nullable=False),
    # How many statements they had added in the hour before, which still count against the limit.
    Column("submissions", Integer, nullable=False),
)

# Filters too long for a button.
saved_filters = Table(
    "saved_filters",
    metadata,
    _server_id(primary_key=True),
    Column("digest", Text, primary_key=True),
    Column("code", Text, nullable=False),
)

# One member's unfinished work: a draft card, or a file awaiting confirmation.
drafts = Table(
    "drafts",
    metadata,
    Column("token", Text, primary_key=True),
    _server_id(index=True),
    Column("member_id", BigInteger, nullable=False),
    Column("about_member", BigInteger),
    Column("created_at", UtcDateTime, nullable=False, index=True),
    Column("purpose", Text, nullable=False),
    Column("body", LargeBinary, nullable=False),
)

# Where and when a server gets one kind of post, and how that has been going.
feeds = Table(
    "feeds",
    metadata,
    _server_id(primary_key=True),
    Column("name", Text, primary_key=True),
    Column("channel_id", BigInteger),
    Column("at", Time, nullable=False),
    Column("days", JSON, nullable=False),
    Column("role_id", BigInteger),
    Column("thread", Boolean, nullable=False),
    Column("paused", Boolean, nullable=False),
    Column("next_at", UtcDateTime, index=True),
    Column("last_day", Date),
    Column("last_number", Integer),
    Column("last_success_at", UtcDateTime),
    Column("problem", Text),
    Column("problem_channel_id", BigInteger),
    Column("problem_at", UtcDateTime),
    Column("alerted", Boolean, nullable=False),
    Column("pool", Text, nullable=False, server_default="wall"),
)

posts = Table(
    "posts",
    metadata,
    Column("id", _RowId, primary_key=True),
    _server_id(),
    Column("kind", Text, nullable=False),
    Column("nonce", Text, nullable=False),
    Column("details", JSON, nullable=False),
    Column("owed_at", UtcDateTime, nullable=False),
    Column("expires_at", UtcDateTime),
    # When there is next something to do: the first try, a retry, the end of a lease or an edit.
    Column("attempt_at", UtcDateTime, index=True),
    Column("claims", Integer, nullable=False, default=0),
    Column("failures", Integer, nullable=False, default=0),
    Column("leased", Boolean, nullable=False, default=False),
    # The span in which a message may have been stored without our hearing of it.
    Column("unsure_from", UtcDateTime),
    Column("unsure_until", UtcDateTime),
    Column("channel_id", BigInteger),
    Column("message_id", BigInteger),
    Index(None, "server_id", "attempt_at"),
    sqlite_autoincrement=True,
)

post_subjects = Table(
    "post_subjects",
    metadata,
    Column("post_id", ForeignKey("posts.id", ondelete="CASCADE"), primary_key=True),
    _statement_key(primary_key=True, index=True),
    Column("due", Date),
)

# Statements that have been the daily post: in this round, or only in an earlier one.
shown_quotes = Table("shown_quotes", metadata, _statement_key(primary_key=True), _flag("earlier"))

announcements = Table(
    "announcements",
    metadata,
    _statement_key(primary_key=True),
    Column("due", Date, nullable=False),
    Column("raised_on", Date, nullable=False),
    Column("reminded", Boolean, nullable=False),
)

podcasts = Table(
    "podcasts",
    metadata,
    Column("id", Integer, primary_key=True),
    _server_id(index=True),
    Column("url", Text, nullable=False),
    Column("title", Text, nullable=False),
    Column("since", UtcDateTime),
    Column("channel_id", BigInteger),
    Column("etag", Text),
    Column("modified", Text),
    Column("read_at", UtcDateTime, nullable=False),
    Column("attempt_at", UtcDateTime, nullable=False, index=True),
    Column("failures", Integer, nullable=False, default=0),
    Column("problem", Text),
    sqlite_autoincrement=True,
)

# Every episode that a feed has shown, and the queue of those to work on.
episodes = Table(
    "episodes",
    metadata,
    Column("id", _RowId, primary_key=True),
    Column("podcast_id", ForeignKey("podcasts.id", ondelete="CASCADE"), nullable=False, index=True),
    Column("item", JSON, nullable=False),
    Column("stage", Text, nullable=False),
    Column("source_id", ForeignKey("sources.id", ondelete="SET NULL"), index=True),
    # The first try, a retry, or the end of a lease.
    Column("attempt_at", UtcDateTime),
    Column("tries", Integer, nullable=False, default=0),
    Column("problem", Text),
    # What the curators have yet to be told of it.
    Column("news", JSON(none_as_null=True)),
    Index(None, "stage", "attempt_at"),
    sqlite_autoincrement=True,
)

# A server's web site. Turned off, it keeps its name, so that nobody else gets its links.
sites = Table(
    "sites",
    metadata,
    _server_id(primary_key=True),
    Column("name", Text, nullable=False, unique=True),
    Column("title", Text, nullable=False),
    Column("enabled", Boolean, nullable=False),
    # Goes up with each transaction that may have changed what is public.
    Column("revision", BigInteger, nullable=False, default=0),
)

# Members who allow their own words on the web.
consents = Table(
    "consents",
    metadata,
    _server_id(primary_key=True),
    Column("member_id", BigInteger, primary_key=True),
)


def within(key: Any, server: Server) -> Any:
    """The condition that a statement key belongs to the server."""
    return key.between(key_of(server, 0), key_of(server, 0xFFFFFFFF))
