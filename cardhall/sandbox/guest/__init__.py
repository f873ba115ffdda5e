"""The code that runs inside the Python runner, on its own CPython. The host never imports it.

It is no part of the sandbox's defence, since a bot can undo all of it. It only makes ordinary Python work where
any call to the system would stop the instance.
"""
