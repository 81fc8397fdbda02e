"""The mouse's end of a PS/2 cable, as gateware that is compiled in beside the design.

A host then wakes for each byte, and not at every edge on the wires. It shares nothing with the
design's own PS/2 port, and follows Adam Chapweske's "The PS/2 Mouse/Keyboard Protocol".
"""

from amaranth.hdl import Cat, Module, Mux, Signal
from amaranth.lib import enum, wiring
from amaranth.lib.wiring import In, Out

PHASE_BITS = 24


class Task(enum.IntEnum, shape=2):
    NONE = 0
    SEND = 1
    RECEIVE = 2


class Outcome(enum.IntEnum, shape=2):
    NONE = 0
    DONE = 1
    INHIBITED = 2  # The design held the clock low in the middle of the frame.
    DAMAGED = 3  # The design's frame had wrong parity, or its stop bit came late.


class Ps2Cable(wiring.Component):
    """A frame is a start bit, the byte from its low end, odd parity and a stop bit.

    The host sets `mouse_task`, and waits for `mouse_outcome`. Taking the task away clears the
    outcome, and lets go of both lines at once, as pulling the plug does.
    """

    ps2_clock: Out(1, init=1)  # These four have the names of the design's pins.
    ps2_data: Out(1, init=1)
    ps2_clock_pull: In(1)
    ps2_data_pull: In(1)
    mouse_inhibited: Out(1)
    mouse_requested: Out(1)  # The design has a byte for the mouse.
    mouse_rate: In(PHASE_BITS)  # The part of a PS/2 clock's period that passes in one of ours.
    mouse_task: In(Task)
    mouse_outcome: Out(Outcome)
    mouse_to_board: In(8)
    mouse_from_board: Out(8)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        clock, data = Signal(init=1), Signal(init=1)  # The mouse's own levels.
        m.d.comb += [
            self.ps2_clock.eq(clock & ~self.ps2_clock_pull),
            self.ps2_data.eq(data & ~self.ps2_data_pull),
            self.mouse_inhibited.eq(self.ps2_clock_pull),
            self.mouse_requested.eq(self.ps2_data_pull & ~self.ps2_clock_pull),
        ]

        sending = self.mouse_task == Task.SEND
        working = (self.mouse_task != Task.NONE) & (self.mouse_outcome == Outcome.NONE)
        phase = Signal(PHASE_BITS)  # Its top two bits count the quarters of a clock pulse.
        quarter, before = phase[-2:], Signal(2)
        m.d.sync += [phase.eq(Mux(working, phase + self.mouse_rate, 0)), before.eq(quarter)]

        frame = Cat(0, self.mouse_to_board, ~self.mouse_to_board.xor(), 1)
        pulse = Signal(range(11))
        heard = Signal(10)  # The design's bits after its start bit.
        late = Signal()

        with m.If(~working):
            m.d.sync += [clock.eq(1), data.eq(1), pulse.eq(0), late.eq(0)]
            with m.If(self.mouse_task == Task.NONE):
                m.d.sync += self.mouse_outcome.eq(Outcome.NONE)
        with m.Elif(quarter == before):
            level = Mux(sending, frame.bit_select(pulse, 1), pulse != 10)  # Or the acknowledge.
            m.d.sync += data.eq(level)
        with m.Elif(quarter == 1):
            with m.If(self.ps2_clock_pull):
                m.d.sync += self.mouse_outcome.eq(Outcome.INHIBITED)
            with m.Else():
                m.d.sync += clock.eq(0)
        with m.Elif(quarter == 3):
            m.d.sync += clock.eq(1)
            with m.If(pulse != 10):
                m.d.sync += heard.eq(Cat(heard[1:], ~self.ps2_data_pull))
        with m.Elif(quarter == 0):  # So data changes in the middle of the clock's high half.
            with m.If(pulse == 10):
                sound = sending | (heard[:9].xor() & ~late)
                m.d.sync += self.mouse_from_board.eq(heard)
                m.d.sync += self.mouse_outcome.eq(Mux(sound, Outcome.DONE, Outcome.DAMAGED))
            with m.Elif(~sending & (pulse == 9) & ~heard[-1]):
                m.d.sync += late.eq(1)  # A mouse clocks on until the design lets go of the data.
            with m.Else():
                m.d.sync += pulse.eq(pulse + 1)
        return m
