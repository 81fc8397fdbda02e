"""The PS/2 host against the mouse model, through a cable that can be made to misbehave."""

import functools
from contextlib import contextmanager
from itertools import product

import pytest

from lifeboard.hdl.lib.structs import MouseState
from lifeboard.sim.backends.compiled import Compiled
from lifeboard.sim.backends.interface import Clocks
from lifeboard.sim.backends.interpreted import Interpreted
from lifeboard.sim.compiler import compile_design
from lifeboard.sim.models.device import Wait
from lifeboard.sim.scheduler import Scheduler
from support.faults import CLOCK, DATA, FLIPPED, LOW, Cable, NoisyCable, QuirkyMouse
from support.mouse_host import HostOnPins, Listener

ABSENT, STARTING, READY, STUCK, _ = MouseState
SLOWEST_CLOCK, FASTEST_CLOCK = 250e3, 108e6
PRESS, RELEASE = (0, 0, 0, "L"), (0, 0, 0, "")
FIND_WHEEL = [0xF5, 0xF3, 200, 0xF3, 100, 0xF3, 80, 0xF2]

both_hosts = pytest.mark.parametrize("seeks_wheel", [False, True])


@functools.cache
def library(clock_hz, seeks_wheel):
    return compile_design(HostOnPins(clock_hz, seeks_wheel), beside=[NoisyCable()])


class Desk(Scheduler):
    def __init__(self, backend, clock_hz, mouse):
        super().__init__(backend, clock_hz)
        self.mouse = mouse
        self.cable = self.attach(Cable(mouse))
        self.host = self.attach(Listener())
        self.held = ""

    def start(self, timeout=0.5):
        self.run_until(lambda: self.mouse.enabled and self.host.states[-1] is READY, timeout)
        self.run(0.005)

    def reports(self):
        """Those since the last call, once the mouse has had its say."""
        self.run_until(lambda: self.mouse.idle, 2)
        self.run(0.02)
        reports, self.host.reports = self.host.reports, []
        return reports

    def news(self):
        """The same, without the reports that say nothing new, as an answer to a poll may."""
        news = []
        for report in self.reports():
            if report != (0, 0, 0, self.held):
                news.append(report)
            self.held = report[3]
        return news

    def assert_works(self):
        self.mouse.move(3, -4)
        self.mouse.press()
        self.mouse.release()
        assert self.news() == [(3, 4, 0, ""), PRESS, RELEASE]


@contextmanager
def desk_with(seeks_wheel=False, *, host_hz=SLOWEST_CLOCK, started=True, **mouse):
    if mouse.get("clock_hz", 0) > 15_000:  # The slowest host takes 32 us to answer a pulse.
        host_hz = 500e3
    backend = Compiled(library(host_hz, seeks_wheel), Clocks(host_hz))
    with Desk(backend, host_hz, QuirkyMouse(**mouse)) as desk:
        if started:
            desk.start()
        yield desk


def test_it_works_in_amaranths_simulator():
    host = HostOnPins(SLOWEST_CLOCK, False)
    backend = Interpreted(host, Clocks(SLOWEST_CLOCK), beside=[NoisyCable()])
    with Desk(backend, SLOWEST_CLOCK, QuirkyMouse()) as desk:
        desk.start(timeout=0.03)
        desk.mouse.press()
        assert desk.reports() == [PRESS]


@both_hosts
@pytest.mark.parametrize("wheel", [False, True])
@pytest.mark.parametrize("clock_hz", [10_000, 16_700])
def test_it_starts_a_mouse_and_reads_it(seeks_wheel, wheel, clock_hz):
    with desk_with(seeks_wheel, wheel=wheel, clock_hz=clock_hz) as desk:
        assert desk.mouse.heard == [0xFF, 0xEA, *FIND_WHEEL * seeks_wheel, 0xF4]
        assert desk.host.states == [ABSENT, STARTING, READY]
        desk.mouse.move(-300, -300)
        desk.mouse.press("right")
        desk.mouse.move(200, 130)
        desk.mouse.press("middle")
        desk.mouse.scroll(-9)
        expected = [(-255, 255, 0, ""), (-45, 45, 0, ""), (0, 0, 0, "R"), (200, -130, 0, "R")]
        notches = [(0, 0, -7, "RM"), (0, 0, -2, "RM")] if seeks_wheel and wheel else []
        assert desk.reports() == [*expected, (0, 0, 0, "RM"), *notches]


