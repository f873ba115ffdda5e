"""The house bots that know the UNO games."""

from cardhall.bots.house import master_bot, searcher_bot, tactician_bot

from . import master, searcher, tactician

BOTS = (tactician_bot(tactician.choose), searcher_bot(searcher.choose), master_bot(master.choose, master.load))
