"""Staff are spectators."""

import html
import re

import pytest
from django.contrib import admin

from common.admin.display import list_url, url_of
from games.models import Incident, LogPack, LogRow, Match, Webhook
from games.services import maintenance
from games.storage import logs
from players.models import Key, Player

BOTH_MOVE = "11" * 32  # a deal of Flip in which each seat has a card to play
SECRET_FIELDS = {
    Match: ["seed", "state", "invite_token", "movable", "seat_states"],
    LogRow: ["action", "events", "match__seed"],
    LogPack: ["data"],
    Incident: ["secret_detail", "match__seed", "player__password"],
    Player: ["password", "webhook_secret", "webhook_url", "owner__password"],
    Key: ["digest"],
    Webhook: ["results", "player__webhook_secret"],
}


@pytest.fixture
def running(ada, bob):
    """A match in beats, where ada's move is hidden until bob has made his."""
    match = ada.new_match("me", "open", game="flip", options={"pace": "beats"}, invite_only=True, seed=BOTH_MOVE)
    bob.ok("POST", f"/matches/{match['id']}/join", {"token": match["invite_token"]})
    ada.move(ada.match(match))
    return Match.objects.get()


def pages(admin_site, *models):
    """Each list, each row's page and each page that confirms an operation."""
    for model in models:
        yield admin_site.page(list_url(model)).text
        for pk in model.objects.order_by("-pk").values_list("pk", flat=True)[:2]:
            for slug in ["", *(f"{kind.slug}/" for kind in admin.site.get_model_admin(model).operations)]:
                yield admin_site.page(url_of(model, pk) + slug).text


def test_no_page_holds_a_secret_and_no_search_or_lookup_finds_one(admin_site, ada, running):
    ada.new_bot("adabot")
    bot = Player.objects.get(name="adabot")
    Player.objects.filter(pk=bot.pk).update(webhook_url="https://bot.example/t0ken", webhook_secret="whsec_hush")
    Webhook.objects.create(player=bot, results=[{"detail": "your-legal-moves"}])
    Incident.objects.create(player=bot, match=running, kind="timeout", detail="Too slow.", secret_detail="held-a-wild")
    secrets = {
        Match: [running.seed, running.invite_token],
        Incident: ["held-a-wild"],
        Player: ["t0ken", "whsec_hush", *Player.objects.values_list("password", flat=True)],
        Key: list(Key.objects.values_list("digest", flat=True)),
        Webhook: ["your-legal-moves"],
    }
    shown = html.unescape("".join([admin_site.page("/admin/").text, *pages(admin_site, *secrets)]))
    assert "Too slow." in shown
    for model, texts in secrets.items():
        assert [text for text in texts if text in shown] == []
        assert [text for text in texts[:3] if admin_site.rows(model, q=text)] == []
    for model, fields in SECRET_FIELDS.items():
        for lookup in (f"{field}{how}" for field in fields for how in ("", "__startswith", "__gte")):
            assert admin_site.get(list_url(model), {lookup: "a"}).status_code == 400, lookup

    maintenance.void(running.pk)
    shown = "".join(pages(admin_site, Match, Incident))
    assert running.seed in shown
    assert "held-a-wild" in shown


@pytest.mark.parametrize("form", [LogRow, LogPack])
def test_pages_are_the_same_whatever_the_hidden_cards_and_moves_are(admin_site, running, form):
    def seen():
        return [
            re.sub(r'(csrfmiddlewaretoken|idempotency_key)" value="\w+', "", page)
            for page in pages(admin_site, Match, form)
        ]

    def store(action):
        LogPack.objects.all().delete()
        LogRow.objects.all().delete()
        logs.append([(running, [move._replace(action=action)])])
        if form is LogPack:
            logs.pack(running.pk)
        form.objects.update(id=1)

    move = logs.read(running)[-1]
    assert move.action != move.shown_action
    store(move.action)
    before = seen()
    store("some-other-move")
    Match.objects.update(state={"hands": "other"}, seed="ab" * 32, movable=0)
    assert seen() == before

    Match.objects.update(ended_at=running.created_at)
    assert "some-other-move" in "".join(pages(admin_site, form))


def test_the_deal_is_told_as_to_a_spectator(admin_site, api, ada):
    match = ada.new_match("me", "open", game="uno-power-grab", seed="22" * 32)
    api.sign_up("cy").ok("POST", f"/matches/{match['id']}/join")
    public = api.get(f"/matches/{match['id']}/log").text
    private = {card for card in ada.match(match)["view"]["hand"] if f'"{card}"' not in public}
    assert private
    shown = html.unescape("".join(pages(admin_site, Match, LogRow)))
    assert [card for card in private if f'"{card}"' in shown] == []
    maintenance.void(match["id"])
    shown = html.unescape("".join(pages(admin_site, LogRow)))
    assert all(f'"{card}"' in shown for card in private)


def test_no_list_is_ordered_by_a_secret(admin_site, running):
    for model, fields in SECRET_FIELDS.items():
        every_column = ".".join(map(str, range(20)))
        order = admin_site.page(list_url(model), o=every_column).context["cl"].queryset.query.order_by
        assert not {name.lstrip("-") for name in order} & set(fields)
