"""A bot that counts cards. It follows `turn.events`, and keeps what it has learnt in `turn.notes`.

Try it with `cardhall arena examples/counter.py house:eager`.
"""

from collections import Counter

from cardhall import Turn

LIGHT = ("blue", "green", "red", "yellow")
DARK = ("orange", "pink", "purple", "teal")
CARDS_OF_A_COLOR = 26  # in both UNO games, and on both sides
KEEPS_THE_TURN = ("draw-", "skip", "reverse")  # with two seats; with more, they at least hold up the next one
RANKS = ("a", "2", "3", "4", "5", "6", "7", "8", "9", "10", "j", "q", "k")


def choose(turn: Turn) -> str | None:
    # Count first: each event is handed over once, even on a turn that needs no thought.
    count = count_flip if turn.game == "flip" else count_uno
    count(turn)
    for call in ("uno", "catch", "flip"):
        if call in turn.legal:
            return call
    worth = flip_worth if turn.game == "flip" else uno_worth
    return max(turn.legal, key=lambda action: worth(turn, action))


def color_of(face: str) -> str:
    return face.split("-")[0]


def count_uno(turn: Turn) -> None:
    """`discarded` is the pile's cards by colour. `lacks` is the colours that each seat drew rather than follow."""
    discarded = turn.notes.setdefault("discarded", Counter())
    lacks = turn.notes.setdefault("lacks", {})
    for event in turn.events:
        match event:
            case {"type": "round_started"}:
                discarded.clear()
                lacks.clear()
            case {"type": "reshuffled", "top": top}:
                discarded.clear()
                discarded[color_of(top)] += 1
            case {"type": "opened" | "played", "face": face}:
                discarded[color_of(face)] += 1
                turn.notes["color"] = event.get("color") or color_of(face)
            case {"type": "kept", "count": count, "discarded": faces}:
                discarded.update(map(color_of, faces or ["unseen"] * count))
            case {"type": "flipped", "top": face} | {"type": "color_named", "color": face}:
                turn.notes["color"] = color_of(face)
            case {"type": "drew", "seat": seat, "reason": "turn"}:
                lacks.setdefault(seat, set()).add(turn.notes.get("color"))
            case {"type": "drew", "seat": seat}:
                lacks.pop(seat, None)


def chance_to_follow(turn: Turn, color: str) -> float:
    """How likely the next seat is to hold this colour, from the cards that we have not seen."""
    view = turn.view
    seat = (turn.seat + view["direction"]) % len(view["counts"])
    colors = DARK if view.get("side") == "dark" else LIGHT
    seen = turn.notes["discarded"] + Counter(map(color_of, view["hand"]))
    unseen = {one: max(0, CARDS_OF_A_COLOR - seen[one]) for one in colors}
    share: float = unseen.get(color, 0) / max(1, sum(unseen.values()))
    unknown_cards: int = 1 if color in turn.notes["lacks"].get(seat, ()) else view["counts"][seat]
    return 1 - (1 - share) ** unknown_cards


def uno_worth(turn: Turn, action: str) -> float:
    verb, *words = action.split()
    if verb == "challenge":
        return -1
    if not words:
        return 0

    face, hand = words[0], turn.view["hand"]
    calls_uno = words[-1] == "uno"
    wild = face.startswith("wild")
    if verb == "keep":
        return wild + calls_uno
    color = words[1] if wild else color_of(face)
    steering = sum(color_of(card) == color for card in hand) - 4 * chance_to_follow(turn, color)
    if wild:
        return 1 + steering / 100 + calls_uno  # it fits anything, so it goes last
    return 20 + steering + 3 * any(kind in face for kind in KEEPS_THE_TURN) + calls_uno


def rank_of(card: str) -> str:
    return card if card == "joker" else card[:-1]


def fits(rank: str, top: str) -> bool:
    return "joker" in (rank, top) or (RANKS.index(rank) - RANKS.index(top)) % len(RANKS) in (1, len(RANKS) - 1)


def count_flip(turn: Turn) -> None:
    """`in_decks` is the ranks that lie face down, in either deck."""
    in_decks = turn.notes.setdefault("in_decks", Counter({**dict.fromkeys(RANKS, 8), "joker": 4}))
    for event in turn.events:
        match event:
            case {"type": "refilled", "cards": cards}:
                in_decks.subtract(map(rank_of, cards))
            case {"type": "laid", "card": card, "from_row": False}:
                in_decks[rank_of(card)] -= 1
            case {"type": "flip_called" | "row_swapped", "cards": cards}:
                in_decks.update(map(rank_of, cards))


def flip_worth(turn: Turn, action: str) -> float:
    """A good card opens plays for us, now or from our next card, and none for the other seat."""
    _, card, _ = action.split()
    top, in_decks = rank_of(card), turn.notes["in_decks"]
    ours, theirs = list(turn.view["rows"][turn.seat]), turn.view["rows"][1 - turn.seat]
    ours.remove(card)
    next_fits = sum(count for rank, count in in_decks.items() if fits(rank, top)) / max(1, in_decks.total())
    we_follow = 1 if any(fits(rank_of(other), top) for other in ours) else next_fits
    they_follow = any(fits(rank_of(other), top) for other in theirs)
    return we_follow - they_follow - (card == "joker")
