"""The ledger's schema. Every change here needs a migration; a test compares the two."""

import sqlalchemy as sa

metadata = sa.MetaData()


def split_key(row_key: str) -> tuple[str, str]:
    """Split a row's key into its pipeline's namespace and its id, which has no dot."""
    name, dot, row_id = row_key.rpartition(".")
    return name + dot, row_id


def in_namespace(table: sa.Table, namespace: str) -> sa.ColumnElement[bool]:
    key = table.c.row_key
    return key.startswith(namespace, autoescape=True) if namespace else ~key.contains(".")


def made_from_the_same(table: sa.Table, take: str) -> sa.ColumnElement[bool]:
    """Return the condition for takes of the same step and inputs, whatever their number."""
    step, _number, inputs = take.rsplit("-", 2)
    return table.c.take.startswith(f"{step}-", autoescape=True) & table.c.take.endswith(f"-{inputs}")


# What the reconciler remembers of each row, as JSON.
records = sa.Table(
    "records",
    metadata,
    sa.Column("product", sa.Text, key="row_key", primary_key=True),
    sa.Column("record", sa.Text, nullable=False),
)

# Open assignments only: closing one deletes it.
assignments = sa.Table(
    "claims",  # as ledgers have always stored it
    metadata,
    sa.Column("product", sa.Text, key="row_key", primary_key=True),
    sa.Column("attempt", sa.Integer, nullable=False),
    sa.Column("work_order", sa.Text, nullable=False),
    sa.Column("run_id", sa.Text),
    sa.Column("expires_at", sa.Double, nullable=False),
    sa.Column("stopped", sa.Boolean, nullable=False),
    sa.Column("result", sa.Text),
)

purchases = sa.Table(
    "purchases",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("product", sa.Text, key="row_key", nullable=False, index=True),
    sa.Column("attempt", sa.Integer, nullable=False),
    sa.Column("take", sa.Text, nullable=False),
    sa.Column("provider", sa.Text, nullable=False),
    sa.Column("state", sa.Text, nullable=False, index=True),
    sa.Column("usd", sa.Double, nullable=False),
    sa.Column("job", sa.Text),
    sa.Column("made_at", sa.Double, nullable=False, index=True),
)

# One row for each request for a new take. `asked_by` makes a repeated request count once.
redos = sa.Table(
    "redos",
    metadata,
    sa.Column("product", sa.Text, key="row_key", primary_key=True),
    sa.Column("step", sa.Text, primary_key=True),
    sa.Column("asked_by", sa.Text, primary_key=True),
)

take_uses = sa.Table(
    "take_uses",
    metadata,
    sa.Column("product", sa.Text, key="row_key", primary_key=True),
    sa.Column("take", sa.Text, primary_key=True),
    sa.Column("step", sa.Text, nullable=False),
    sa.Column("attempt", sa.Integer, nullable=False),
    sa.Column("used_at", sa.Double, nullable=False),
    sa.Column("delivered", sa.Boolean, nullable=False),
)

key_values = sa.Table(
    "places",
    metadata,
    sa.Column("key", sa.Text, primary_key=True),
    sa.Column("value", sa.Text, nullable=False),
)

events = sa.Table(
    "events",
    metadata,
    sa.Column("key", sa.Text, primary_key=True),
    sa.Column("at", sa.Double, nullable=False, index=True),
    sa.Column("event", sa.Text, nullable=False),
    # When to try to send its alert. Null once that is done or given up.
    sa.Column("alert_at", sa.Double, index=True),
)

# What each row's cells ask to have posted. posting/post_log.py reads and writes this table and the next.
post_requests = sa.Table(
    "post_requests",
    metadata,
    sa.Column("product", sa.Text, key="row_key", primary_key=True),
    sa.Column("request", sa.Text, nullable=False),
    # A pass plans a row again only if its checksum differs, its time has come, or a run has news of it.
    sa.Column("checksum", sa.BigInteger, nullable=False),
    sa.Column("plan_at", sa.Double),
    sa.Column("news", sa.Integer, nullable=False, server_default="0"),
)

# One post for each row and channel. Passes write `booking`, and the run that holds the post `progress`.
posts = sa.Table(
    "posts",
    metadata,
    sa.Column("product", sa.Text, key="row_key", primary_key=True),
    sa.Column("channel", sa.Text, primary_key=True),
    sa.Column("booking", sa.Text, nullable=False),
    sa.Column("at", sa.Double, index=True),
    # When a run next has work on it.
    sa.Column("due_at", sa.Double, index=True),
    sa.Column("progress", sa.Text),
    sa.Column("holder", sa.Text),
    # When the holder's lease ends. With no holder, when to try again.
    sa.Column("held_until", sa.Double, nullable=False, server_default="0"),
    sa.Column("counts", sa.Text),
    sa.Column("count_at", sa.Double, index=True),
)
