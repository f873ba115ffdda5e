"""What a replay's script fetches, and /replay, which opens a match from the visitor's disk."""

import orjson
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import require_POST

from common import limits, rates
from common.api.inputs import Count, Input
from common.errors import Conflict, Invalid
from common.grouping.lanes import LaneName, in_lane
from games import present
from games.services import reviews
from games.storage import logs
from players.pages.visitors import viewer

from . import positions, replay_files
from .catalogue import CATALOGUE
from .visibility import visible_match


class _PageQuery(Input):
    after = Count(default=0)
    seat = Count(default=None)


@in_lane(LaneName.SLOW)
@gzip_page
def stored_positions(request: HttpRequest, id: str) -> HttpResponse:
    rates.spend(limits.ADDRESS_REQUESTS, rates.client_address(request))
    match = visible_match(request, id)
    if not (match.over and match.started_at):
        raise Conflict("Only a match that was dealt and is over has a replay.")
    if match.game not in CATALOGUE or match.rules.rules_version != match.rules_version:
        raise Conflict("This server no longer has the rules that this match was played by.")
    recording = positions.Recording(
        match.pk,
        match.rules,
        present.narrator_for(match, None).names,
        match.seed,
        match.options,
        match.seq,
        lambda after, last: logs.read(match, after, last - after),
    )
    return _page(request, recording)


@in_lane(LaneName.SLOW)
@require_POST
@gzip_page
def file_positions(request: HttpRequest) -> HttpResponse:
    rates.spend(limits.ADDRESS_REQUESTS, rates.client_address(request))
    return _page(request, replay_files.read_recording(request.POST.get("recording", "")))


@in_lane(LaneName.SLOW)
@require_POST
@gzip_page
def file_review(request: HttpRequest) -> HttpResponse:
    """It answers as the API does for a stored match."""
    address = rates.client_address(request)
    rates.spend(limits.ADDRESS_REQUESTS, address)
    file = replay_files.read_recording(request.POST.get("recording", ""))
    log, asked_by = list(file.read_log(0, file.length)), reviews.caller(viewer(request), address)
    body, status = reviews.shown(reviews.of_file(file.rules, len(file.names), file.seed, file.options, log, asked_by))
    return HttpResponse(orjson.dumps(body), content_type="application/json", status=status)


def _page(request: HttpRequest, recording: positions.Recording) -> HttpResponse:
    query = _PageQuery.read({name: request.GET[name] for name in ("after", "seat") if name in request.GET})
    if query["seat"] is not None and query["seat"] >= len(recording.names):
        raise Invalid({"seat": f"This match has seats 0 to {len(recording.names) - 1}."})
    page = positions.page(recording, query["after"], query["seat"])
    return HttpResponse(orjson.dumps(page), content_type="application/json")


@in_lane(LaneName.SLOW, body_limit=replay_files.MOST_BYTES + limits.BODY_BYTES)
def open_file(request: HttpRequest) -> HttpResponse:
    form = replay_files.ReplayFileForm.of(request)
    if form.is_valid():
        with form.showing_problems():
            rates.spend(replay_files.OPENINGS, rates.client_address(request))
            return render(request, "games/file_replay.html", replay_files.page_context(form.cleaned_data["file"]))
    return render(request, "games/open_replay.html", {"form": form})
