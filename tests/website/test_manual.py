import ast
import html
import re

from cardhall.rules import GAMES
from tests.support.servers import ROOT


def test_every_page_is_reached_from_the_contents_and_its_links_and_pictures_work(visit):
    reader = visit()
    pages = {"/manual": reader.read("/manual")}
    pages |= {path: reader.read(path) for path in re.findall(r'href="(/manual/[^"#]+)"', pages["/manual"])}
    assert len(pages) == len([*ROOT.glob("docs/**/*.md"), "changelog", "contributing", "security"])
    for path, text in pages.items():
        for target, anchor in re.findall(r'href="(/manual/[^"#]+)?#([^"]+)"', text):
            assert f'id="{anchor}"' in pages[target or path], (path, anchor)
        for picture in re.findall(r'<img[^>]* src="(/manual[^"]+)"', text):
            assert reader.get(picture)["Content-Type"] == "image/png"
        assert not re.search(r'href="[^"]*\.md\b', text.replace('href="https', ""))


def test_nothing_but_the_manual_is_served(visit):
    for name in ("../pyproject.toml", "%2e%2e/README", "openapi.json", "images", "nothing"):
        assert visit().get(f"/manual/{name}").status_code == 404


def test_the_editor_has_a_real_turn_of_each_game_beside_it(ada, visit):
    ada.new_bot("zed")
    examples = re.findall(r'data-is="([\w-]+)" hidden>.*?<pre>(.*?)</pre>', visit(ada).read("/bots/zed"), re.DOTALL)
    assert [game for game, _ in examples] == list(GAMES)
    assert all(len(ast.literal_eval(html.unescape(legal))) > 2 for _, legal in examples)
