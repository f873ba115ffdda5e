"""Keeps an edit form that was opened earlier from undoing what has been saved since."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.html import format_html

_OPENED_WITH = "opened_with"


class EditableForm(forms.Form):
    """To edit something stored, pass its values as `saved=` in place of `initial=`.

    The page carries the values that it was opened with. A field that the person left alone takes the value that is
    saved now. One that both they and someone else changed is an error, once: sending the form again overrules it.
    """

    def __init__(self, *args: Any, saved: Mapping[str, Any] | None = None, **kwargs: Any) -> None:
        self._edits = saved is not None
        super().__init__(*args, **kwargs | ({"initial": dict(saved)} if saved is not None else {}))

    def opened_with(self) -> str:
        """The hidden input, for the form's template."""
        if not self._edits:
            return ""
        values = QueryDict(mutable=True)
        for field in self:
            values.setlist(field.html_name, _saved_as_sent(field))
        return format_html('<input type="hidden" name="{}" value="{}">', _OPENED_WITH, values.urlencode())

    def value_when_opened(self, name: str) -> object:
        """Unlike the saved value, this is the same when the form is sent a second time."""
        return QueryDict(str(self.data.get(_OPENED_WITH, ""))).get(name, self.initial[name])

    def full_clean(self) -> None:
        clashes = self._merge() if self._edits and _OPENED_WITH in self.data else []
        super().full_clean()
        for field in clashes:
            now = f"it is now {_in_words(field)}"
            self.add_error(field.name, f"This was changed after you opened the form: {now}. Save again to use yours.")

    def _merge(self) -> list[forms.BoundField]:
        assert isinstance(self.data, QueryDict)
        opened, merged, clashes = QueryDict(str(self.data[_OPENED_WITH])), self.data.copy(), []
        for field in self:
            saved = _saved_as_sent(field)
            then, mine, now = map(
                _comparable, (opened.getlist(field.html_name), merged.getlist(field.html_name), saved)
            )
            if now not in (then, mine):
                if mine == then:
                    merged.setlist(field.html_name, saved)
                else:
                    clashes.append(field)
        self.data = merged
        return clashes


def _saved_as_sent(field: forms.BoundField) -> list[str]:
    """What a browser would send for this field if it showed the saved value."""
    if isinstance(field.field.widget, forms.CheckboxInput):
        return ["on"] if field.initial else []
    shown: Any = field.field.widget.format_value(field.field.prepare_value(field.initial))
    return [str(each) for each in shown] if isinstance(shown, list) else [shown or ""]


def _comparable(values: list[str]) -> list[list[str]]:
    return sorted(value.split() for value in values if value.strip())


def _in_words(field: forms.BoundField) -> str:
    if isinstance(field.field.widget, forms.CheckboxInput):
        return "on" if field.initial else "off"
    labels = {str(value): label for value, label in getattr(field.field, "choices", ())}
    return ", ".join(f"“{labels.get(value, value)}”" for value in _saved_as_sent(field) if value) or "empty"
