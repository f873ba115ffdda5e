import re
import subprocess
import sys

from tests.support.servers import ROOT, clean_environment


def test_it_serves_two_rooms_at_once_and_keeps_each_hand_private(server):
    owner = server.person()
    env = clean_environment(CARDHALL_SERVER=server.url, CARDHALL_KEY=owner.key)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
    opening = [
        *("kitchen mo draw", "kitchen mo join", "kitchen lu join", "kitchen al join", "kitchen al leave"),
        *("porch mo JOIN", "porch al join", "kitchen mo start", "porch al start"),
    ]
    said, winners = [], {}
    with subprocess.Popen([sys.executable, ROOT / "examples" / "chat_app.py"], env=env, **pipes) as app:
        print(*opening, sep="\n", file=app.stdin)
        while len(winners) < 2:
            said.append(line := app.stdout.readline())
            assert line, said
            assert "Sorry" not in line or len(said) == 1, said
            if offer := re.match(r"@(\w+) #(\w+) You may: (.*)", line):
                if (action := offer[3].split(", ")[-1]) not in ("uno", "catch"):
                    print(offer[2], offer[1], action, file=app.stdin)
                elif others := [each for each in offer[3].split(", ") if each not in ("uno", "catch")]:
                    print(offer[2], offer[1], others[-1], file=app.stdin)
            elif won := re.match(r"#(\w+) (\w+) wins", line):
                winners[won[1]] = won[2]
        app.stdin.close()
        assert app.wait(30) == 0

    assert said[0] == "@mo #kitchen Sorry: There is no table here. Say `join`.\n"
    assert not [line for line in said if line.startswith("#") and "Hand" in line]
    guests = {guest["display_name"]: guest["name"] for guest in owner.all("/guests")}
    tables = {match["metadata"]["room"]: match for match in owner.all("/matches", player=guests["mo"])}
    assert [seat["display_name"] for seat in tables["kitchen"]["seats"]] == ["mo", "lu"]
    for room, match in tables.items():
        assert match["seats"][match["result"]["ranks"].index(1)]["display_name"] == winners[room]
        moves = [line for line in said if re.match(rf"#{room} \w+: ", line)]
        assert len(moves) == match["seq"] - 1
