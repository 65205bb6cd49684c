"""The first schema."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

ROW_ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    _create_tables()
    if op.get_bind().dialect.name == "sqlite":
        _create_fts5_index()
    else:
        op.execute(
            "CREATE INDEX statement_words ON statements USING gin (string_to_array(words, ' '))"
        )


def _create_fts5_index() -> None:
    """Rebuilding `statements` with batch_alter_table drops these triggers: create them again."""

    def entry(row: str) -> str:
        return (
            f"{row}.key, {row}.words || iif({row}.on_wall, ' §wall', '')"
            f" || iif({row}.in_ledger, ' §ledger', '')"
            f" || ' §certainty' || {row}.certainty || ' §debate' || {row}.debate"
            f" || ' §kind' || replace(ifnull({row}.kind, ''), '-', '')"
            f" WHERE {row}.state = 'listed'"
        )

    add = f"INSERT INTO statement_words(rowid, words) SELECT {entry('new')};"
    remove = (
        "INSERT INTO statement_words(statement_words, rowid, words)"
        f" SELECT 'delete', {entry('old')};"
    )
    op.execute(
        "CREATE VIRTUAL TABLE statement_words USING"
        " fts5(words, content='', tokenize='ascii', detail=none, columnsize=0)"
    )
    op.execute(f"CREATE TRIGGER words_added AFTER INSERT ON statements BEGIN {add} END")
    op.execute(f"CREATE TRIGGER words_removed AFTER DELETE ON statements BEGIN {remove} END")
    op.execute(
        "CREATE TRIGGER words_changed AFTER UPDATE"
        " OF words, state, on_wall, in_ledger, certainty, debate, kind"
        f" ON statements BEGIN {remove} {add} END"
    )


def _create_tables() -> None:
    op.create_table(
        "registrations",
        sa.Column("application_id", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("digest", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("application_id", name="pk_registrations"),
    )
    op.create_table(
        "servers",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("guild_id", sa.BigInteger(), nullable=False),
        sa.Column("timezone", sa.Text(), nullable=False),
        sa.Column("next_number", sa.Integer(), nullable=False),
        sa.Column("starter", sa.Boolean()),
        sa.Column("curator_role_id", sa.BigInteger()),
        sa.Column("removed_at", sa.DateTime()),
        sa.PrimaryKeyConstraint("id", name="pk_servers"),
        sa.UniqueConstraint("guild_id", name="uq_servers_guild_id"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "batches",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("server_id", sa.Integer(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("member_id", sa.BigInteger()),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("undone", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["server_id"], ["servers.id"], name="fk_batches_server_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name="pk_batches"),
        sa.UniqueConstraint("server_id", "number", name="uq_batches_server_id_number"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "drafts",
        sa.Column("token", sa.Text(), nullable=False),
        sa.Column("server_id", sa.Integer(), nullable=False),
        sa.Column("member_id", sa.BigInteger(), nullable=False),
        sa.Column("about_member", sa.BigInteger()),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("purpose", sa.Text(), nullable=False),
        sa.Column("body", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["server_id"], ["servers.id"], name="fk_drafts_server_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("token", name="pk_drafts"),
    )
    op.create_index("ix_drafts_created_at", "drafts", ["created_at"])
    op.create_index("ix_drafts_server_id", "drafts", ["server_id"])
    op.create_table(
        "feeds",
        sa.Column("server_id", sa.Integer(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("channel_id", sa.BigInteger()),
        sa.Column("at", sa.Time(), nullable=False),
        sa.Column("days", sa.JSON(), nullable=False),
        sa.Column("role_id", sa.BigInteger()),
        sa.Column("thread", sa.Boolean(), nullable=False),
        sa.Column("paused", sa.Boolean(), nullable=False),
        sa.Column("next_at", sa.DateTime()),
        sa.Column("last_day", sa.Date()),
        sa.Column("last_number", sa.Integer()),
        sa.Column("last_success_at", sa.DateTime()),
        sa.Column("problem", sa.Text()),
        sa.Column("problem_channel_id", sa.BigInteger()),
        sa.Column("problem_at", sa.DateTime()),
        sa.Column("alerted", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["server_id"], ["servers.id"], name="fk_feeds_server_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("server_id", "name", name="pk_feeds"),
    )
    op.create_index("ix_feeds_next_at", "feeds", ["next_at"])
    op.create_table(
        "opt_outs",
        sa.Column("server_id", sa.Integer(), nullable=False),
        sa.Column("member_id", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(
            ["server_id"], ["servers.id"], name="fk_opt_outs_server_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("server_id", "member_id", name="pk_opt_outs"),
    )
    op.create_table(
        "posts",
        sa.Column("id", ROW_ID, nullable=False),
        sa.Column("server_id", sa.Integer(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("nonce", sa.Text(), nullable=False),
        sa.Column("details", sa.JSON(), nullable=False),
        sa.Column("owed_at", sa.DateTime(), nullable=False),
        sa.Column("expires_at", sa.DateTime()),
        sa.Column("attempt_at", sa.DateTime()),
        sa.Column("claims", sa.Integer(), nullable=False),
        sa.Column("failures", sa.Integer(), nullable=False),
        sa.Column("leased", sa.Boolean(), nullable=False),
        sa.Column("unsure_from", sa.DateTime()),
        sa.Column("unsure_until", sa.DateTime()),
        sa.Column("channel_id", sa.BigInteger()),
        sa.Column("message_id", sa.BigInteger()),
        sa.ForeignKeyConstraint(
            ["server_id"], ["servers.id"], name="fk_posts_server_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name="pk_posts"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_posts_attempt_at", "posts", ["attempt_at"])
    op.create_index("ix_posts_server_id_attempt_at", "posts", ["server_id", "attempt_at"])
    op.create_table(
        "saved_filters",
        sa.Column("server_id", sa.Integer(), nullable=False),
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("code", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["server_id"], ["servers.id"], name="fk_saved_filters_server_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("server_id", "digest", name="pk_saved_filters"),
    )
    op.create_table(
        "sources",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("server_id", sa.Integer(), nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("title_key", sa.Text(), nullable=False),
        sa.Column("link", sa.Text()),
        sa.Column("published", sa.Date()),
        sa.ForeignKeyConstraint(
            ["server_id"], ["servers.id"], name="fk_sources_server_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name="pk_sources"),
        sa.UniqueConstraint("server_id", "title_key", name="uq_sources_server_id_title_key"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "speakers",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("server_id", sa.Integer(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("name_key", sa.Text(), nullable=False),
        sa.Column("member_id", sa.BigInteger()),
        sa.Column("merged_into", sa.Integer()),
        sa.ForeignKeyConstraint(
            ["merged_into"], ["speakers.id"], name="fk_speakers_merged_into", ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["server_id"], ["servers.id"], name="fk_speakers_server_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name="pk_speakers"),
        sa.UniqueConstraint("server_id", "member_id", name="uq_speakers_server_id_member_id"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_speakers_merged_into", "speakers", ["merged_into"])
    op.create_index("ix_speakers_server_id_name_key", "speakers", ["server_id", "name_key"])
    op.create_table(
        "statements",
        sa.Column("key", ROW_ID, autoincrement=False, nullable=False),
        sa.Column("server_id", sa.Integer(), nullable=False),
        sa.Column("state", sa.String(16), nullable=False),
        sa.Column("on_wall", sa.Boolean(), nullable=False),
        sa.Column("in_ledger", sa.Boolean(), nullable=False),
        sa.Column("kind", sa.String(16)),
        sa.Column("certainty", sa.SmallInteger(), nullable=False),
        sa.Column("debate", sa.SmallInteger(), nullable=False),
        sa.Column("due", sa.Date()),
        sa.Column("verdict", sa.String(16)),
        sa.Column("speaker_id", sa.Integer()),
        sa.Column("source_id", sa.Integer()),
        sa.Column("batch_id", sa.Integer()),
        sa.Column("fingerprint", sa.BigInteger(), nullable=False),
        sa.Column("starter_key", sa.Integer()),
        sa.Column("model_labelled", sa.Boolean(), nullable=False),
        sa.Column("quotation_basis", sa.String(16)),
        sa.Column("attribution_basis", sa.String(16)),
        sa.Column("vouched_by", sa.BigInteger()),
        sa.Column("submitted_by", sa.BigInteger()),
        sa.Column("resolved_by", sa.BigInteger()),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("listed_at", sa.DateTime()),
        sa.Column("resolved_at", sa.DateTime()),
        sa.Column("said", sa.Date()),
        sa.Column("at_seconds", sa.Integer()),
        sa.Column("link", sa.Text()),
        sa.Column("headline", sa.Text()),
        sa.Column("quote", sa.Text(), nullable=False),
        sa.Column("note", sa.Text()),
        sa.Column("evidence", sa.Text()),
        sa.Column("words", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["batch_id"], ["batches.id"], name="fk_statements_batch_id"),
        sa.ForeignKeyConstraint(
            ["server_id"], ["servers.id"], name="fk_statements_server_id", ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(["source_id"], ["sources.id"], name="fk_statements_source_id"),
        sa.ForeignKeyConstraint(["speaker_id"], ["speakers.id"], name="fk_statements_speaker_id"),
        sa.PrimaryKeyConstraint("key", name="pk_statements"),
    )
    op.create_index("ix_by_source", "statements", ["source_id", "state", "in_ledger", "key"])
    op.create_index("ix_by_speaker", "statements", ["speaker_id", "state", "in_ledger", "key"])
    op.create_index("ix_by_submitter", "statements", ["server_id", "submitted_by", "created_at"])
    op.create_index(
        "ix_ledger_by_certainty",
        "statements",
        ["server_id", "state", "in_ledger", "certainty", "key", "debate", "kind", "verdict", "due"],
    )
    op.create_index(
        "ix_ledger_by_debate",
        "statements",
        ["server_id", "state", "in_ledger", "debate", "key", "certainty", "kind", "verdict", "due"],
    )
    op.create_index(
        "ix_ledger_by_number",
        "statements",
        ["server_id", "state", "in_ledger", "key", "certainty", "debate", "kind", "verdict", "due"],
    )
    op.create_index(
        "ix_ledger_by_ratings",
        "statements",
        ["server_id", "state", "in_ledger", "certainty", "debate", "key", "kind", "verdict", "due"],
    )
    op.create_index(
        "ix_ledger_by_status",
        "statements",
        ["server_id", "state", "in_ledger", "kind", "verdict", "due", "key"],
    )
    op.create_index("ix_repeats", "statements", ["server_id", "fingerprint"])
    op.create_index("ix_statements_batch_id", "statements", ["batch_id"])
    op.create_index("ix_wall", "statements", ["server_id", "state", "on_wall", "key"])
    op.create_table(
        "transcripts",
        sa.Column("source_id", sa.Integer(), nullable=False),
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("names", sa.JSON(), nullable=False),
        sa.Column("labels", sa.JSON(), nullable=False),
        sa.Column("seconds", sa.Integer()),
        sa.Column("word_count", sa.Integer(), nullable=False),
        sa.Column("segments", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["source_id"], ["sources.id"], name="fk_transcripts_source_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("source_id", name="pk_transcripts"),
    )
    op.create_table(
        "announcements",
        sa.Column("statement_key", ROW_ID, nullable=False),
        sa.Column("due", sa.Date(), nullable=False),
        sa.Column("raised_on", sa.Date(), nullable=False),
        sa.Column("reminded", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["statement_key"],
            ["statements.key"],
            name="fk_announcements_statement_key",
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("statement_key", name="pk_announcements"),
    )
    op.create_table(
        "changes",
        sa.Column("id", ROW_ID, nullable=False),
        sa.Column("statement_key", ROW_ID, nullable=False),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.Column("member_id", sa.BigInteger()),
        sa.Column("action", sa.Text(), nullable=False),
        sa.Column("before", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(
            ["statement_key"],
            ["statements.key"],
            name="fk_changes_statement_key",
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("id", name="pk_changes"),
    )
    op.create_index("ix_changes_statement_key", "changes", ["statement_key"])
    op.create_table(
        "forecasts",
        sa.Column("id", ROW_ID, nullable=False),
        sa.Column("statement_key", ROW_ID, nullable=False),
        sa.Column("member_id", sa.BigInteger(), nullable=False),
        sa.Column("percent", sa.SmallInteger(), nullable=False),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(
            ["statement_key"],
            ["statements.key"],
            name="fk_forecasts_statement_key",
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("id", name="pk_forecasts"),
    )
    op.create_index("ix_forecasts_statement_key", "forecasts", ["statement_key"])
    op.create_table(
        "post_subjects",
        sa.Column("post_id", ROW_ID, nullable=False),
        sa.Column("statement_key", ROW_ID, nullable=False),
        sa.Column("due", sa.Date()),
        sa.ForeignKeyConstraint(
            ["post_id"], ["posts.id"], name="fk_post_subjects_post_id", ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["statement_key"],
            ["statements.key"],
            name="fk_post_subjects_statement_key",
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("post_id", "statement_key", name="pk_post_subjects"),
    )
    op.create_index("ix_post_subjects_statement_key", "post_subjects", ["statement_key"])
    op.create_table(
        "shown_quotes",
        sa.Column("statement_key", ROW_ID, nullable=False),
        sa.ForeignKeyConstraint(
            ["statement_key"],
            ["statements.key"],
            name="fk_shown_quotes_statement_key",
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("statement_key", name="pk_shown_quotes"),
    )
