"""A refusal that reads one way to a program, in the API, and another to a person, on a page."""

from typing import Self

from .errors import Invalid, Problem


class ApiOrPageText(str):
    """The API's text, with the page's beside it. It serves as a Problem's detail, or as a field's error in Invalid.

    raise Forbidden(ApiOrPageText("Send the `token`.", page="Open the invitation's link."))
    """

    page: str

    def __new__(cls, api: str, page: str = "") -> Self:
        text = super().__new__(cls, api)
        text.page = page or api
        return text


def for_page(refusal: Problem | str) -> str:
    if isinstance(refusal, Invalid):
        return " ".join(map(for_page, refusal.errors.values()))
    text = refusal.detail if isinstance(refusal, Problem) else refusal
    return text.page if isinstance(text, ApiOrPageText) else text
