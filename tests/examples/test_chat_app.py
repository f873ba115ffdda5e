import re
import subprocess
import sys

from tests.support.servers import ROOT, clean_environment


def tables(owner, guest):
    return {match["metadata"]["room"]: match for match in owner.all("/matches", player=guest["name"])}


def test_it_serves_two_rooms_at_once_and_keeps_each_hand_private(server):
    owner = server.person()
    env = clean_environment(CARDHALL_SERVER=server.url, CARDHALL_KEY=owner.key)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
    opening = [
        *("kitchen mo draw", "kitchen mo join", "kitchen lu join", "kitchen al join", "kitchen al leave"),
        *("porch mo JOIN", "porch mo bot", "kitchen mo start", "porch mo start"),
    ]
    said, winners = [], {}
    with subprocess.Popen([sys.executable, ROOT / "examples" / "chat_app.py"], env=env, **pipes) as app:
        print(*opening, sep="\n", file=app.stdin)
        while len(winners) < 2:
            said.append(line := app.stdout.readline())
            assert line, said
            assert "Sorry" not in line or len(said) == 1, said
            if asked := re.match(r"@(\w+) #(\w+) Your move", line):
                user, room = asked.groups()
                (guest,) = owner.all("/guests", external_id=user)
                table = tables(owner, guest)[room]
                you = owner.match(table, player=guest["name"])["you"]
                print(room, user, max(set(you["legal"]) - {"uno"}), file=app.stdin)
            elif won := re.match(r"#(\w+) .* (\w+) won!", line):
                winners[won[1]] = won[2]
        app.stdin.close()
        assert app.wait(30) == 0

    assert said[0] == "@mo #kitchen Sorry: There is no table here. Say `join`.\n"
    assert {line[0] for line in said if re.search(r"Your hand|received", line)} == {"@"}
    played = tables(owner, *owner.all("/guests", external_id="mo"))
    assert [seat["display_name"] for seat in played["kitchen"]["seats"]] == ["mo", "lu"]
    assert [seat["player"] for seat in played["porch"]["seats"]][1] == "house:eager"
    for room, match in played.items():
        assert owner.match(match, text="true")["result"]["text"] == f"{winners[room]} won!"
        told = [
            line for line in said if line.startswith(f"#{room} ") and not line.endswith((" joins.\n", " leaves.\n"))
        ]
        assert len(told) == match["seq"]
