"""The application that each server belongs to, and turns at logging in for shard processes."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("servers", sa.Column("application_id", sa.BigInteger()))
    op.add_column("registrations", sa.Column("next_login_at", sa.DateTime()))
    # If several applications have run here, each server waits for one that is in it.
    op.execute(
        "UPDATE servers SET application_id = (SELECT min(application_id) FROM registrations)"
        " WHERE (SELECT count(*) FROM registrations) = 1"
    )
