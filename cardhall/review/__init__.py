"""Reviewing a match: each seat's chance of winning move by move, and what each mistake gave away."""

from .match import Findings, can_review, review, review_verified
from .shapes import Decision, Review, SeatReview
from .totals import Totals

__all__ = ["Decision", "Findings", "Review", "SeatReview", "Totals", "can_review", "review", "review_verified"]
