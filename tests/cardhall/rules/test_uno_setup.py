"""Choosing the dealer, dealing, and the card that opens a round."""

import pytest

from cardhall.rules import OPEN, engine, get_game, tell
from tests.cardhall.rules.positions import Deck, hand, of_type, play, table

# Fourteen cards that both decks have. Seat 0 deals, so seat 1 gets the blue ones.
HANDS = " ".join(f"{color}-{number}" for number in range(2, 9) for color in ("blue", "green"))
SEAT_0_DEALS = "red-9 red-1"


@pytest.fixture
def deal(monkeypatch):
    def deal(slug, stock, cut=SEAT_0_DEALS, seats=2):
        """`cut` and then the hands and `stock` are the top cards of the first two shuffles."""
        rules, stacked = get_game(slug), []
        for faces in (cut, f"{HANDS} {stock}"):
            deck = Deck(rules.sides, rules.sides[0])
            stacked.append(deck.take(faces) + bytearray(deck.left))
        monkeypatch.setattr(engine, "shuffled", lambda cards, seed, count: stacked[count])
        game, events = rules.start(seats, bytes(32))
        return game, tell(events, OPEN)

    return deal


@pytest.mark.parametrize(
    ("cut", "dealer"),
    [
        ("red-3 red-8 red-5", 1),
        ("wild red-skip red-1", 2),
        ("red-8 red-2 blue-8 red-1 red-4", 2),
        ("red-8 blue-8 green-8 red-1 red-4 blue-4 red-6 red-5", 1),
    ],
    ids=["highest deals", "symbols count nothing", "tied seats draw again", "and again"],
)
def test_the_cut_chooses_the_dealer(deal, cut, dealer):
    assert table(deal("uno-flip", "", cut, seats=3)[0], "dealer") == dealer


def test_the_lowest_tied_seat_deals_when_the_cut_runs_out_of_cards(deal):
    light = get_game("uno-flip").sides[0]
    pairs = " ".join(face.name for face in sorted(light.faces, key=lambda face: face.number))
    assert table(deal("uno-flip", "", pairs)[0], "dealer") == 0


def test_cards_are_dealt_one_at_a_time_from_the_dealers_left(deal):
    game, _ = deal("uno-flip", "red-5")
    assert hand(game, 1) == "blue-2 blue-3 blue-4 blue-5 blue-6 blue-7 blue-8"
    assert table(game, "top", "color", "current", "direction", "side") == ("red-5", "red", 1, 1, "light")


def test_wild_draws_go_to_the_bottom_instead_of_opening(deal):
    game, _ = deal("uno-power-grab", "wild-draw-four wild-draw-four red-5")
    assert table(game, "top", "draw_count") == ("red-5", 97)
    assert game.side.show(game.draw_pile[:2]) == ["wild-draw-four"] * 2


@pytest.mark.parametrize(("face", "held"), [("red-draw-one", 8), ("red-draw-two", 9), ("red-skip", 7)])
def test_an_opening_attack_hits_the_dealers_left(deal, face, held):
    assert table(deal("uno-power-grab", face)[0], "counts", "current") == ([7, held], 0)


def test_after_an_opening_reverse_the_dealer_starts_even_with_two_seats(deal):
    assert table(deal("uno-flip", "red-reverse")[0], "current", "direction") == (0, -1)


@pytest.mark.parametrize(("slug", "face"), [("uno-flip", "wild"), ("uno-power-grab", "wild-grab")])
def test_the_dealers_left_names_the_colour_of_an_opening_wild_and_then_plays(deal, slug, face):
    game, _ = deal(slug, face)
    assert table(game, "phase", "color") == ("color", None)
    assert game.legal(1) == ["color blue", "color green", "color red", "color yellow"]
    assert play(game, "color blue") == [{"type": "color_named", "seat": 1, "color": "blue"}]
    assert table(game, "phase", "color", "current") == ("play", "blue", 1)


@pytest.mark.parametrize("face", ["red-grab-two", "red-1-u", "wild-grab"])
def test_an_opening_card_takes_no_tower(deal, face):
    assert set(table(deal("uno-power-grab", face)[0], "towers").values()) == {None}


def test_an_opening_grab_two_is_matched_by_colour_only_until_a_card_is_played(deal):
    game, _ = deal("uno-power-grab", "red-grab-two blue-grab-two wild-grab")
    play(game, "draw")
    assert game.legal(1) == ["pass"]
    play(game, "pass", "draw")
    assert "play wild-grab red u" in game.legal(0)


def test_an_opening_flip_turns_everything_over(deal):
    game, events = deal("uno-flip", "red-flip")
    assert of_type(events, "flipped") == [{"side": "dark", "top": table(game, "top")}]
    assert table(game, "side", "current", "phase") == ("dark", 1, "play")


def test_an_opening_flip_onto_a_wild_has_the_dealers_left_name_the_colour_and_play(deal):
    game, _ = deal("uno-flip", "green-flip/wild-draw-color")
    play(game, "color teal")
    assert table(game, "top", "color", "current", "counts") == ("wild-draw-color", "teal", 1, [7, 7])
