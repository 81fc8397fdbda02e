"""Real mice and adapters, and a recording of one, at the pins of the whole design."""

import zipfile
from dataclasses import replace

import numpy as np
import pytest

from lifeboard.hdl.config import Config
from lifeboard.mif.grid import Grid
from lifeboard.sim.models.device import Wait
from lifeboard.sim.picture import find_pointer, read_cells
from lifeboard.sim.simulation import Simulation
from support.adapter import Adapter
from support.faults import CLOCK, DATA, LOW, Cable, QuirkyMouse, noisy_library
from support.simulation import LAB
from support.tools import ROOT

RECORDING = ROOT.parent / "shared/captures/ps2_wheel_mouse.sr"
DESIGNS = {"lab": Config().shrunk(1e6), "explore": Config(explore=True).shrunk(1e6)}
EMPTY = Grid.from_live(40, 32)

both_designs = pytest.mark.parametrize("config", DESIGNS.values(), ids=DESIGNS)


def simulation(config, **options):
    return Simulation(config, EMPTY, backend=noisy_library(config), **options)


def population(sim):
    return (read_cells(sim.wait(2), sim.config, sim.viewport) == 1).sum()


def recorded_lines():
    """The clock and the data, a microsecond apart, from just after the mouse was enabled."""
    if not RECORDING.exists():
        pytest.skip(f"the recording {RECORDING.name} is not beside the project")
    samples = np.frombuffer(zipfile.ZipFile(RECORDING).read("logic-1-1"), np.uint8)[510_000:]
    return samples >> 1 & 1, samples & 1


def recorded_packets(clock, data):
    bits = data[1:][np.diff(clock.astype(int)) < 0]
    frames = bits[: len(bits) // 44 * 44].reshape(-1, 4, 11)
    return np.packbits(frames[:, :, 1:9], axis=2, bitorder="little")[:, :, 0].astype(int)


class Player:
    def __init__(self, clock, data):
        self.clock, self.data = clock, data

    def process(self, wires):
        start = wires.now
        for sample in np.nonzero(np.diff(2 * self.clock + self.data))[0] + 1:
            while (left := start + sample * 1e-6 - wires.now) > 1e-9:
                yield Wait(left)
            for line, levels in (CLOCK, self.clock), (DATA, self.data):
                wires.drive(f"{line}_at_board", 0b11 if levels[sample] else 0b00)


class Until:
    """A device that is taken off the wires once it has done its part."""

    def __init__(self, device):
        self.device, self.connected = device, True

    def process(self, wires):
        for wait in self.device.process(wires):
            yield wait
            if not self.connected:
                return


@pytest.mark.parametrize("explore", [False, True], ids=DESIGNS)
def test_a_recording_of_a_real_mouse_moves_the_pointer_by_the_sum_of_its_packets(explore):
    """The recorded start-up answers Windows's commands, so a model stands in for that part."""
    clock, data = recorded_lines()
    packets = recorded_packets(clock, data)
    assert len(packets) > 90
    config = replace(LAB, explore=explore)
    x, y = config.pointer_home
    for header, dx, dy, _ in packets:
        x = np.clip(x + dx - (header << 4 & 256), 0, 639)
        y = np.clip(y - dy + (header << 3 & 256), 0, 479)

    mouse = QuirkyMouse()
    start_up = Until(mouse)
    with simulation(config, mouse=mouse, devices=[start_up]) as sim:
        sim.run_until(lambda: mouse.enabled, 1)
        sim.run(0.005)
        start_up.connected = False
        sim.attach(Player(clock, data))
        sim.run(len(clock) * 1e-6)
        assert find_pointer(sim.wait(2)) == (x, y) != config.pointer_home
        assert population(sim) == 0


@both_designs
@pytest.mark.parametrize(
    "quirks",
    [
        {"rate": 200, "byte_gap": 110e-6, "self_test": 0.33},
        {"on_resend": "byte"},
        {"on_resend": "acknowledge"},
        {"refuses": (0xEA, 0xF2, 0xF3)},
        {"wheel_id": 4},
        {"always_four_bytes": True},
    ],
    ids=lambda quirks: str(next(iter(quirks.items()))),
)
def test_an_odd_mouse_moves_and_clicks_even_with_a_wrong_bit(config, quirks):
    mouse = QuirkyMouse(**quirks)
    cable = Cable(mouse)
    with simulation(config, mouse=mouse, devices=[cable]) as sim:
        sim.run_until(lambda: mouse.enabled, 2)
        mouse.heard.clear()
        for _ in range(30):
            mouse.move(-1, 0)
            sim.run(0.005)
        sim.run(0.05)
        assert find_pointer(sim.wait(2)) == (config.pointer_home[0] - 30, config.pointer_home[1])

        mouse.move(30, 0)
        sim.run(0.05)
        cable.flip_bit(14)
        mouse.press()
        sim.run(0.08)
        mouse.release()
        mouse.move(30, 0)
        sim.run(0.1)
        assert population(sim) == 1
        assert mouse.heard == [0xEB]


@both_designs
@pytest.mark.parametrize("gap", [1e-4, 8e-4])
def test_an_adapter_is_enabled_once_and_takes_a_click_after_a_long_rest(config, gap):
    adapter = Adapter(gap)
    with simulation(config, devices=[adapter]) as sim:
        sim.run(6.7)
        for buttons, dx in (1, 0), (0, 0), (0, 30):
            adapter.buttons, adapter.dx = buttons, dx
            sim.run(0.1)
        assert population(sim) == 1
        assert adapter.heard.count(0xF4) == 1 and 0xFF not in adapter.heard[1:]


@both_designs
def test_a_mouse_that_chose_usb_at_power_up_works_once_it_is_plugged_in_again(config):
    """It pulls one line low for as long as it waits for a USB host."""
    mouse = QuirkyMouse(plugged=False, self_test=0.33)
    cable = Cable(mouse)
    with simulation(config, mouse=mouse, devices=[cable]) as sim:
        cable.upset(CLOCK, LOW, seconds=0.5)
        sim.run(0.6)
        mouse.plug()
        sim.click(18, 14)
        sim.point(0, 0)
        assert population(sim) == 1
