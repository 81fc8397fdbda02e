import pytest

from lifeboard.hdl.mouse.pointer import Pointer
from lifeboard.hdl.video.modes import tiny_mode
from support.blocks import simulate

MODE = tiny_mode(100, 60, 1e6)  # The pointer starts at (50, 30).


def watch(*reports, gap=12):
    """The pointer in each clock, as the reports arrive so many clocks apart."""
    dut, seen = Pointer(MODE), []

    async def testbench(ctx):
        for report, clocks in zip(reports, [gap] * (len(reports) - 1) + [12], strict=True):
            ctx.set(dut.reports.payload, report)
            for clock in range(clocks):
                ctx.set(dut.reports.valid, clock == 0)
                await ctx.tick()
                seen.append(ctx.get(dut.pointer))

    simulate(dut, testbench)
    return seen


@pytest.mark.parametrize(
    ("dx", "dy", "tip"),
    [
        (7, 4, (57, 26)),
        (48, -28, (98, 58)),
        (49, -29, (99, 59)),
        (50, -30, (99, 59)),  # One pixel past each edge.
        (255, -256, (99, 59)),
        (-49, 29, (1, 1)),
        (-50, 30, (0, 0)),
        (-51, 31, (0, 0)),
        (-256, 255, (0, 0)),
    ],
)
def test_it_moves_a_pixel_a_count_and_stops_on_the_outermost_pixels(dx, dy, tip):
    pointer = watch({"dx": dx, "dy": dy})[-1]
    assert (pointer.x, pointer.y) == tip


@pytest.mark.parametrize("button", ["left", "right"])
def test_a_report_moves_before_it_clicks(button):
    seen = watch({"dx": 5, button: 1}, {})
    assert {pointer.x for pointer in seen if pointer[button]} == {55}
    assert seen[11][button] and not seen[-1][button]


def test_the_middle_button_goes_down_and_up():
    seen = watch({"middle": 1}, {})
    assert seen[11].middle and not seen[-1].middle


def test_the_wheel_counts_for_one_clock():
    assert [pointer.wheel for pointer in watch({"wheel": -2}, {}) if pointer.wheel] == [-2]


@pytest.mark.parametrize("gap", [1, 2, 3, 6, 7])
def test_no_report_is_lost_however_soon_the_next_comes(gap):
    moves = [(5, 1), (200, -3), (-9, 2), (1, -1)]  # The second ends at the right edge.
    seen = watch(*({"dx": dx, "dy": dy, "wheel": 1} for dx, dy in moves), gap=gap)
    assert (seen[-1].x, seen[-1].y) == (91, 31)
    assert sum(pointer.wheel for pointer in seen) == 4


@pytest.mark.parametrize("notches", [-8, 7])
def test_the_wheel_turns_where_the_same_report_has_moved_to(notches):
    seen = watch({"dx": 5, "wheel": notches}, {})
    assert [(pointer.x, pointer.wheel) for pointer in seen if pointer.wheel] == [(55, notches)]
