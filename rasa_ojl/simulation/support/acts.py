"""What the two sides mean, apart from how they word it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Act:
    """What one message of the customer's states outright. What it leaves out is left out here."""

    kind: str
    topic: str | None = None
    """A product's feature or, for the kind `feeling`, the feeling."""
    products: tuple[int, ...] = ()
    """Numbered by first appearance in the dialogue, from 1."""
    gives_order: bool = False


@dataclass(frozen=True)
class Reply:
    """A key of `replies.yml`, or the feeling that is answered, and the products to name."""

    key: str
    products: tuple[int, ...] = ()
