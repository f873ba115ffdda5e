"""Bots that play on through any outage, and remember every move that the server acknowledged."""

import itertools
import json
import threading
from contextlib import suppress
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx

from .clients import Api
from .servers import wait_for


def moves_for(turns):
    return [{"match": m["id"], "turn": m["you"]["turn"], "action": m["you"]["legal"][-1]} for m in turns]


class Patient(Api):
    """Does as a 503 says, since a few still come in the moment after an outage."""

    def request(self, *arguments, **options):
        send = partial(super().request, *arguments, **options)
        return wait_for(lambda: (response := send()).status_code != 503 and response, what="an end to the 503s")

    @classmethod
    def like(cls, client):
        return cls(client.url, client.name, client.key)


class Witness(threading.Thread):
    """Dials out, turning to the next address when one fails. It sends its moves in batches, or else one by one."""

    def __init__(self, bot, urls, batches):
        super().__init__(name=bot.name, daemon=True)
        self.batches = batches
        self.pause = 0.1
        self.acknowledged = []
        self.told_to_retry = 0
        self.surprises = []
        self._clients = itertools.cycle([Api(url, bot.name, bot.key) for url in urls])
        self._leaving = threading.Event()

    def run(self):
        moves = []
        with suppress(InterruptedError):
            while True:
                reply = self._post("/play", {"moves": moves, "wait": 0 if moves else 1}).json()
                results = zip(moves, reply["results"], strict=True)
                self.acknowledged += [move for move, result in results if result["ok"]]
                self._leaving.wait(self.pause)
                moves = moves_for(reply["turns"])
                while moves and not self.batches:
                    move = moves.pop()
                    body = {"turn": move["turn"], "action": move["action"]}
                    if self._post(f"/matches/{move['match']}/moves", body).is_success:
                        self.acknowledged.append(move)

    def _post(self, path, body):
        """The same request, until it has an answer."""
        while not self._leaving.is_set():
            with suppress(httpx.TransportError):
                response = next(self._clients).post(path, json=body)
                if response.status_code in (200, 409, 422):
                    return response
                if response.status_code == 503 and int(response.headers.get("Retry-After", 0)) > 0:
                    self.told_to_retry += 1
                else:
                    self.surprises.append(f"{path}: {response.status_code} {response.text}")
            self._leaving.wait(0.1)
        raise InterruptedError

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self._leaving.set()
        self.join()


class _Answer(BaseHTTPRequestHandler):
    def do_POST(self):
        with suppress(OSError, ValueError):  # the caller was killed
            turns = json.loads(self.rfile.read(int(self.headers["content-length"])))["turns"]
            if turns and (action := self.server.during_next_call):
                self.server.during_next_call = None
                action()
            body = json.dumps({"moves": moves_for(turns)}).encode()
            self.send_response(200)
            self.send_header("content-length", len(body))
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, *_):
        pass


class WebhookBot(ThreadingHTTPServer):
    during_next_call = None

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Answer)
        self.url = f"http://127.0.0.1:{self.server_port}/"
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()
