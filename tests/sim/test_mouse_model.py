"""The mouse model and its cable, against a host written here from the protocol."""

import functools
from itertools import pairwise

import pytest

from lifeboard.sim.backends.compiled import Compiled
from lifeboard.sim.backends.interface import Clocks
from lifeboard.sim.compiler import compile_design
from lifeboard.sim.models.button import Button
from lifeboard.sim.models.mouse import Mouse
from lifeboard.sim.models.ps2_cable import Ps2Cable
from lifeboard.sim.scheduler import Scheduler

STEP = 5e-6


@functools.cache
def cable():
    return compile_design(Ps2Cable(), optimise=False)


class Host(Scheduler):
    """It wakes the mouse at every step, as a device must allow."""

    def __init__(self, mouse):
        super().__init__(Compiled(cable(), Clocks(1 / STEP)), 1 / STEP)
        self.attach(mouse)

    def falling_edges(self, seconds):
        for _ in range(round(seconds / STEP)):
            before = self.read("ps2_clock")
            self.run_cycles(1)
            if before > self.read("ps2_clock"):
                yield self.read("ps2_data")

    def listen(self, seconds=0.03):
        bits, message = list(self.falling_edges(seconds)), []
        for start in range(0, len(bits), 11):
            first, *byte, parity, last = bits[start : start + 11]
            assert (first, (sum(byte) + parity) % 2, last) == (0, 1, 1)
            message.append(int("".join(map(str, reversed(byte))), 2))
        return bytes(message).hex(" ")

    def inhibit(self):
        self.drive("ps2_clock_pull", 1)
        list(self.falling_edges(120e-6))
        assert not self.read("ps2_clock")
        self.drive("ps2_clock_pull", 0)

    def ask(self, byte, parity_error=False, stop_bits=(1,)):
        self.inhibit()
        self.drive("ps2_data_pull", 1)
        bits = [int(bit) for bit in reversed(f"{byte:08b}")]
        edges = self.falling_edges(0.017)
        for bit in [*bits, (sum(bits) + 1 + parity_error) % 2, *stop_bits]:
            next(edges)
            self.drive("ps2_data_pull", 1 - bit)
        assert next(edges) == 0
        return self.listen(0.012)


def started(**options):
    host = Host(mouse := Mouse(**options))
    assert host.listen(0.01) == "aa 00"
    assert host.ask(0xF4) == "fa"
    return mouse, host


def test_it_is_silent_until_enabled_and_again_after_a_reset():
    host = Host(mouse := Mouse())
    mouse.move(1, 0)
    assert host.listen() == "aa 00"
    assert not mouse.enabled
    assert host.ask(0xF4) == "fa 08 01 00"
    assert mouse.enabled
    assert host.ask(0xFF) == "fa aa 00"
    mouse.press()
    assert host.listen() == ""


def test_movement_adds_up_splits_and_keeps_its_place_among_the_buttons():
    mouse, host = started()
    mouse.move(-200, 1)
    mouse.move(-100, 1)
    mouse.press()
    mouse.move(0, -3)
    mouse.release()
    mouse.scroll(2)  # Nobody has looked for the wheel.
    assert not mouse.idle
    assert host.listen(0.06) == "38 01 fe 18 d3 00 09 00 00 09 00 03 08 00 00"
    assert mouse.idle


def test_a_long_diagonal_splits_into_parts_of_the_same_slope():
    mouse, host = started()
    mouse.move(510, -300)
    assert host.listen() == "08 ff 96 08 ff 96"


@pytest.mark.parametrize(
    ("wheel", "identity", "packet"),
    [(True, "03", "0c 00 00 00 0c 00 00 ff"), (False, "00", "0c 00 00")],
)
def test_only_a_mouse_with_a_wheel_answers_the_knock(wheel, identity, packet):
    mouse, host = started(wheel=wheel)
    assert host.ask(0xF2) == "fa 00"
    assert [host.ask(byte) for byte in (0xF3, 200, 0xF3, 100, 0xF3, 80)] == ["fa"] * 6
    assert host.ask(0xF2) == f"fa {identity}"
    mouse.press("middle")
    mouse.scroll(-1)
    assert host.listen() == packet


def test_it_complains_of_a_bad_byte_and_gives_up_on_a_second():
    _, host = started()
    assert [host.ask(0xF4, parity_error=True), host.ask(0x12), host.ask(0xF4)] == ["fe", "fc", "fa"]


def test_it_clocks_on_until_a_late_stop_bit_comes_and_then_complains():
    _, host = started()
    assert [host.ask(0xF4, stop_bits=(0, 0, 1)), host.ask(0xF4)] == ["fe", "fa"]


def test_a_packet_goes_again_whole_if_interrupted_or_asked_for():
    mouse, host = started()
    mouse.move(5, -6)
    edges = host.falling_edges(0.01)
    for _ in range(15):
        next(edges)
    host.inhibit()
    assert host.listen() == "08 05 06"
    assert host.ask(0xFE) == "08 05 06"


def test_an_unplugged_mouse_lets_go_and_forgets():
    mouse, host = started()
    mouse.move(5, 0)
    next(host.falling_edges(0.01))
    mouse.unplug()
    mouse.move(1, 1)
    assert host.listen() == ""
    assert host.read("ps2_clock") == host.read("ps2_data") == 1
    mouse.plug()
    assert host.listen() == "aa 00"
    assert host.ask(0xF4) == "fa"


def test_its_clock_runs_at_the_rate_asked_for():
    host = Host(Mouse(clock_hz=10_000))
    edges = [host.now for _ in host.falling_edges(0.01)][:11]
    assert [b - a for a, b in pairwise(edges)] == pytest.approx([100e-6] * 10)
    with pytest.raises(ValueError, match="20000 Hz"):
        Mouse(clock_hz=20_000)


class Contact:
    """A button's `Wires`."""

    now = level = 0

    def drive(self, pin, level):
        self.level = level


def test_a_button_bounces_as_its_seed_says_and_then_holds():
    def trace(seed):
        button, contact = Button("key0", bounce=0.010, seed=seed), Contact()
        process = button.process(contact)
        button.tap()
        levels = []
        while not button.idle:
            contact.now = len(levels) * STEP
            next(process)
            levels.append(contact.level)
        return levels

    levels = trace(1)
    assert set(levels[:2000]) == set(levels[6000:8000]) == {0, 1}
    assert set(levels[2000:6000]) == {1}
    assert levels[8000:12000] == [0] * 4000
    assert levels == trace(1) != trace(2)
