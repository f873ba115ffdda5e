"""The MCP server's tools. A tool's docstring is what the model reads about it."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import CallToolResult

from cardhall.bots import house_bots
from cardhall.errors import KitError
from cardhall.online.client import Client, Json, Unavailable, take_seat
from cardhall.online.connections import ServerConnection
from cardhall.rules import GAMES, BadSetup, get_game, rules_text

from .matches import AgentMatch, LocalAgentMatch

_INSTRUCTIONS = "Play card games. Read `rules`, call `start_match`, and then call `make_move` until there is a result."


@contextmanager
def _refusals_for_the_model() -> Iterator[None]:
    try:
        yield
    except Unavailable as problem:
        raise ToolError(f"{problem} If you were making a move, get_turn shows whether it was made.") from None
    except (KitError, BadSetup) as problem:
        raise ToolError(str(problem)) from None


def _on_server(client: Client, match: Json) -> AgentMatch:
    return AgentMatch(ServerConnection(client, match["id"], retry=False), match)


class Tools:
    def __init__(self, client: Client | None) -> None:
        """With no client, matches are played in this process."""
        self._client = client
        self._matches: dict[str, AgentMatch] = {}

    def games(self) -> str:
        """List the games, with their options and the house bots that you can play against, weakest first."""
        return "\n\n".join(
            f"{slug}: {game.title}, for {game.min_seats} to {game.max_seats} players. {game.pitch}\n"
            f"Opponents: {', '.join(house_bots(slug))}\n"
            + "\n".join(f"Option {option.name}: {option.help}" for option in game.known_options)
            for slug, game in GAMES.items()
        )

    def rules(self, game: str, options: dict[str, Any] | None = None) -> str:
        """The rules of a game, as it is played with these options."""
        return rules_text(game, {**get_game(game).rated_options, **(options or {})})

    def start_match(self, game: str, opponents: list[str], options: dict[str, Any] | None = None) -> CallToolResult:
        """Start a match, and get your first turn. An opponent is a house bot, such as "house:eager".

        On a server it may also be a player's name, or "open". The option target_score=1 plays one round of UNO.
        """
        rules, opponents = get_game(game), [name.strip().lower() for name in opponents]
        settled = rules.check_setup(len(opponents) + 1, {**rules.rated_options, **(options or {})})
        if self._client is None:
            started: AgentMatch = LocalAgentMatch(rules, opponents, settled)
        else:
            terms: dict[str, Any] = {"game": rules.slug, "seats": ["me", *opponents], "options": settled}
            if all(name.startswith("house:") for name in opponents):
                terms["clock"] = None  # no one is kept waiting, however long the model takes
            started = _on_server(self._client, self._client.create("/matches", terms))
        self._matches[started.id] = started
        return started.turn()

    def get_turn(self, match: str) -> CallToolResult:
        """See your turn again, or wait for it. On a server this also takes a seat in a match that waits for you."""
        return self._find(match).turn()

    def make_move(self, match: str, action: str) -> CallToolResult:
        """Play one of your legal actions. You get your next turn that has a real choice, or the result."""
        return self._find(match).move(action)

    def resign(self, match: str) -> CallToolResult:
        """Give up a match."""
        return self._find(match).resign()

    def _find(self, match: str) -> AgentMatch:
        if (match := match.strip().lower()) not in self._matches:
            if self._client is None:
                raise KitError(f"There is no match {match[:40]!r}. Call start_match.")
            self._matches[match] = _on_server(self._client, take_seat(self._client, match))
        return self._matches[match]


def build_server(client: Client | None) -> MCPServer[Any]:
    server, tools = MCPServer("cardhall", instructions=_INSTRUCTIONS, log_level="WARNING"), Tools(client)
    for tool in (tools.games, tools.rules, tools.start_match, tools.get_turn, tools.make_move, tools.resign):
        server.add_tool(_refusals_for_the_model()(tool), structured_output=False)
    return server
