"""How requests share the web process's few threads.

`lanes` keeps a queue for each kind of request, and runs the moves that queue up as a group. `pauses` lets the requests
of a group share one query or one commit.
"""
