"""UNO with stacking in a text chat. One account serves every room's table, and one loop follows them all.

    CARDHALL_KEY=ch_… python examples/chat_app.py

The chat is standard input and output: type `ROOM USER MESSAGE`, as in `kitchen mo join`. To serve a real chat service,
replace `say` and `read_chat`. The messages are `join`, `leave`, `start`, `resign`, or an action such as `play red-5`.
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
    """The last log entry that the room has been told of."""
    turns: dict[str, int] = field(default_factory=dict)
    """Each guest's `you.turn`, which makes a move safe to send twice."""


def say(to: str, text: str) -> None:
    """`to` is #room, or @user for what only that user may see."""
    print(to, text, flush=True)


class ChatApp:
    def __init__(self, http: httpx.AsyncClient) -> None:
        self.http = http
        self.guests: dict[str, str] = {}  # by chat user
        self.tables: dict[str, Table] = {}  # by room

    async def call(self, method: str, path: str, body: Json | None = None) -> Json:
        response = await self.http.request(method, path, json=body)
        if response.is_error:
            raise Refused(response.json()["detail"])
        answer: Json = response.json()
        return answer

    async def hear(self, room: str, user: str, message: str) -> None:
        if user not in self.guests:
            self.guests[user] = (await self.call("POST", "/guests", {"display_name": user}))["name"]
        guest = self.guests[user]
        if message == "join" and room not in self.tables:
            terms = {**TERMS, "seats": ["open"] * SEATS, "metadata": {"room": room}}
            self.tables[room] = Table((await self.call("POST", "/matches", terms))["id"])
        if (table := self.tables.get(room)) is None:
            raise Refused("There is no table here. Say `join`.")
        path = f"/matches/{table.id}"
        if message == "start":
            await self.call("POST", f"{path}/start")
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
                news = await self.call("POST", "/play", {"as": "guests", "seen": seen, "wait": 5})
            except (Refused, httpx.TransportError) as problem:
                print(f"Trying again: {problem}", file=sys.stderr)
                await asyncio.sleep(1)
                continue
            for match in news["turns"] + news["ended"]:
                self.tell(match)

    def tell(self, match: Json) -> None:
        room, you = match["metadata"]["room"], match["you"]
        if match["status"] != "active" and room not in self.tables:
            return  # an ending comes once for each guest
        table = self.tables.setdefault(room, Table(match["id"]))  # after a restart, `metadata` finds the room again
        users = [seat["display_name"] for seat in match["seats"]]
        for entry in match.get("log", []):
            if entry["seq"] > table.seq and entry["kind"] == "move":
                say(f"#{room}", f"{users[entry['seat']]}: {entry['action']}")
        table.seq, table.turns[match["player"]] = match["seq"], you["turn"]
        if match["status"] == "active":
            view = match["view"]
            say(
                f"@{users[you['seat']]}",
                f"#{room} Top: {view['top']} ({view['color']}). Hand: {' '.join(view['hand'])}",
            )
            say(f"@{users[you['seat']]}", f"#{room} You may: {', '.join(you['legal'])}")
        else:
            result = match["result"]
            say(f"#{room}", f"{users[result['ranks'].index(1)]} wins!" if result else "The table is closed.")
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
        app, page = ChatApp(http), "/guests"
        while page:
            listed = await app.call("GET", page)
            app.guests |= {guest["display_name"]: guest["name"] for guest in listed["results"]}
            page = listed["next"]
        following = asyncio.create_task(app.follow_tables())
        await app.read_chat()
        following.cancel()


if __name__ == "__main__":
    asyncio.run(main())
