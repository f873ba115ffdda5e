"""The manual: the Markdown of docs/, as pages of the site."""

from functools import cache
from itertools import pairwise
from pathlib import Path

from django.http import FileResponse, Http404, HttpRequest, HttpResponseBase
from django.shortcuts import render
from django.urls import reverse
from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.anchors import anchors_plugin

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel has the manual inside the package, and a checkout has it at the top.
_ROOT = _PACKAGE / "manual" if (_PACKAGE / "manual").is_dir() else _PACKAGE.parent
_DOCS = _ROOT / "docs"
_CONTENTS = _DOCS / "README.md"
_MARKDOWN = MarkdownIt("js-default").use(anchors_plugin, max_level=4)


@cache
def _files() -> dict[str, Path]:
    """By the name in its address."""
    return {
        **{path.relative_to(_DOCS).as_posix().removesuffix(".md"): path for path in _DOCS.rglob("*.md")},
        **{f"images/{path.name}": path for path in _DOCS.glob("images/*.png")},
        **{name.lower(): _ROOT / f"{name}.md" for name in ("CHANGELOG", "CONTRIBUTING", "SECURITY")},
    }


def page(request: HttpRequest, name: str = "README") -> HttpResponseBase:
    if (path := _files().get(name)) is None:
        raise Http404
    if path.suffix == ".png":
        return FileResponse(path.open("rb"))
    title, html = _render(path)
    return render(request, "website/manual.html", {"title": title, "html": html, "contents": _contents()})


@cache
def _render(path: Path) -> tuple[str, SafeString]:
    tokens = _parse(path)
    for token in tokens:
        if token.type in ("table_open", "fence"):
            token.attrSet("tabindex", "0")  # they scroll sideways on a phone
    return tokens[1].content.replace("`", ""), mark_safe(_MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {}))


@cache
def _contents() -> list[tuple[str, list[tuple[str, str]]]]:
    """Each heading of the contents page, with the address and the title of each link in its list."""
    sections: list[tuple[str, list[tuple[str, str]]]] = []
    tokens = _parse(_CONTENTS)
    for opening, inline in pairwise(tokens):
        if opening.type == "heading_open" and opening.tag == "h2":
            sections.append((inline.content, []))
        elif sections and inline.children and inline.children[0].type == "link_open":
            sections[-1][1].append((str(inline.children[0].attrs["href"]), inline.children[1].content))
    return sections


def _parse(path: Path) -> list[Token]:
    tokens = _MARKDOWN.parse(path.read_text(encoding="utf-8"))
    for token in (child for block in tokens for child in block.children or ()):
        for attribute in {"href", "src"}.intersection(token.attrs):
            if address := _address(path, str(token.attrs.pop(attribute))):
                token.attrSet(attribute, address)
    return tokens


def _address(page: Path, link: str) -> str | None:
    """None for a link to source code, which the site does not serve."""
    if link.startswith(("https://", "#")):
        return link
    target, _, anchor = link.partition("#")
    names = {path: name for name, path in _files().items()}
    name = names.get((page.parent / target).resolve())
    return name and reverse("manual", args=[name], fragment=anchor or None)
