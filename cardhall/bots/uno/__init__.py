"""The house bots that know the UNO games."""

from cardhall.bots.house import usual_bots

from . import master, searcher, tactician
from .tactician import gamble, hoard, spoil

BOTS = usual_bots(gamble, hoard, spoil, tactician.choose, searcher.choose, master.choose, master.load)