class RequestTimer:
    """Notes each change of what the host pulls low: (time, clock, data)."""

    def __init__(self):
        self.changes = [(0, 0, 0)]

    def process(self, wires):
        pins = "ps2_clock_pull", "ps2_data_pull"
        while True:
            if (pulls := tuple(map(wires.read, pins))) != self.changes[-1][1:]:
                self.changes.append((wires.now, *pulls))
            yield Wait(pins=pins)


@pytest.mark.parametrize(
    "host_hz", [SLOWEST_CLOCK, pytest.param(FASTEST_CLOCK, marks=pytest.mark.slow)]
)
def test_a_request_to_send_keeps_the_protocols_times(host_hz):
    with desk_with(host_hz=host_hz, started=False, plugged=False) as desk:
        timer = desk.attach(RequestTimer())
        desk.run(0.04)
        _, hold, start_bit, release, give_up = timer.changes
        assert [change[1:] for change in timer.changes[1:]] == [(1, 0), (1, 1), (0, 1), (0, 0)]
        assert start_bit[0] - hold[0] >= 100e-6
        assert give_up[0] - release[0] >= 0.015
        desk.mouse.plug()
        desk.start()
        desk.assert_works()


@both_hosts
@pytest.mark.parametrize(
    "quirk",
    [
        *({"stray": byte} for byte in (0x00, 0x03, 0xAA, 0xFA, 0xFE)),
        {"bare_id": True},
        {"byte_gap": 30e-6},
        {"byte_gap": 2.5e-3},
        {"self_test": 0.7},
        {"self_test": 3.0},
        {"wheel_id": 4},
        {"rate": 200},
        {"always_four_bytes": True},
        *({"refuses": (command,)} for command in (0xEA, 0xEB, 0xF2, 0xF3)),
        {"refuses": (0xEA, 0xEB, 0xF2, 0xF3)},
    ],
    ids=str,
)
def test_an_odd_mouse_is_reset_only_once(seeks_wheel, quirk):
    with desk_with(seeks_wheel, started=False, **{"self_test": 0.02} | quirk) as desk:
        desk.start(timeout=desk.mouse.self_test + 0.8)
        desk.drive("reset", 1)  # So that the mouse is past its first self-test when FF comes.
        desk.run(0.001)
        desk.mouse.heard.clear()
        desk.drive("reset", 0)
        desk.start(timeout=desk.mouse.self_test + 0.8)
        desk.assert_works()
        has_wheel = not {0xF2, 0xF3} & set(desk.mouse.refuses)
        desk.mouse.scroll(has_wheel)
        assert desk.reports() == [(0, 0, 1, "")] * (seeks_wheel and has_wheel)
        desk.run(2.5)
        desk.assert_works()
        assert desk.mouse.heard.count(0xFF) == desk.mouse.heard.count(0xF4) == 1


@pytest.mark.parametrize(
    ("seeks_wheel", "on_resend"), [(False, "packet"), (False, "byte"), (True, "acknowledge")]
)
def test_a_click_survives_any_one_wrong_or_missing_bit_and_any_lost_byte(seeks_wheel, on_resend):
    """A damaged packet's movement may be lost. As a header, either 9 would be a click."""
    bits = 44 if seeks_wheel else 33
    with desk_with(seeks_wheel, on_resend=on_resend) as desk:
        faults = [functools.partial(desk.cable.flip_bit, bit) for bit in range(bits)]
        faults += [functools.partial(desk.cable.lose_bits, bit, 1) for bit in range(bits)]
        faults += [functools.partial(desk.cable.lose_bits, bit, 11) for bit in range(0, bits, 11)]
        for fault in faults:
            for gesture, news in [
                (desk.mouse.press, [[PRESS]]),
                (desk.mouse.release, [[RELEASE]]),
                (lambda: desk.mouse.move(9, -9), [[], [(9, 9, 0, "")]]),
            ]:
                fault()
                gesture()
                assert desk.news() in news, fault
                desk.mouse.move(1, 0)
                assert desk.news() == [(1, 0, 0, desk.held)]
        assert desk.host.states == [ABSENT, STARTING, READY]


@pytest.mark.parametrize("distance", [8, 4, 76, 20])  # Some pass for sound frames when shifted.
def test_an_extra_clock_pulse_anywhere_is_noticed_and_is_no_click(distance):
    with desk_with(clock_hz=10_000) as desk:
        cable = desk.cable
        for bit in range(34):
            glitch = functools.partial(cable.upset, CLOCK, LOW, seconds=16e-6)
            cable.after_pulses(bit, functools.partial(cable.after, 8e-6, glitch))
            desk.mouse.move(distance, -distance)
            assert all(dx in (0, distance) and not held for dx, _, _, held in desk.reports()), bit
            desk.assert_works()
        assert desk.mouse.heard.count(0xEB) >= 33


