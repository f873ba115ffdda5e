"""Playing at a table in a browser, and reading a match's page without one."""

import html
import re

TOWERS = ("u", "n", "o", "bang")


def shown(response):
    """The match that a page was served with."""
    return response.context["shown"]


def invitation(response):
    link = re.search(r'value="http://localhost([^"]+)" aria-label="Invitation link"', response.text)[1]
    return html.unescape(link)


def words(response):
    """A page's text, without its markup."""
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", response.text)).split())


def deal(people, terms, moves=()):
    """A match among these API clients, in this order, with its first moves made."""
    match = people[0].new_match("me", *(person.name for person in people[1:]), **terms)
    for person in people[1:]:
        person.ok("POST", f"/matches/{match['id']}/join")
    for seat, action in moves:
        people[seat].move(people[seat].match(match), action)
    return match


def moves_made(api, match):
    return [(entry["seat"], entry["action"]) for entry in api.log(match) if entry["kind"] == "move"]


def sit(page, match, query=""):
    page.goto(f"/matches/{match['id']}{query}")
    return page


def shows(page, seq):
    page.locator(f"#table[data-seq='{seq}']").wait_for()


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def faces(locator):
    return sorted(locator.evaluate_all("cards => cards.map(card => card.getAttribute('face'))"))


def click_card(page, face):
    # By its corner, which the next card never covers.
    page.locator(f".near .playable[data-face='{face}']").first.click(position={"x": 12, "y": 12})


def click_through(page, action):
    """Make an UNO move by clicking. A 7 must have several seats to choose from."""
    verb, *rest = action.split()
    if verb not in ("play", "keep"):
        return page.locator(f".choices [data-key='{action}']").click()
    face, *rest = rest
    if "uno" in rest:
        button(page, "UNO!").click()
    click_card(page, face)
    if face.startswith("wild"):
        button(page, rest[0].title()).click()
    if towers := [word for word in rest if word in TOWERS]:
        page.locator(f".choices [data-key='towers {' '.join(towers)}']").click()
    if rest and rest[-1].isdigit():
        page.locator(f".choices [data-key='seat {rest[-1]}']").click()
    return None
