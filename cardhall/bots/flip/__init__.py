"""The house bots that know Flip."""

from cardhall.bots.house import habit_bots, master_bot, searcher_bot, tactician_bot

from . import habits, master, searcher, tactician

BOTS = (
    *habit_bots(habits.gamble, habits.hoard, habits.spoil),
    tactician_bot(tactician.choose),
    searcher_bot(searcher.choose),
    master_bot(master.choose, master.network),
)
