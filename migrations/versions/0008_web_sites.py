"""Web sites, and what may be shown on them."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"

_FLAGS = (("speakers", "on_web"), ("sources", "on_web"), ("statements", "from_message"))
# Statements whose history shows that they were once a Discord message.
_ONCE_A_MESSAGE = """
UPDATE statements SET from_message = TRUE WHERE key IN (
    SELECT statement_key FROM changes
    WHERE CAST("before" AS TEXT) LIKE '%basis": "message"%'
       OR CAST("before" AS TEXT) LIKE '%discord.com/channels/%'
)"""


def upgrade() -> None:
    for table, name in _FLAGS:
        op.add_column(
            table, sa.Column(name, sa.Boolean(), nullable=False, server_default=sa.false())
        )
    op.execute(_ONCE_A_MESSAGE)
    op.create_table(
        "sites",
        sa.Column("server_id", sa.Integer(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("enabled", sa.Boolean(), nullable=False),
        sa.Column("revision", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(
            ["server_id"], ["servers.id"], name="fk_sites_server_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("server_id", name="pk_sites"),
        sa.UniqueConstraint("name", name="uq_sites_name"),
    )
    op.create_table(
        "consents",
        sa.Column("server_id", sa.Integer(), nullable=False),
        sa.Column("member_id", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(
            ["server_id"], ["servers.id"], name="fk_consents_server_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("server_id", "member_id", name="pk_consents"),
    )
