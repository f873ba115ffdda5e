from high_card import HighCard

from cardhall.conformance import Conformance


class TestHighCard(Conformance):
    game = HighCard
