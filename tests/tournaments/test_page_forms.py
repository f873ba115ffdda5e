"""The site's forms, as people use them: with slips, double clicks and second tabs."""

import pytest

from tournaments.models import Schedule, Tournament

CUP = {"name": "Cup", "game": "flip", "format": "round_robin"}
CLUB = CUP | {"repeat": "cron", "cron": "0 18 * * sat-sun", "timezone": "europe/paris"}


def as_opened(visitor, path):
    """What a form sends if nothing is touched."""
    values = {field.name: field.value() for field in visitor.get(path).context["form"]}
    sent = {name: "on" if value is True else value for name, value in values.items() if value not in (None, False)}
    times = {name: f"{value:%Y-%m-%dT%H:%M}" for name, value in sent.items() if name in Tournament.TIMES}
    return visitor.form(path) | sent | times


@pytest.mark.parametrize(("model", "fields"), [(Tournament, CUP), (Schedule, CLUB)])
def test_a_double_click_on_create_makes_one(ada, visit, model, fields):
    organiser, path = visit(ada), f"/{model.kind}s/new"
    form = organiser.form(path, **fields)
    assert {organiser.post(path, form).url for _ in range(2)} == {f"/{model.kind}s/{model.objects.get().pk}"}


def test_the_duel_form_puts_the_chosen_bot_on_trial(ada, visit):
    ada.new_bot("v1"), ada.new_bot("v2")
    path = (
        visit(ada).submit("/tournaments/new", **CUP | {"format": "duel"}, first="v2", second="v1").request["PATH_INFO"]
    )
    assert ada.ok("POST", f"{path}/start")["entrants"] == ["v2", "v1"]


def test_every_term_is_set_on_the_form_with_times_in_its_zone(ada, visit):
    typed = {
        "name": "Term",
        "description": "Hello",
        "game": "uno",
        "format": "swiss",
        "rounds": "6",
        "stacking": "same",
        "private": "on",
        "max_entries_per_owner": "1",
        "move_seconds": "5",
        "entries_close_at": "2100-07-01T18:00",
        "timezone": "europe/paris",
    }
    page = visit(ada).submit("/tournaments/new", **typed)
    made = ada.ok("GET", page.request["PATH_INFO"])
    assert made["entries_close_at"] == "2100-07-01T16:00:00Z"
    assert (made["private"], made["rounds"], made["options"]["stacking"]) == (True, 6, "same")
    assert "1 Jul 2100, 18:00" in page.text
    assert f"/enter#code={made['entry_code']}" in page.text


def test_each_refusal_stands_beside_its_field_in_a_persons_words(ada, visit):
    organiser = visit(ada)
    for field, wrong in [
        ("timezone", {"timezone": "Mars"}),
        ("ends_at", {"ends_at": "2001-01-01T00:00"}),
        ("starts_at", {"starts_at": "0001-01-01T00:00", "timezone": "Asia/Tokyo"}),
        ("table_size", {"table_size": "3"}),
        ("move_seconds", {"move_seconds": "0"}),
        ("max_moves", {"max_moves": "0"}),
        ("second", {"format": "duel", "first": "house:eager", "second": "house:eager"}),
        ("__all__", {"matches_per_pairing": "20000"}),
    ]:
        errors = organiser.submit("/tournaments/new", **CUP | wrong).context["form"].errors
        assert list(errors) == [field]
        assert not set("`_") & set(errors[field][0])
    assert not Tournament.objects.exists()


def test_an_edit_changes_only_what_was_touched_even_from_a_stale_form(ada, visit):
    terms = CUP | {"starts_at": "2100-01-01T10:00:30Z", "rated": False, "options": {"max_moves": 9}}
    path, organiser = f"/tournaments/{ada.ok('POST', '/tournaments', terms)['id']}", visit(ada)
    stale = as_opened(organiser, f"{path}/edit")
    changed = ada.ok("PATCH", path, {"entries_close_at": "2099-01-01T00:00Z", "private": True})
    organiser.post(f"{path}/edit", stale | {"name": "Vase"})
    assert ada.ok("GET", path) == changed | {"name": "Vase"}


def test_a_schedule_is_edited_paused_run_and_deleted_by_its_organiser_alone(ada, bob, visit):
    organiser = visit(ada)
    path = organiser.submit("/schedules/new", **CLUB, entrants=["house:eager", "house:random"]).request["PATH_INFO"]
    before = ada.ok("GET", path)
    organiser.post(f"{path}/edit", as_opened(organiser, f"{path}/edit") | {"duration_minutes": "60"})
    other = visit(bob)
    assert other.get(f"{path}/edit").status_code == 403
    for action in ("pause", "run", "delete"):
        assert "Only the schedule" in other.submit(f"{path}/{action}").text
    assert ada.ok("GET", path) == before | {"duration_minutes": 60}
    assert "It is paused" in organiser.submit(f"{path}/pause").text
    assert organiser.submit(f"{path}/run").context["competition"].running
    assert "is deleted" in organiser.submit(f"{path}/delete").text


def test_a_mistyped_code_keeps_the_chosen_bot_and_speaks_no_api(hall, bob, visit):
    hall.bots("aa", "zz", owner=bob)
    page = visit(bob).submit(f"{hall.open(entry_code='sesame')}/enter", bot="zz", entry_code="sesam").text
    assert '<option value="zz" selected>' in page
    assert 'value="sesam"' in page
    assert "that is not it" in page
    assert "`" not in page


def test_an_invitation_opens_a_private_tournament_to_enter(hall, bob, visit):
    hall.bots("rex", owner=bob)
    path, student = hall.open("house:eager", private=True, entry_code="7 b"), visit(bob)
    assert "Entry code" in student.get(path).text
    assert "/signup?next=" in visit().read(f"{path}/enter?code=7b")
    invitation = student.read(f"{path}/enter?code=7b")
    assert "house:eager" not in invitation
    assert 'type="hidden" name="entry_code" value="7b"' in invitation
    assert "house:eager" in student.submit(f"{path}/enter", bot="rex", entry_code="7b").text
    assert student.submit(f"{path}/withdraw", bot="rex").request["PATH_INFO"] == "/tournaments"


def test_withdrawing_asks_first_and_again_if_the_tournament_has_started_since(hall, bob, visit):
    hall.bots("rex", owner=bob)
    path, owner = hall.open("rex", "house:eager"), visit(bob)
    assert f'href="{path}/withdraw?bot=rex"' in owner.read(path)
    warning = owner.get(f"{path}/withdraw?bot=rex").context["warning"]
    hall.organiser.ok("POST", f"{path}/start")
    asked = owner.submit(f"{path}/withdraw", bot="rex", warning=warning).context["warning"]
    assert "can't come back" in asked
    assert not hall.standings(path)["rex"]["withdrawn"]
    assert "rex is withdrawn" in owner.submit(f"{path}/withdraw", bot="rex", warning=asked).text
    assert "not entered any more" in owner.submit(f"{path}/withdraw", bot="rex", warning=asked).text


def test_the_organiser_removes_an_entrant(hall, visit):
    hall.bots("rex")
    path, organiser = hall.open("rex"), visit(hall.organiser)
    assert "Remove rex from Cup?" in organiser.read(f"{path}/withdraw?bot=rex")
    organiser.submit(f"{path}/withdraw", bot="rex")
    assert hall.get(path)["entrants"] == []
