"""Keeping a tournament's class list: uploading it, students' own links, and extensions."""

from collections import Counter
from collections.abc import Callable, Sequence
from datetime import datetime
from typing import NamedTuple

from django.conf import settings
from django.db import transaction
from django.template.loader import render_to_string
from django.utils import timezone

from common import limits, rates
from common.confirmations import Confirmation
from common.errors import Conflict, Invalid, RateLimited
from players import selectors as players
from players.models import Player
from players.services import bots, mail
from tournaments.class_list import Row
from tournaments.models import Entry, Student, Tournament
from tournaments.models.student import new_token
from tournaments.selectors import access, roster

from . import entries, freezing

LinkOf = Callable[[Student], str]


class Update(NamedTuple):
    """What uploading a list would do."""

    rows: dict[Row, Student | None]
    """Each row, and the student that it is about, unless it is new."""
    removed: list[Student]
    kept: list[Student]
    """Missing from the new list, but they have joined, and their marks would lose their names."""

    @property
    def confirmation(self) -> Confirmation:
        added = sum(student is None for student in self.rows.values())
        said = [f"New students: {added}. On the list already: {len(self.rows) - added}."]
        if self.removed:
            said.append(f"These are not in the file, and will be removed: {_names(self.removed)}.")
        if self.kept:
            said.append(f"These are not in the file, but have joined, and so will stay: {_names(self.kept)}.")
        if settings.SENDS_MAIL:
            said.append("Each address that has not had its link is mailed one.")
        return Confirmation("Is this your class?", " ".join(said), "Save the list")


def _names(students: Sequence[Student]) -> str:
    return "; ".join(student.name for student in students)


def _row(student: Student) -> Row:
    return Row(student.name, student.student_id, student.email)


def compare(tournament: Tournament, rows: Sequence[Row]) -> Update:
    """Students are known again by id, then by email, and then by name, so that any of the three can be corrected."""
    matched: dict[Row, Student | None] = dict.fromkeys(rows)
    rest = list(tournament.students.order_by("id"))
    for what in ("student id", "email", "name"):
        new = [row for row, student in matched.items() if student is None]
        old = {_row(student).keys[what]: student for student in rest}
        uses = Counter(row.keys[what] for row in [*new, *map(_row, rest)])
        for row in new:
            student = old.get(key := row.keys[what])
            # If both have ids, they differ, or the first pass would have matched them.
            namesakes = what == "name" and row.student_id and student and student.student_id
            if key and student and uses[key] == 2 and not namesakes:
                matched[row] = student
                rest.remove(student)
    return Update(matched, [each for each in rest if not each.owner_id], [each for each in rest if each.owner_id])


@transaction.atomic
def upload(caller: Player, id: str, rows: Sequence[Row], link_of: LinkOf, confirmed: str | None = None) -> Tournament:
    tournament = roster.find_class(caller, id, lock=True)
    if tournament.qualify_from_id:
        raise Conflict("A final takes no entries. Give the class list to the tournament that its entrants come from.")
    update = compare(tournament, rows)
    update.confirmation.check(confirmed)
    tournament.students.filter(pk__in=[student.pk for student in update.removed]).delete()
    for row, known in update.rows.items():
        student = known or Student(tournament=tournament)
        # A spreadsheet drops leading zeros, and a file may lack a column that an earlier one had.
        if row.student_id and student.student_id != row.student_id.rjust(len(student.student_id), "0"):
            student.student_id = row.student_id
        if row.email and row.email != student.email:
            if student.mailed and not student.owner_id:
                student.token = new_token()  # the old link went to the wrong address
            student.email, student.mailed = row.email, False
        student.name = row.name
        _save_and_mail(caller, student, link_of)
    _deadlines_changed(tournament)
    return tournament


def _save_and_mail(caller: Player, student: Student, link_of: LinkOf) -> None:
    tournament = student.tournament
    wanted = student.email and not (student.mailed or student.owner_id or tournament.over)
    if settings.SENDS_MAIL and wanted and _may_mail(caller):
        deadline = student.deadline or tournament.deadline
        context = {"organiser": caller, "tournament": tournament, "link": link_of(student)}
        context["deadline"] = deadline and tournament.time_in_words(deadline)
        body = render_to_string("tournaments/invitation.txt", context)
        mail.send(student.email, f"Your link for {tournament.name}", body)
        student.mailed = True
    student.save()


