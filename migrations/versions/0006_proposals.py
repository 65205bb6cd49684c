"""What marks a statement as proposed, and a transcript as a machine's."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    for table, name in (
        ("statements", "proposed"),
        ("statements", "machine_transcribed"),
        ("transcripts", "machine_made"),
    ):
        op.add_column(
            table, sa.Column(name, sa.Boolean(), nullable=False, server_default=sa.false())
        )
    op.add_column("transcripts", sa.Column("recording", sa.Text()))
    op.add_column("statements", sa.Column("machine_filled", sa.Text()))
    op.add_column(
        "transcripts", sa.Column("people", sa.JSON(), nullable=False, server_default="[]")
    )
