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
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for field in self.fields.values():
            field.widget.attrs["class"] = " ".join(_CLASSES.get(type(field.widget), widgets.INPUT_CLASSES))
