"""Overrides, failed checks, unmerging, and what an undo or a `forget` has to remember."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def _flag(name: str) -> sa.Column[Any]:
    return sa.Column(name, sa.Boolean(), nullable=False, server_default=sa.false())


def upgrade() -> None:
    added: dict[str, list[sa.Column[Any]]] = {
        "statements": [
            sa.Column("override", sa.String(16)),
            sa.Column("doubt", sa.String(16)),
            _flag("shown_whole"),
            sa.Column("typed_speaker", sa.Text()),
            sa.Column("typed_source", sa.Text()),
            _flag("touched"),
        ],
        "speakers": [sa.Column("merged_via", sa.Integer()), sa.Column("batch_id", sa.Integer())],
        "transcripts": [_flag("checked"), sa.Column("batch_id", sa.Integer())],
        "batches": [sa.Column("restored", sa.JSON()), sa.Column("next_number", sa.Integer())],
        "opt_outs": [sa.Column("names", sa.JSON())],
    }
    for table, columns in added.items():
        for column in columns:
            op.add_column(table, column)
    doubted = sa.text("doubt IS NOT NULL")
    op.create_index(
        "ix_doubted",
        "statements",
        ["server_id", "key"],
        sqlite_where=doubted,
        postgresql_where=doubted,
    )
    op.create_table(
        "forgotten",
        sa.Column("server_id", sa.Integer(), nullable=False),
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.Column("submissions", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["server_id"], ["servers.id"], name="fk_forgotten_server_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("server_id", "digest", name="pk_forgotten"),
    )
    # For earlier imports, only the times tell later work from what the file brought.
    for work, condition in (
        ("changes", "work.action NOT IN ('rechecked', 'merged the speaker of')"),
        ("forecasts", "true"),
    ):
        op.execute(
            f"UPDATE statements SET touched = true WHERE EXISTS (SELECT 1 FROM {work} work, batches"
            " WHERE work.statement_key = statements.key AND batches.id = statements.batch_id"
            f" AND work.at >= batches.created_at AND {condition})"
        )
