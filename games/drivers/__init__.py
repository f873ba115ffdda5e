"""Who moves for a seat: the implementations of `games.play.driver.Driver`. Importing them registers them."""

from . import clients, house, webhook  # noqa: F401
