"""`turbo`, with exactly the parameters that are shipped, against Golly."""

import pytest
from amaranth.hdl import ClockDomain, ClockSignal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from lifeboard.boards.catalog import BOARDS
from lifeboard.hdl.explore.commands import Op
from lifeboard.hdl.lib.streams import taken
from lifeboard.mif.grid import Grid
from lifeboard.remote import Remote
from lifeboard.sim.backends.interface import VIDEO, Clocks
from lifeboard.sim.compiler import compile_design
from lifeboard.sim.launch import start
from lifeboard.sim.scheduler import Scheduler
from lifeboard.sim.simulation import Simulation
from support.datapath import world_with_datapath
from support.golly import golly


def step_counts(config):
    return [1, config.depth - 1, config.depth, config.depth + 1, 1000]


@pytest.mark.slow
def test_the_icebreakers_steps_exactly_through_its_serial_pins():
    """Each step starts from the last one's world, since a load takes ten million clocks."""
    config = BOARDS["icebreaker"].config("turbo")
    world = Grid.soup(config.width, config.height, seed=8)
    with Simulation(config) as sim:
        remote = Remote(sim.serial_port())
        remote.load(world)
        for count in step_counts(config):
            remote.step(count)
            world = golly(world, count)
            assert remote.snapshot().grid == world, count


class BareWorld(wiring.Component):
    """The world's streams as pins. Each pin that ends in `_taken` flips as a payload goes in."""

    clock: In(1)
    core_clock: In(1)
    blanking: In(1)
    op: In(4)
    count: In(16)
    command_offered: In(1)
    command_taken: Out(1)
    cells_in: In(8)
    cells_offered: In(1)
    cells_taken: Out(1)
    commit: In(1)
    reading: In(1)  # Gives out the shown page, on pins that the bench keeps at every clock.
    red: Out(8)
    active: Out(1)
    idle: Out(1)

    def __init__(self, config):
        self.config = config
        super().__init__()

    def elaborate(self, platform):
        m, world = world_with_datapath(self.config)
        for domain, clock in [("sync", self.clock), ("core", self.core_clock)]:
            m.domains += ClockDomain(domain, local=True)
            m.d.comb += ClockSignal(domain).eq(clock)
        remote = world.control
        streams = {"command": remote.commands, "cells": remote.upload.cells}
        for name, stream in streams.items():
            flips = getattr(self, f"{name}_taken")
            m.d.comb += stream.valid.eq(getattr(self, f"{name}_offered") != flips)
            m.d.sync += flips.eq(flips ^ taken(stream))
        m.d.comb += [
            world.blanking.eq(self.blanking),
            remote.commands.p.op.eq(self.op),
            remote.commands.p.argument.count.eq(self.count),
            remote.upload.cells.payload.eq(self.cells_in),
            remote.upload.commit.eq(self.commit),
            self.red.eq(remote.page.cells.payload),
            self.active.eq(remote.page.cells.valid),
            self.idle.eq(~remote.status.stepping & remote.status.counted),
        ]

        address, place = remote.page.address, remote.page.address.payload
        m.d.comb += address.valid.eq(self.reading & (place.row < self.config.height))
        with m.If(~self.reading):
            m.d.sync += place.eq(0)
        with m.Elif(taken(address)):
            m.d.sync += place.column.eq(place.column + 1)
            with m.If(place.column == self.config.row_bytes - 1):
                m.d.sync += [place.column.eq(0), place.row.eq(place.row + 1)]
        return m


class Driver(Scheduler):
    def until_flip(self, pin, before):
        self.run_until(lambda: self.read(pin) != before, 0.01, pin, [pin])

    def offer(self, stream, **payload):
        for pin, value in payload.items():
            self.drive(pin, value)
        before = self.read(f"{stream}_taken")
        self.drive(f"{stream}_offered", 1 - before)
        self.until_flip(f"{stream}_taken", before)

    def publish(self):
        self.run_cycles(8)
        self.run_until(lambda: self.read("idle"), 0.1, "the steps", ["idle"])
        self.drive("blanking", 1)
        self.run_cycles(1000)
        self.drive("blanking", 0)
        self.run_until(lambda: self.read("idle"), 0.1, "the population", ["idle"])

    def load(self, grid):
        self.offer("command", op=Op.LOAD.value)
        for byte in grid.pack():
            self.offer("cells", cells_in=byte)
        self.drive("commit", 1)
        self.publish()
        self.drive("commit", 0)

    def shown(self, size):
        self.monitor = tape = Tape()
        self.drive("reading", 1)
        self.run_until(lambda: len(tape.cells) >= size, 0.01, "the page")
        self.drive("reading", 0)
        return bytes(tape.cells)


class Tape:
    """Stands in for the monitor."""

    cycles_left = None

    def __init__(self):
        self.cells = []

    def feed(self, samples):
        self.cells += (samples[samples >> VIDEO["active"] & 1 == 1] & 0xFF).tolist()
        return []


@pytest.mark.long
@pytest.mark.parametrize("size", [12, 25, 45, 85])
@pytest.mark.parametrize("mouse", ["ps2", "usb"])  # USB leaves room for fewer stages.
def test_an_ecp5s_steps_exactly_through_its_command_stream(size, mouse):
    board = BOARDS[f"ulx3s-{size}f"]
    config = board.with_mouse(board.config("turbo"), mouse)
    soup = Grid.soup(config.width, config.height, seed=9)
    library = compile_design(BareWorld(config), clocks=Clocks(config.clock_hz, config.core_hz))
    size = config.row_bytes * config.height
    with Driver(
        start(library, Clocks(config.clock_hz, config.core_hz)), config.clock_hz
    ) as scheduler:
        scheduler.run_cycles(10 * size)  # The fill that follows a reset.
        scheduler.publish()
        for count in step_counts(config):
            scheduler.load(soup)
            scheduler.offer("command", op=Op.STEP_MANY.value, count=count)
            scheduler.publish()
            shown = scheduler.shown(size)
            assert Grid.unpack(config.width, config.height, shown) == golly(soup, count), count
