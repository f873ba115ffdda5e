"""Work that spans apps. Each function calls the apps that have a part in it, in order.

An app below reaches this package only through the interface in its own `workflows.py`, and `settings.WORKFLOWS` names
the module that provides each.
"""

from typing import TYPE_CHECKING

if TYPE_CHECKING:  # has mypy check that each module fits its interface
    from games.workflows import Workflows as ForGames
    from hosting.workflows import Workflows as ForHosting
    from players.workflows import Moderation
    from players.workflows import Workflows as ForPlayers

    from . import accounts, matches, moderation, uploads

    _PROVIDED: tuple[ForPlayers, ForGames, Moderation, ForHosting] = (accounts, matches, moderation, uploads)
