"""What goes wrong with real mice: a bad cable, and firmware with quirks."""

import functools
from dataclasses import dataclass
from itertools import product
from math import inf

from amaranth.hdl import Module, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from lifeboard.hdl.top import Lifeboard
from lifeboard.sim.compiler import compile_design
from lifeboard.sim.launch import clocks_of
from lifeboard.sim.models.device import INSTANT, Wait
from lifeboard.sim.models.mouse import ACKNOWLEDGE, RESEND, STREAM, Mouse
from lifeboard.sim.models.ps2_cable import Ps2Cable

CLOCK, DATA = "ps2_clock", "ps2_data"
LOW, HIGH, FLIPPED = (lambda level: 0), (lambda level: 1), (lambda level: 1 - level)
REMOTE_MODE = 0xF0


class QuirkyMouse(Mouse):
    """The quirks are those of real mice and adapters, which hdl/mouse/README.md credits.

    `stray` comes before every acknowledge, and with `bare_id` the ID comes without one. It answers
    the commands in `refuses` with FE. `rate` is its report rate whatever the host asks, and
    `wheel_id` its ID once its wheel is found. `on_resend` is "packet", "byte" or "acknowledge".
    """

    def __init__(
        self,
        *,
        stray=None,
        bare_id=False,
        refuses=(),
        rate=None,
        wheel_id=3,
        on_resend="packet",
        always_four_bytes=False,
        **options,
    ):
        super().__init__(**options)
        self.stray, self.bare_id, self.refuses, self.rate = stray, bare_id, refuses, rate
        self.wheel_id, self.on_resend = wheel_id, on_resend
        self.always_four_bytes = always_four_bytes
        self.heard = []  # Every byte from the host; None for a bad frame.
        self.overflow = 0  # Bits to set in the next packet's header.

    def _obey(self, socket, byte):
        self.heard.append(byte)
        if byte in self.refuses:
            self._reply = [RESEND]
        elif byte == RESEND and self.on_resend != "packet":
            self._reply = self._last_sent[-1:] if self.on_resend == "byte" else [ACKNOWLEDGE]
        elif byte == REMOTE_MODE:  # Noise can spell it. The mouse then sends nothing unasked.
            self._remote, self._enabled = True, False
            self._reply = [ACKNOWLEDGE]
        else:
            self._remote &= byte != STREAM
            yield from super()._obey(socket, byte)
            self._enabled &= not self._remote
            if self._reply == [ACKNOWLEDGE, 3]:
                self._reply = [ACKNOWLEDGE, self.wheel_id]

    def _serve(self, socket):
        if self._enabled and self.rate:
            self._rates[-1] = self.rate
        yield from super()._serve(socket)

    def _spell(self, *news):
        packet = super()._spell(*news)
        return [*packet, 0][:4] if self.always_four_bytes else packet

    def _forget(self):
        super()._forget()
        self._remote = False

    def _send(self, socket, message):
        if message[0] == ACKNOWLEDGE and len(message) <= 2:
            if self.bare_id and len(message) == 2:
                message = message[1:]
            elif self.stray is not None:
                message = [self.stray, *message]
        yield from super()._send(socket, message)

    def _take_packet(self):
        packet = super()._take_packet()
        if packet:
            packet[0] |= self.overflow
            self.overflow = 0
        return packet


class NoisyCable(wiring.Component):
    """A `Ps2Cable` with a truth table on each line at each end: bit n is what level n becomes."""

    def __init__(self):
        self.cable = Ps2Cable()
        ends = [f"{line}_at_{end}" for line in (CLOCK, DATA) for end in ("board", "mouse")]
        tables = dict.fromkeys(ends, In(2, init=0b10))
        super().__init__({**self.cable.signature.members, **tables, "pulses": Out(32)})

    def elaborate(self, platform):
        m = Module()
        m.submodules.cable = cable = self.cable
        for name, member in cable.signature.members.items():
            outer, inner = getattr(self, name), getattr(cable, name)
            if name in (CLOCK, DATA):
                inner = getattr(self, f"{name}_at_board").bit_select(inner, 1)
            elif name.endswith("_pull"):
                outer = ~getattr(self, name.replace("_pull", "_at_mouse")).bit_select(~outer, 1)
            m.d.comb += outer.eq(inner) if member.flow is Out else inner.eq(outer)

        was_high, mouse_has_clock_low = Signal(init=1), Signal()
        m.d.sync += was_high.eq(cable.ps2_clock)
        with m.If(cable.ps2_clock != was_high):
            m.d.sync += self.pulses.eq(self.pulses + mouse_has_clock_low)
            m.d.sync += mouse_has_clock_low.eq(was_high & ~cable.mouse_inhibited)
        return m


@functools.cache
def noisy_library(config):
    """The whole design, for a `Cable` to plug into."""
    design = Lifeboard(config)
    return compile_design(design, beside=[NoisyCable()], clocks=clocks_of(design))


@dataclass
class _Upset:
    line: str
    effect: object
    reaches_mouse: bool
    until_time: float = inf
    until_pulse: float = inf


class Cable:
    """A mouse on a `NoisyCable`, whose lines it upsets on cue.

    Cues count the mouse's clock pulses from now, in either direction: a frame has eleven.
    """

    def __init__(self, mouse):
        self.mouse = mouse
        self.pulses = 0
        self.now = 0.0
        self._upsets = []
        self._cues = []  # (pulse, action)
        self._alarms = []  # (time, action)

    @property
    def calm(self):
        """Whether all that was to happen is over."""
        return not (self._upsets or self._cues or self._alarms)

    def after(self, seconds, action):
        self._alarms.append((self.now + seconds, action))

    def after_pulses(self, pulses, action):
        self._cues.append((self.pulses + pulses, action))

    def upset(self, line, effect, *, seconds=inf, pulses=inf, reaches_mouse=False):
        ends = self.now + seconds, self.pulses + pulses
        self._upsets.append(_Upset(line, effect, reaches_mouse, *ends))

    def flip_bit(self, bit, *, reaches_mouse=False):
        self.after_pulses(
            bit, lambda: self.upset(DATA, FLIPPED, pulses=1, reaches_mouse=reaches_mouse)
        )

    def lose_bits(self, first, count):
        for line in (CLOCK, DATA):
            self.after_pulses(first, lambda line=line: self.upset(line, HIGH, pulses=count))

    def process(self, wires):
        mouse = self.mouse.process(wires)
        while True:
            self.now, self.pulses = wires.now, wires.read("pulses")
            self._take_cues()
            wait = next(mouse)
            for line, end in product((CLOCK, DATA), ("board", "mouse")):
                low, high = (self._upset_level(line, level, end == "mouse") for level in (0, 1))
                wires.drive(f"{line}_at_{end}", low | high << 1)
            times = [time for time, _ in self._alarms] + [each.until_time for each in self._upsets]
            seconds = min([wait.seconds, *(time - self.now for time in times)])
            yield Wait(seconds, (*wait.pins, "pulses"))

    def _upset_level(self, line, level, at_mouse):
        for upset in self._upsets:
            if upset.line == line and (upset.reaches_mouse or not at_mouse):
                level = upset.effect(level)
        return level

    def _take_cues(self):
        if self.calm:
            return
        now = self.now + INSTANT
        for cues, reached in (self._cues, self.pulses), (self._alarms, now):
            for cue in [cue for cue in cues if cue[0] <= reached]:
                cues.remove(cue)
                cue[1]()
        self._upsets = [
            each
            for each in self._upsets
            if now < each.until_time and self.pulses < each.until_pulse
        ]