@pytest.mark.parametrize("line", [CLOCK, DATA])
def test_short_glitches_are_filtered_out(line):
    with desk_with(clock_hz=10_000) as desk:
        glitch = functools.partial(desk.cable.upset, line, FLIPPED, seconds=8e-6)
        for bit in range(99):
            desk.cable.after_pulses(bit, functools.partial(desk.cable.after, bit * 1e-6, glitch))
        desk.assert_works()
        assert 0xEB not in desk.mouse.heard


def test_a_lone_pulse_does_not_repeat_the_last_movement():
    with desk_with() as desk:
        desk.mouse.move(5, 0)
        assert desk.reports() == [(5, 0, 0, "")]
        for line in (CLOCK, DATA):
            desk.cable.upset(line, LOW, seconds=50e-6)
        assert desk.news() == []
        desk.assert_works()


# At 10 kHz with 0.15 ms between bytes, four-byte packets at 200 a second leave no pause at all.
CROWDED = [
    {"seeks_wheel": False, "rate": 200, "clock_hz": 10_000, "byte_gap": 0.00056},
    {"seeks_wheel": True, "rate": 200, "clock_hz": 10_000, "byte_gap": 0.00015},
    {"seeks_wheel": False, "rate": 10_000, "clock_hz": 16_700, "byte_gap": 0.0001},
    {"seeks_wheel": True, "rate": 200, "byte_gap": 0.00011},
    {"seeks_wheel": False, "clock_hz": 10_000, "byte_gap": 0.0018},
]
crowded = pytest.mark.parametrize("mouse", CROWDED, ids=lambda mouse: str([*mouse.values()]))


def sweep(desk, steps):
    """One packet for each step, each ready before the last has been sent."""
    for dx, dy in steps:
        desk.mouse.move(dx, -dy)
        desk.run_until(lambda: not desk.mouse._gestures, 0.1)


@crowded
def test_packets_with_no_pause_between_them_all_count_each_as_it_ends(mouse):
    steps = [(n, -2 * n) for n in range(-15, 16) if n]
    with desk_with(**mouse) as desk:
        sweep(desk, steps)
        assert len(desk.host.reports) >= len(steps) - 2  # One is on the wire, and one waits.
        assert desk.reports() == [(dx, dy, 0, "") for dx, dy in steps]


@crowded
def test_a_click_in_the_midst_of_movement_counts(mouse):
    with desk_with(**mouse) as desk:
        sweep(desk, [(3, 1)] * 3)
        desk.mouse._buttons = 1  # So that the press shares a packet with movement.
        sweep(desk, [(-2, 4), (12, 1), (-4, -6)])
        desk.mouse._buttons = 0
        sweep(desk, [(5, 0)] * 3)
        assert [held for *_, held in desk.reports()] == [""] * 3 + ["L"] * 3 + [""] * 3


def test_a_press_that_x_disputes_counts_once_the_mouse_is_silent():
    with desk_with() as desk:
        desk.mouse._buttons = 1
        desk.mouse.move(8, 0)
        assert desk.reports() == [(8, 0, 0, ""), PRESS]


@crowded
@pytest.mark.parametrize("held", ["", "L"])
def test_no_lost_byte_ever_makes_a_click_or_ends_one(mouse, held):
    """Every step, if it were taken for a header, would change the left button."""
    step = 8 if held else 9
    with desk_with(**mouse) as desk:
        if held:
            desk.mouse.press()
            desk.reports()
        for lost, steps in product(range(8), [(step, step), (step, 0), (0, step + 16)]):
            desk.cable.lose_bits(11 * lost, 11)
            sweep(desk, [steps] * 5)
            assert {buttons for *_, buttons in desk.reports()} == {held}, (lost, steps)
            desk.mouse.move(1, 0)
            assert desk.reports() == [(1, 0, 0, held)]


def test_a_header_without_its_fixed_bit_is_refused():
    with desk_with() as desk:
        desk.cable.flip_bit(1)  # The left button, and bit 3: the parity is still right.
        desk.cable.flip_bit(4)
        desk.mouse.move(1, 0)
        assert desk.news() == [(1, 0, 0, "")]
        assert desk.mouse.heard[-1] == 0xEB


@both_hosts
@pytest.mark.parametrize(("flags", "dx", "dy"), [(0x40, 0, 7), (0x80, -200, 0), (0xC0, 0, 0)])
def test_an_overflowed_axis_does_not_move(seeks_wheel, flags, dx, dy):
    with desk_with(seeks_wheel) as desk:
        desk.mouse.overflow = flags
        desk.mouse.move(-200, -7)
        assert desk.reports() == [(dx, dy, 0, "")]


