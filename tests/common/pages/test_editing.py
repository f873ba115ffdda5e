"""An edit form that was opened before someone else saved."""

import html
import re

from django import forms
from django.http import QueryDict
from django.utils.http import urlencode

from common.pages.editing import EditableForm


class Example(EditableForm):
    title = forms.CharField(required=False)
    size = forms.IntegerField()
    rated = forms.BooleanField(required=False)
    days = forms.MultipleChoiceField(choices=[("0", "Monday"), ("1", "Tuesday")], required=False)


OPENED = {"title": "Cup", "size": 4, "rated": True, "days": ["0"]}
AS_SENT = {"title": "Cup", "size": "4", "rated": "on", "days": ["0"]}


def sent_from(page, saved_now, **typed):
    opened_with = html.unescape(re.search(r'value="(.*)"', page.opened_with())[1])
    return Example(QueryDict(urlencode(AS_SENT | typed | {"opened_with": opened_with}, doseq=True)), saved=saved_now)


def test_fields_left_alone_keep_what_another_saved_meanwhile():
    theirs = {"title": "", "size": 4, "rated": False, "days": ["0", "1"]}
    form = sent_from(Example(saved=OPENED), theirs, size="8")
    assert form.is_valid()
    assert (form.cleaned_data, form.changed_data) == (theirs | {"size": 8}, ["size"])


def test_a_field_that_both_changed_is_refused_once_and_names_the_other_value():
    theirs = OPENED | {"days": ["1"]}
    refused = sent_from(Example(saved=OPENED), theirs, days=["0", "1"])
    assert "it is now “Tuesday”" in refused.errors["days"][0]
    again = sent_from(refused, theirs, days=["0", "1"])
    assert again.is_valid()
    assert again.cleaned_data["days"] == ["0", "1"]


def test_the_same_change_made_twice_is_no_clash():
    assert sent_from(Example(saved=OPENED), OPENED | {"size": 8}, size="8").is_valid()


def test_a_bots_stale_settings_do_not_undo_a_change_made_through_the_api(ada, visit):
    ada.new_bot("adabot", version="v1")
    visitor = visit(ada)
    form = visitor.form("/bots/adabot/settings", version="v1", webhook_url="", max_matches=3, accepts="owner")
    ada.ok("PATCH", "/bots/adabot", {"version": "v2"})
    assert visitor.post("/bots/adabot/settings", form).status_code == 302
    bot = ada.ok("GET", "/bots/adabot")
    assert (bot["version"], bot["max_matches"]) == ("v2", 3)
