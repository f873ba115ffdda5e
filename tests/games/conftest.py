from dataclasses import dataclass

import pytest

from tests.support.clients import Api

SEED = "01" * 32


@dataclass
class Duel:
    """A match between clients, and who is to move in it."""

    id: str
    clients: list[Api]

    def __getitem__(self, key):
        return {"id": self.id}[key]

    def seen_by(self, client):
        return client.match(self)

    @property
    def mover(self):
        return self.clients[self.clients[0].match(self)["to_act"][0]]

    @property
    def other(self):
        mover = self.mover
        return next(client for client in self.clients if client is not mover)

    def step(self, action=None):
        mover = self.mover
        return mover.move(mover.match(self), action)

    def post(self, client, turn, action):
        return client.post(f"/matches/{self.id}/moves", json={"turn": turn, "action": action})


@pytest.fixture
def seat_all():
    def seat_all(*clients, **terms):
        first, *others = clients
        match = first.new_match("me", *["open"] * len(others), **{"seed": SEED, **terms})
        for client in others:
            client.ok("POST", f"/matches/{match['id']}/join")
        return Duel(match["id"], list(clients))

    return seat_all


@pytest.fixture
def duel(seat_all, ada, bob):
    return seat_all(ada, bob)
