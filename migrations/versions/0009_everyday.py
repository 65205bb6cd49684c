"""Members' own listing, votes, reminders and guesses; and a search index of stems and notes."""

import sqlalchemy as sa
from alembic import op

from bot.domain.statements import Statement

revision = "0009"
down_revision = "0008"

_INDEXED = ("quote", "headline", "note", "submitted_by", "shown_whole")


def upgrade() -> None:
    def flag(name: str, default: bool = False) -> sa.Column[bool]:
        return sa.Column(
            name, sa.Boolean(), nullable=False, server_default=sa.true() if default else sa.false()
        )

    def statement_key(table: str) -> sa.ForeignKeyConstraint:
        return sa.ForeignKeyConstraint(
            ["statement_key"],
            ["statements.key"],
            name=f"fk_{table}_statement_key",
            ondelete="CASCADE",
        )

    key = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
    op.add_column("servers", flag("member_review", True))
    op.add_column("servers", sa.Column("member_hourly", sa.Integer()))
    op.add_column("feeds", sa.Column("pool", sa.Text(), nullable=False, server_default="wall"))
    op.add_column("shown_quotes", flag("earlier"))
    op.add_column("statements", flag("unreviewed"))
    op.add_column("statements", sa.Column("prompt", sa.Text()))
    op.add_column("statements", sa.Column("prompt_by", sa.Text()))
    op.add_column("statements", sa.Column("prompt_member", sa.BigInteger()))
    op.create_table(
        "reactions",
        sa.Column("statement_key", key, nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("member_id", sa.BigInteger(), nullable=False),
        sa.Column("round", sa.Integer(), nullable=False),
        sa.Column("yes", sa.Boolean(), nullable=False),
        sa.Column("at", sa.DateTime(), nullable=False),
        statement_key("reactions"),
        sa.PrimaryKeyConstraint("statement_key", "kind", "member_id", "round", name="pk_reactions"),
        sa.Index("ix_reactions_member_id", "member_id"),
    )
    op.create_table(
        "rounds",
        sa.Column("server_id", sa.Integer(), nullable=False),
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("statement_key", key, nullable=False),
        sa.Column("speaker_ids", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(
            ["server_id"], ["servers.id"], name="fk_rounds_server_id", ondelete="CASCADE"
        ),
        statement_key("rounds"),
        sa.PrimaryKeyConstraint("server_id", "id", name="pk_rounds"),
        sa.Index("ix_rounds_statement_key", "statement_key"),
    )
    _index_again()


def _index_again() -> None:
    """With the program's own rules, since those are what searches will use."""
    conn = op.get_bind()
    table = sa.table(
        "statements", sa.column("key", sa.BigInteger), *map(sa.column, ("words", *_INDEXED))
    )
    some = (
        sa.select(table.c.key, *(table.c[name] for name in _INDEXED))
        .order_by(table.c.key)
        .limit(2000)
    )
    change = (
        sa.update(table)
        .where(table.c.key == sa.bindparam("its_key"))
        .values(words=sa.bindparam("entries"))
    )
    last = 0
    while rows := conn.execute(some.where(table.c.key > last)).all():
        made = [
            (key, Statement(**dict(zip(_INDEXED, values, strict=True)))) for key, *values in rows
        ]
        conn.execute(change, [{"its_key": key, "entries": one.index_entries} for key, one in made])
        last = rows[-1].key
