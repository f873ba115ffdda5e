"""Who moves for a seat: the drivers that `settings.SEAT_DRIVERS` names."""