def _may_mail(caller: Player) -> bool:
    """Anyone can sign up and upload addresses, so all but staff share one allowance."""
    try:
        if not caller.is_staff:
            rates.spend(limits.INVITATIONS, "everyone")
    except RateLimited:
        return False
    return True


@transaction.atomic
def extend(caller: Player, id: str, student_id: int, deadline: datetime | None) -> Student:
    """It may be in the past, to let in an upload that came a little late. None takes the extension away."""
    tournament = roster.find_class(caller, id, lock=True)
    student = roster.student(tournament, student_id)
    if not tournament.admits_late_entries:
        raise Conflict(f"This tournament is {tournament.status}, so its deadlines can't change.")
    playing = tournament.entries.filter(player__owner=student.owner, held=False)
    if tournament.running and student.owner and playing.exists():
        raise Conflict(f"{student.name}'s bot has begun to play, so their deadline can't change.")
    if deadline and tournament.deadline and deadline <= tournament.deadline:
        usual = tournament.time_in_words(tournament.deadline)
        raise Invalid({"deadline": f"An extension must be later than the class's deadline, which is {usual}."})
    if deadline and tournament.ends_at and deadline >= tournament.ends_at:
        raise Invalid({"deadline": f"The tournament ends by {tournament.time_in_words(tournament.ends_at)}."})
    student.deadline = deadline
    student.save()
    _deadlines_changed(tournament)
    return student


@transaction.atomic
def renew_link(caller: Player, id: str, student_id: int, link_of: LinkOf) -> None:
    """For a link that the wrong person used. That account's entry stays, but no longer has this student's name."""
    student = roster.student(roster.find_class(caller, id, lock=True), student_id)
    student.token, student.owner, student.mailed = new_token(), None, False
    _save_and_mail(caller, student, link_of)
    _deadlines_changed(student.tournament)


@transaction.atomic
def delete(caller: Player, id: str, student_id: int | None = None) -> None:
    """One student, or the whole list. Entries and results stay."""
    tournament = roster.find_class(caller, id, lock=True)
    (tournament.students.all() if student_id is None else roster.student(tournament, student_id)).delete()
    _deadlines_changed(tournament)


def _deadlines_changed(tournament: Tournament) -> None:
    if not tournament.over:
        freezing.follow_terms(tournament)
        tournament.due_at = timezone.now()
        tournament.save(update_fields=["due_at"])


@transaction.atomic
def join(person: Player, id: str, token: str, bot_name: str) -> Entry:
    """Use a student's link, and enter their bot, which is made if it is new.

    It needs no code yet. Its entry follows its uploads, so there is no later step to forget.
    """
    tournament = access.lock(Tournament, roster.invited(id, token).tournament_id)
    student = roster.invited(id, token)
    if reason := why_not_join(person, student):
        raise Conflict(reason)
    student.owner = person
    student.save()
    if entry := tournament.entries.filter(player__owner=person).first():
        _deadlines_changed(tournament)
        return entry
    if reason := entries.why_closed(tournament, person.pk):
        raise Conflict(reason)
    bot = players.find(bot_name)
    if bot is None or bot.owner_id != person.pk or not bot.is_active:
        bot = bots.create(person, bot_name)
    return entries.add(tournament, bot)


def opens_sign_up(student: Student) -> bool:
    """Whether a link gets past closed sign-up. Someone who came in by a link can't let others in, unless staff."""
    creator = student.tournament.creator
    trusted = creator is not None and (creator.is_staff or not creator.invitation)
    return trusted and not (student.owner_id or student.tournament.over)


def why_not_join(person: Player, student: Student) -> str:
    if student.owner_id not in (None, person.pk):
        return "Another account has used this link. Log in with that one, or ask your teacher for a new link."
    if access.organises(person, student.tournament):
        return "This is a student's own link, and you organise this tournament. Send it to the student."
    if student.tournament.students.filter(owner=person).exclude(pk=student.pk).exists():
        return "You have joined with another link already. This one is another student's."
    return ""
