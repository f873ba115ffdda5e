"""A Cardhall bot. `choose` is called whenever it may move, and returns one of `turn.legal`."""

from cardhall import Turn


def choose(turn: Turn) -> str | None:
    # Free gains come first: call UNO late, catch a player who forgot to, or call a flip.
    for call in ("uno", "catch", "flip"):
        if call in turn.legal:
            return call
    if turn.game == "flip":
        return turn.rng.choice(turn.legal)
    return max(turn.legal, key=lambda action: worth(action, turn.view["hand"]))


def worth(action: str, hand: list[str]) -> float:
    """How good an UNO action looks. They read like "draw", "play red-5 uno", "play wild blue" or "color red"."""
    verb, *words = action.split()
    if verb == "color":
        return held(words[0], hand)
    if verb not in ("play", "keep"):
        return -1 if verb == "challenge" else 0

    face = words[0]
    calls_uno = words[-1] == "uno"
    if face.startswith("wild"):
        # A wild always fits, so save it until nothing else does.
        named = words[1] if verb == "play" else ""
        return 1 + held(named, hand) / 100 + calls_uno
    # Stay in the colour that we hold most of.
    return 10 + held(face.split("-")[0], hand) + calls_uno


def held(color: str, hand: list[str]) -> int:
    return sum(face.startswith(f"{color}-") for face in hand)
