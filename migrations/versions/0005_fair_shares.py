"""Large changes made in slices, and sketches that let a search pass over a transcript."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column("servers", sa.Column("busy_until", sa.Double()))
    op.add_column("transcripts", sa.Column("sketch", sa.LargeBinary()))
    op.create_table(
        "unfinished",
        sa.Column("server_id", sa.Integer(), nullable=False),
        sa.Column("work", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(
            ["server_id"], ["servers.id"], name="fk_unfinished_server_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("server_id", name="pk_unfinished"),
    )
