"""Middleware for every request, whether for a page or for the API."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render

from .api.problems import as_problem, problem_response
from .errors import Invalid, Problem

Handler = Callable[[HttpRequest], HttpResponseBase]


def refuse(request: HttpRequest, problem: Problem) -> HttpResponse:
    return refusal(request.path, request.headers.get("Accept", ""), problem)


def refusal(path: str, accept: str, problem: Problem) -> HttpResponse:
    """Answers with problem JSON, or with an error page if a browser asked for a page."""
    if path.startswith("/api/") or "text/html" not in accept:
        return problem_response(problem)
    # No request in the context: the page must not need the database, which may be what is wrong.
    response = render(None, "problem.html", {"problem": problem.body()}, status=problem.status)
    for name, value in problem.headers().items():
        response[name] = value
    return response


class NormalizeRequestMiddleware:
    """Makes the API's trailing slash optional, keeps NUL from the database, and shows a view's Problem."""

    def __init__(self, get_response: Handler) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        query = request.META.get("QUERY_STRING", "")
        if "\0" in request.path or "%00" in query or "\0" in query:
            return refuse(request, Invalid({"address": "An address can't hold a NUL character (%00)."}))
        if request.path_info.startswith("/api/"):
            request.path_info = request.path_info.removesuffix("/")
        return self.get_response(request)

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        problem = as_problem(error)
        return None if problem is None else refuse(request, problem)
