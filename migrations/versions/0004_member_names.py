"""The names of members who added, forecast or curated something."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "member_names",
        sa.Column("server_id", sa.Integer(), nullable=False),
        sa.Column("member_id", sa.BigInteger(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["server_id"], ["servers.id"], name="fk_member_names_server_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("server_id", "member_id", name="pk_member_names"),
    )
