"""The house bots that know the UNO games."""

from cardhall.bots.house import searcher_bot, tactician_bot

from . import searcher, tactician

BOTS = (tactician_bot(tactician.choose), searcher_bot(searcher.choose))
