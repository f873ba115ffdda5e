import math

from cardhall.stats.intervals import Estimate
from ratings.pages import charts


def test_a_plot_has_round_ticks_and_puts_higher_values_nearer_the_top():
    plot = charts.plot([charts.Point(0, 1500, ""), charts.Point(10, 1680, "")])
    assert list(plot.up) == ["1500", "1550", "1600", "1650", "1700"]
    assert [(point.x, point.y) for point in plot.points] == [(0, 100), (100, 10)]


def test_bars_share_a_scale_and_an_endless_one_stops_at_its_edge():
    narrow, unknown, endless = charts.bars([Estimate(1500, 1400, 1600), None, Estimate(1800, 1800, math.inf)])
    assert (narrow.start, narrow.middle, narrow.width, unknown) == (0, 25, 50, None)
    assert endless.start + endless.width == 100
