"""UNO with stacking in a text chat. One account serves every room's table, and one loop follows them all.

    CARDHALL_KEY=ch_… python examples/chat_app.py

The chat is standard input and output: type `ROOM USER MESSAGE`, as in `kitchen mo join`. To serve a real chat service,
replace `say` and `read_chat`. The messages are `join`, `leave`, `bot`, `start`, `resign`, or an action.
"""

import asyncio
import os
import sys
from dataclasses import dataclass, field
from typing import Any

import httpx

Json = dict[str, Any]

SEATS = 6
TERMS = {"game": "uno", "options": {"stacking": "same", "target_score": 1}, "clock": None, "private": True}


class Refused(Exception):
    """The server said no, and why."""


@dataclass
class Table:
    id: str
    seq: int = 0
    told: int = 0
    """The last log entry that the room has been told of."""
    turns: dict[str, int] = field(default_factory=dict)
    """Each guest's `you.turn`, which makes a move safe to send twice."""


def say(to: str, text: str) -> None:
    """`to` is #room, or @user for what only that user may see."""
    for line in text.splitlines():
        print(to, line, flush=True)


class ChatApp:
    def __init__(self, http: httpx.AsyncClient) -> None:
        self.http = http
        self.tables: dict[str, Table] = {}  # by room

    async def call(self, method: str, path: str, body: Json | None = None) -> Json:
        response = await self.http.request(method, path, json=body)
        if response.is_error:
            raise Refused(response.json()["detail"])
        answer: Json = response.json()
        return answer

    async def hear(self, room: str, user: str, message: str) -> None:
        guest = (await self.call("POST", "/guests", {"external_id": user, "display_name": user}))["name"]
        if message == "join" and room not in self.tables:
            terms = {**TERMS, "seats": ["open"] * SEATS, "metadata": {"room": room}}
            self.tables[room] = Table((await self.call("POST", "/matches", terms))["id"])
        if (table := self.tables.get(room)) is None:
            raise Refused("There is no table here. Say `join`.")
        path = f"/matches/{table.id}"
        if message == "start":
            await self.call("POST", f"{path}/start")
        elif message == "bot":
            await self.call("POST", f"{path}/fill", {"bot": "house:eager"})
        elif message in ("join", "leave", "resign"):
            await self.call("POST", f"{path}/{message}", {"player": guest})
            say(f"#{room}", f"{user} {message}s.")
        else:
            await self.call(
                "POST", f"{path}/moves", {"player": guest, "turn": table.turns.get(guest, 0), "action": message}
            )

    async def follow_tables(self) -> None:
        """The one loop. It waits for a turn or an ending at any table."""
        while True:
            seen = {table.id: table.seq for table in self.tables.values()}
            try:
                news = await self.call("POST", "/play?text=true", {"as": "guests", "seen": seen, "wait": 5})
                for match in news["turns"] + news["ended"]:
                    await self.tell(match)
            except (Refused, httpx.TransportError) as problem:
                print(f"Trying again: {problem}", file=sys.stderr)
                await asyncio.sleep(1)

    async def tell(self, match: Json) -> None:
        room, you = match["metadata"]["room"], match["you"]
        if match["status"] != "active" and room not in self.tables:
            return  # an ending comes once for each guest
        table = self.tables.setdefault(room, Table(match["id"]))  # after a restart, `metadata` finds the room again
        # With no `player`, the log is a spectator's, so the whole room may read it.
        for entry in (await self.call("GET", f"/matches/{table.id}/log?text=true&after={table.told}"))["results"]:
            say(f"#{room}", entry["text"])
            table.told = entry["seq"]
        table.seq, table.turns[match["player"]] = match["seq"], you["turn"]
        if match["status"] == "active":
            say(f"@{match['seats'][you['seat']]['display_name']} #{room}", you["text"])
        else:
            del self.tables[room]

    async def read_chat(self) -> None:
        while line := await asyncio.to_thread(sys.stdin.readline):
            match line.split(maxsplit=2):
                case [room, user, message]:
                    try:
                        await self.hear(room, user, message.strip().lower())
                    except (Refused, httpx.TransportError) as problem:
                        say(f"@{user}", f"#{room} Sorry: {problem}")
                case _:
                    print("Type ROOM USER MESSAGE, as in: kitchen mo join", file=sys.stderr)


async def main() -> None:
    server = os.environ.get("CARDHALL_SERVER", "http://127.0.0.1:8000").rstrip("/")
    key = os.environ.get("CARDHALL_KEY") or sys.exit("Set CARDHALL_KEY to the key of the app's account.")
    async with httpx.AsyncClient(
        base_url=f"{server}/api/v1", headers={"Authorization": f"Bearer {key}"}, timeout=30
    ) as http:
        app = ChatApp(http)
        following = asyncio.create_task(app.follow_tables())
        await app.read_chat()
        following.cancel()


if __name__ == "__main__":
    asyncio.run(main())
