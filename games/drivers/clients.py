"""Players who come to the API for their turns, and send their own moves."""

from games.play.driver import Driver, register


@register
class PersonDriver(Driver):
    name = "person"


@register
class DialOutDriver(Driver):
    name = "dial_out"
