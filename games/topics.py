"""What waiters listen for: news of one match, for one player, or for an account's guests."""

from collections.abc import Iterable

from .models import Match


def of_match(match_id: str) -> str:
    return f"m:{match_id}"


def of_player(player_id: int) -> str:
    return f"p:{player_id}"


def of_guests(owner_id: int) -> str:
    return f"g:{owner_id}"


def matches_in(topics: Iterable[str]) -> list[str]:
    return [topic[2:] for topic in topics if topic.startswith("m:")]


def players_in(topics: Iterable[str]) -> list[int]:
    return [int(topic[2:]) for topic in topics if topic.startswith("p:")]


def guests_owners_in(topics: Iterable[str]) -> list[int]:
    return [int(topic[2:]) for topic in topics if topic.startswith("g:")]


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
