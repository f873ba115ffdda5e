from .ratings import Rung, head_to_head, history, ladder, player_ratings, rungs

__all__ = ["Rung", "head_to_head", "history", "ladder", "player_ratings", "rungs"]
