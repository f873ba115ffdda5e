"""The rules, bots and board that the UNO games share. Each game is a folder in here, and states only what differs."""
