"""`state.json`: what the author has approved."""

from packcore.documents import Document


class State(Document):
    """What the author has approved. Only `packcore approve` grants an approval."""

    domain_approved: str | None = None
    """The domain's content hash."""
    tasks_approved: str | None = None
    """The hash of every task's source hash."""
    tasks_domain_hash: str | None = None
    """The content hash of the domain that the task set was made for."""
