"""The base of an operation's form, with Unfold's CSS classes."""

from typing import Any

from django import forms
from unfold import widgets

from common.pages.editing import EditableForm

_CLASSES: dict[type, list[str]] = {
    forms.CheckboxInput: widgets.CHECKBOX_CLASSES,
    forms.RadioSelect: widgets.RADIO_CLASSES,
    forms.Select: widgets.SELECT_CLASSES,
}


class Form(EditableForm):
    edits_row = False
    """Whether its fields are the row's attributes of the same names."""

    def __init__(self, data: Any, row: Any) -> None:
        saved = {name: getattr(row, name) for name in self.base_fields} if self.edits_row else None
        super().__init__(data, saved=saved)
        for field in self.fields.values():
            field.widget.attrs["class"] = " ".join(_CLASSES.get(type(field.widget), widgets.INPUT_CLASSES))
