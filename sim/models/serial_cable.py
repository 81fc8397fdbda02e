"""The computer's UART, as gateware that is compiled in beside the design.

A host then wakes for each byte, and not at every edge on the wires. It shares nothing with the
design's own UART, and keeps its own time to a fraction of a clock, as a real one does.
"""

from amaranth.hdl import Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

CLOCK_BITS, FRACTION_BITS = 16, 8  # Of a time, which wraps round.
TIME_BITS = CLOCK_BITS + FRACTION_BITS


class SerialCable(wiring.Component):
    """A byte is a low start bit, eight bits from the lowest, and a high stop bit.

    To send one, the host sets `serial_to_board` and flips `serial_offered`. `serial_taken` follows
    as the start bit begins, and a byte that is offered by the stop bit's end goes out with no gap.
    `serial_arrived` flips for each new `serial_from_board`. A byte with a bad frame is dropped.
    """

    rx: Out(1, init=1)  # These two have the names of the design's pins.
    tx: In(1, init=1)
    serial_bit_time: In(TIME_BITS)  # In 256ths of a clock.
    serial_to_board: In(8)
    serial_offered: In(1)
    serial_taken: Out(1)
    serial_from_board: Out(8)
    serial_arrived: Out(1)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        # One clock and two alarms, in place of two timers: all but the clock can then sleep.
        clock = Signal(CLOCK_BITS)
        m.d.sync += clock.eq(clock + 1)
        now = Cat(Const(0, FRACTION_BITS), clock)
        self._send(m, now)
        self._receive(m, now)
        return m

    def _send(self, m: Module, now: Value) -> None:
        sending = Signal()
        bit_end = Signal(TIME_BITS)
        unsent = Signal(9)  # The stop bit is a 1, so zero means that none is left.
        waiting = self.serial_offered != self.serial_taken

        with m.If(~sending | (now[FRACTION_BITS:] == bit_end[FRACTION_BITS:])):
            with m.If(unsent.any()):
                m.d.sync += Cat(self.rx, unsent).eq(unsent)
                m.d.sync += bit_end.eq(bit_end + self.serial_bit_time)
            with m.Elif(waiting):
                m.d.sync += Cat(self.rx, unsent).eq(Cat(0, self.serial_to_board, 1))
                m.d.sync += bit_end.eq(Mux(sending, bit_end, now) + self.serial_bit_time)
                m.d.sync += [sending.eq(1), self.serial_taken.eq(self.serial_offered)]
            with m.Else():
                m.d.sync += sending.eq(0)

    def _receive(self, m: Module, now: Value) -> None:
        was_high = Signal()
        bit_middle = Signal(TIME_BITS)
        unread = Signal(range(11))
        bits = Signal(9)  # The start bit and the byte.

        m.d.sync += was_high.eq(self.tx)
        with m.If((unread == 0) & was_high & ~self.tx):
            m.d.sync += [unread.eq(10), bit_middle.eq(now + (self.serial_bit_time >> 1))]
        with m.If((unread != 0) & (now[FRACTION_BITS:] == bit_middle[FRACTION_BITS:])):
            m.d.sync += [unread.eq(unread - 1), bits.eq(Cat(bits[1:], self.tx))]
            m.d.sync += bit_middle.eq(bit_middle + self.serial_bit_time)
            with m.If((unread == 1) & ~bits[0] & self.tx):
                m.d.sync += self.serial_from_board.eq(bits[1:])
                m.d.sync += self.serial_arrived.eq(~self.serial_arrived)
