from itertools import groupby

import pytest
from amaranth.hdl import Module
from amaranth.lib import wiring

from lifeboard.hdl.mouse.merge import MergedMice
from support.blocks import simulate


def merged(*moments, button="left"):
    """At each moment some mice report, by number. Gives the moves, and the button's levels."""
    signature = wiring.Signature(MergedMice([]).signature.members)
    mice = [signature.create() for _ in range(3)]
    m, moves, levels = Module(), [], []
    m.submodules.dut = dut = MergedMice(mice)

    async def testbench(ctx):
        for moment in moments:
            for number, report in moment.items():
                ctx.set(mice[number].reports.payload, report)
            for clock in range(6):
                for number in moment:
                    ctx.set(mice[number].reports.valid, clock == 0)
                _, _, valid, report = await ctx.tick().sample(dut.reports.valid, dut.reports.p)
                moves.extend([(report.dx, report.wheel)] * valid)
                levels.append(report[button])

    simulate(m, testbench)
    return moves, [level for level, _ in groupby(levels)]


def test_mice_that_report_in_the_same_clock_are_all_heard():
    moves, _ = merged({0: {"dx": 255}, 1: {"dx": 7, "wheel": -1}, 2: {"dx": -3}}, {2: {"dx": 4}})
    assert moves == [(255, 0), (7, -1), (-3, 0), (4, 0)]


@pytest.mark.parametrize(("stuck", "other"), [(0, 1), (2, 0)])
def test_a_button_that_one_mouse_has_left_down_does_not_stop_anothers_clicks(stuck, other):
    click = {other: {"left": 1}}, {other: {}}
    assert merged({stuck: {"left": 1}}, *click, *click)[1] == [0, 1, 0, 1, 0, 1, 0]


@pytest.mark.parametrize("button", ["left", "right", "middle"])
def test_each_button_stays_down_for_as_long_as_it_is_held(button):
    held = {1: {button: 1}}
    assert merged(held, held, button=button)[1] == [0, 1]
    assert merged(held, held, {1: {}}, button=button)[1] == [0, 1, 0]


def test_another_mouses_move_ends_a_drag_and_only_a_new_press_begins_one():
    drag = {1: {"left": 1, "dx": 1}}
    assert merged(drag, {0: {"dx": 1}}, drag, drag)[1] == [0, 1, 0]
    assert merged(drag, {0: {"dx": 1}}, {1: {}}, drag)[1] == [0, 1, 0, 1]


def test_a_mouse_that_is_only_polled_does_not_disturb_a_drag():
    drag = {1: {"left": 1, "dx": 1}}
    assert merged(drag, {0: {}}, drag, {0: {}, **drag})[1] == [0, 1]
