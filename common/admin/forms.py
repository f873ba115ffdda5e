"""The base of an operation's form, with Unfold's CSS classes."""

from collections.abc import Collection, Iterator, Mapping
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
    only_when: ClassVar[Mapping[str, tuple[str, Collection[str]]]] = {}
    """Fields that are shown, and read, only while another field has one of some values."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for name, field in self.fields.items():
            field.widget.attrs["class"] = " ".join(_CLASSES.get(type(field.widget), widgets.INPUT_CLASSES))
            if name in self.only_when:
                other, values = self.only_when[name]
                field.widget.attrs |= {"data-when": other, "data-is": " ".join(values)}

    def clean(self) -> None:
        for name, (other, values) in self.only_when.items():
            if self.cleaned_data.get(other) not in values:
                self.cleaned_data.pop(name, None)
                self.errors.pop(name, None)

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
