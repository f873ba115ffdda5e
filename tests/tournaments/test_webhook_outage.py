import pytest

from games.webhooks import delivery
from games.webhooks.call import CallFailed


def answer(*_):
    return b"{}"


def refuse(*_):
    raise CallFailed("Could not connect.")


@pytest.mark.parametrize(("call", "dealt"), [(answer, 1), (refuse, 0)])
def test_a_webhook_bot_is_not_absent_until_a_worker_has_called_it(hall, monkeypatch, call, dealt):
    monkeypatch.setattr(delivery, "call", call)
    with monkeypatch.context() as worker_away:
        worker_away.setattr(delivery, "deliver", lambda *_: None)
        hall.bots("hooked", online=False, webhook_url="https://bot.example/")
        path = hall.start("hooked", "house:eager", matches_per_pairing=1)
        hall.wait(100)
        assert hall.get(path)["progress"]["done"] == 0
    hall.wait(6)
    hall.wait(1)
    assert (len(hall.live(path)), hall.get(path)["progress"]["done"]) == (dealt, 1 - dealt)
