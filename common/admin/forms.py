"""The base of an operation's form, with Unfold's CSS classes."""

from collections.abc import Iterator, Mapping
from typing import Any, ClassVar

from django import forms
from unfold import widgets

from common.pages.editing import EditableForm
from common.wording import for_page

_CLASSES: dict[type, list[str]] = {
    forms.CheckboxInput: widgets.CHECKBOX_CLASSES,
    forms.CheckboxSelectMultiple: widgets.CHECKBOX_CLASSES,
    forms.RadioSelect: widgets.RADIO_CLASSES,
    forms.Select: widgets.SELECT_CLASSES,
}


class Form(EditableForm):
    sections: ClassVar[Mapping[str, str]] = {}
    """The first field of each section, and its heading."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for field in self.fields.values():
            field.widget.attrs["class"] = " ".join(_CLASSES.get(type(field.widget), widgets.INPUT_CLASSES))

    def by_section(self) -> Iterator[tuple[str, forms.BoundField]]:
        heading = ""
        for field in self:
            heading = self.sections.get(field.name, heading)
            yield heading, field

    def show(self, errors: Mapping[str, str]) -> None:
        """Put each error beside the field that its path names, as `tournament.clock.move_seconds` does."""
        for path, why in errors.items():
            self.add_error(
                next((part for part in reversed(path.split(".")) if part in self.fields), None), for_page(why)
            )
