"""The engine that takes a beat of cells in each clock.

    frame buffer -> Reader -> Unpacker -> Chain -> Writer -> frame buffer

In a pass, the whole grid streams through these four in reading order. All four work in every
clock, each on a different part of the grid, and none ever waits for another. So although one beat
takes more than a row's time to get through, a finished beat comes out in every clock.
"""

from amaranth.hdl import EnableInserter, Module, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import connect, flipped

from lifeboard.hdl.wide.chain import Chain
from lifeboard.hdl.wide.parameters import WideParameters
from lifeboard.hdl.wide.ports import engine_ports
from lifeboard.hdl.wide.reader import Reader
from lifeboard.hdl.wide.unpacker import Unpacker
from lifeboard.hdl.wide.writer import Writer


class BeatEngine(wiring.Component):
    """Carries out `passes` on a `WideFrameBuffer`, in order, and pulses `done` after each.

    A pass takes at most `parameters.pass_cycles` clocks.
    """

    def __init__(self, parameters: WideParameters) -> None:
        self._parameters = parameters
        super().__init__(engine_ports(parameters.word_port))

    def elaborate(self, platform: object) -> Module:
        m = Module()
        parameters = self._parameters

        # Between passes every register of the pipeline stands still, which saves power.
        awake = Signal(init=not parameters.rests)
        while_awake = EnableInserter(awake)
        m.submodules.reader = reader = while_awake(Reader(parameters))
        m.submodules.unpacker = unpacker = while_awake(Unpacker(parameters))
        m.submodules.stage = stage = while_awake(Chain(parameters))
        m.submodules.writer = writer = while_awake(Writer(parameters))
        if parameters.rests:
            m.d.sync += awake.eq(self.passes.valid | reader.busy)

        connect(m, flipped(self.passes), reader.passes)
        m.d.comb += [part.job.eq(reader.job) for part in (unpacker, stage, writer)]
        m.d.comb += [
            self.words.read.eq(reader.read),
            unpacker.position.eq(reader.position),
            unpacker.word.eq(self.words.read_data),
            stage.input.eq(unpacker.output),
            writer.input.eq(stage.output),
            self.words.write.eq(writer.write),
            self.words.write_data.eq(writer.word),
            reader.done.eq(writer.done),
            self.done.eq(writer.done),
        ]
        return m