@both_hosts
def test_a_replugged_mouse_is_no_click_and_needs_no_reset(seeks_wheel):
    with desk_with(seeks_wheel) as desk:
        desk.mouse.unplug()
        desk.mouse.heard.clear()
        desk.mouse.plug()
        desk.start()
        assert desk.mouse.heard == [0xEA, *FIND_WHEEL * seeks_wheel, 0xF4]
        assert desk.reports() == []
        desk.assert_works()


def test_a_packet_that_starts_aa_00_is_a_packet():
    with desk_with() as desk:
        desk.mouse.press("right")
        desk.reports()
        desk.mouse.overflow = 0x80
        desk.mouse.move(0, 1)
        assert desk.reports() == [(0, 0, 0, "R")]
        assert desk.host.states == [ABSENT, STARTING, READY]


def test_a_mouse_whose_greeting_is_lost_is_started_once_a_poll_finds_that_it_moved():
    with desk_with() as desk:
        desk.mouse.unplug()
        desk.cable.lose_bits(0, 22)
        desk.mouse.plug()
        desk.run(0.5)
        desk.mouse.move(1, 0)
        desk.start(timeout=2.2)
        assert desk.news() == [(1, 0, 0, "")]
        desk.assert_works()


def test_a_still_mouse_stays_ready_and_a_pulled_one_is_missed():
    with desk_with() as desk:
        desk.mouse.heard.clear()
        desk.run(3.5)
        assert desk.host.states == [ABSENT, STARTING, READY]
        assert desk.mouse.heard == [0xEB] * 3
        desk.assert_works()
        desk.mouse.unplug()
        desk.run(1.2)
        assert desk.host.states[3:] == [ABSENT]


def test_a_click_or_a_move_at_the_moment_of_a_poll_is_not_lost():
    for early in range(-3000, 1500, 250):
        with desk_with() as desk:
            desk.run(2**18 * 4e-6 - 0.005 - early * 1e-6)
            desk.assert_works()
            assert desk.mouse.heard[3:] in ([], [0xEB])


@pytest.mark.parametrize("line", [CLOCK, DATA])
@pytest.mark.parametrize("plugged", [False, True])
def test_a_line_that_stays_low_is_reported(line, plugged):
    with desk_with(started=False, plugged=plugged) as desk:
        desk.cable.upset(line, LOW, seconds=0.5, reaches_mouse=True)
        desk.run(0.49)
        assert desk.host.states[-1] is STUCK
        desk.mouse.plug()
        desk.start()
        desk.assert_works()


@pytest.mark.parametrize("loss", ["replug", "reset"])
def test_a_button_held_through_a_loss_is_not_pressed_again(loss):
    with desk_with() as desk:
        desk.mouse.press()
        assert desk.reports() == [PRESS]
        if loss == "replug":
            desk.mouse.unplug()
            desk.mouse.plug()
        else:
            desk.drive("reset", 1)
            desk.run(0.001)
            desk.drive("reset", 0)
        desk.start()
        desk.mouse.move(1, 0)
        desk.mouse.release()
        assert desk.reports() == [(1, 0, 0, ""), RELEASE]
        desk.assert_works()


def test_a_mouse_that_noise_has_put_in_remote_mode_is_made_to_stream_again():
    with desk_with() as desk:
        desk.mouse._remote, desk.mouse._enabled = True, False
        desk.mouse.heard.clear()
        desk.mouse.move(1, 1)
        desk.start(timeout=2.3)
        assert desk.mouse.heard == [0xEB, 0xEA, 0xF4]
        desk.reports()
        desk.assert_works()


def test_two_damaged_packets_in_a_row_set_the_mouse_up_again_without_a_reset():
    with desk_with() as desk:
        desk.mouse.heard.clear()
        desk.cable.flip_bit(3)
        desk.cable.flip_bit(36)  # After that frame, EB and FA.
        desk.mouse.move(1, 1)
        desk.run(0.2)
        assert desk.mouse.heard == [0xEB, 0xEA, 0xF4]
        desk.assert_works()


@pytest.mark.slow
@both_hosts
def test_start_up_survives_a_pull_at_any_bit(seeks_wheel):
    with desk_with(seeks_wheel) as desk:
        bits = desk.cable.pulses
    for bit in range(0, bits, 3 if seeks_wheel else 1):
        with desk_with(seeks_wheel, started=False) as desk:
            desk.cable.after_pulses(bit, desk.mouse.unplug)
            desk.run_until(lambda desk=desk: desk.cable.calm, 0.1)
            desk.run(0.04)
            desk.mouse.plug()
            desk.start()
            desk.assert_works()
