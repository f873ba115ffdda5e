import pytest

from common.spreadsheet import as_text

FORMULAS = ["+1", "-x", "@a", "=1+1", " =a", "＝1", "\tx", "=a\nb"]
NUMBERS = ["007", "1e5", "1.50", "50%", "(5)", "123456789012"]
DATES = ["1-2", "mar-1", "Sept2", "march13", "3dec", "5pm", "2027-03-01"]
NAMES = ["ada", "marco13", "julia2", "decker-9", "Émile", "李明", "3po", "42bot", "_x", "marco13/bot", "mark", "truest"]


@pytest.mark.parametrize("text", [*FORMULAS, *NUMBERS, *DATES, "TRUE", "#N/A"])
def test_what_a_spreadsheet_would_misread_is_guarded(text):
    assert as_text(text) == f"'{text}"


@pytest.mark.parametrize("text", [*NAMES, "house:eager", "v1.2", "#3 fast", "20271234", ""])
def test_everything_else_is_left_as_it_is(text):
    assert as_text(text) == text
