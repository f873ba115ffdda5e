"""What waiters listen for: news of one match, for one player, or for an account's guests."""

from common.waiting import notifications

from .models import Match


def of_match(match_id: str) -> str:
    return f"m:{match_id}"


def of_player(player_id: int) -> str:
    return f"p:{player_id}"


def of_guests(owner_id: int) -> str:
    return f"g:{owner_id}"


def watched() -> tuple[list[int], list[int], list[str]]:
    """The ids that this process's waiters listen for: of players, of owners of guests, and of matches."""
    ids: dict[str, list[str]] = {"p": [], "g": [], "m": []}
    for topic in notifications.topics():
        ids[topic[0]].append(topic[2:])
    return list(map(int, ids["p"])), list(map(int, ids["g"])), ids["m"]


def seats_with_news(match: Match) -> list[int]:
    """The seats that have something to hear: a move to make, or the end."""
    return [
        seat
        for seat, seat_state in enumerate(match.seat_states)
        if match.movable >> seat & 1 or (match.over and (seat_state.remote or seat_state.left))
    ]


def news_of(match: Match) -> list[str]:
    news = [of_match(match.id)]
    for seat in seats_with_news(match):
        state = match.seat_states[seat]
        news.append(of_player(state.player_id))
        if state.guest_of:
            news.append(of_guests(state.guest_of))
    return news
