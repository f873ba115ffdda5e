from games.models import Match


def test_a_bot_draws_exactly_with_its_copy_because_each_deal_is_played_from_both_seats(hall, submit, visit):
    owner = submit("rex")
    submit("rex")
    terms = {"format": "duel", "entrants": ["rex@2", "rex@1"], "options": {"max_moves": 6}, "sprt": {"elo1": 200}}
    path = f"/tournaments/{owner.ok('POST', '/tournaments', {'name': 'Duel', 'game': 'uno', **terms})['id']}"
    owner.ok("POST", f"{path}/start")
    hall.tasks.run()
    duel, matches = hall.get(path)["duel"], list(Match.objects.order_by("pairing__leg"))
    assert (duel["verdict"], duel["elo"]["value"], duel["matches"]) == ("h0", 0, len(matches))
    assert hall.api.all(f"{path}/duel")[-1] == duel
    seeds = [match.seed for match in matches]
    assert seeds[::2] == seeds[1::2]
    assert len(set(seeds)) == len(seeds) // 2
    assert owner.ok("GET", path)["seed"] is None

    seats = hall.api.ok("GET", f"/matches/{matches[0].pk}?text=true")["seats"]
    assert [seat["text"] for seat in seats] == ["rex #2", "rex #1"]
    page = visit().read(path)
    assert "<span>rex #1</span>" in page
    assert "<span>rex #2</span>" in page


def test_a_remote_bot_never_gets_a_deal_twice(hall):
    hall.bots("away")
    hall.start("away", "house:eager", format="duel")
    seeds = [match.seed for match in hall.live()]
    assert len(set(seeds)) == len(seeds) > 1
