"""A confirmation does what it said, or nothing.

The page shows one, and posts its digest back. The service builds it again under its lock, and goes on only if the
words are still the same.
"""

from dataclasses import dataclass
from hashlib import sha256

from .errors import Conflict


@dataclass(frozen=True, slots=True)
class Confirmation:
    question: str
    warning: str
    """All that will happen."""
    yes: str
    """The label of the button."""

    @property
    def digest(self) -> str:
        return sha256(f"{self.question}\n{self.warning}".encode()).hexdigest()

    def check(self, confirmed: str | None) -> None:
        """`confirmed` is the digest that the page sent. It is None in the API, which asks no questions."""
        if confirmed is not None and confirmed != self.digest:
            raise Conflict("Things changed while you were deciding, so nothing was done. Have another look.")
