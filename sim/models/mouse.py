"""A PS/2 mouse's firmware. It reports nothing until the host enables it.

It follows Adam Chapweske's "The PS/2 Mouse Interface".
"""

from collections import deque
from contextlib import suppress
from dataclasses import dataclass
from math import inf

from lifeboard.sim.models.device import INSTANT, Process, Wires
from lifeboard.sim.models.ps2 import Inhibited, PowerLost, Socket

BUTTONS = {"left": 1, "right": 2, "middle": 4}
QUICK_SELF_TEST = 0.005  # A real mouse takes several hundred milliseconds.

RESET, RESEND, DISABLE, ENABLE, SET_RATE, IDENTIFY = 0xFF, 0xFE, 0xF5, 0xF4, 0xF3, 0xF2
ACKNOWLEDGE, ERROR, PASSED = 0xFA, 0xFC, 0xAA
RATES = (10, 20, 40, 60, 80, 100, 200)
STREAM, READ_DATA = 0xEA, 0xEB
WHEEL_KNOCK = [200, 100, 80]


@dataclass
class _Gesture:
    """What the hand has done and the host has yet to hear, in the mouse's own directions."""

    buttons: int
    dx: int = 0
    dy: int = 0
    wheel: int = 0
    is_motion: bool = True


class Mouse:
    """Speaks to the design through a `Ps2Cable`.

    Movement adds up until it is reported, and takes as many packets as it needs. Each change of
    the buttons has a packet to itself, after the movement before it. What a script does before
    the mouse is enabled waits; what it does to an unplugged mouse is never reported. Once it is
    enabled, any command but RESEND and READ_DATA clears the movement that it has yet to report.
    """

    def __init__(
        self,
        *,
        clock_hz: float = 12_500,
        wheel: bool = True,
        self_test: float = QUICK_SELF_TEST,
        byte_gap: float = 200e-6,
        plugged: bool = True,
    ) -> None:
        if not 10_000 <= clock_hz <= 16_700:
            raise ValueError(f"a PS/2 clock is 10 to 16.7 kHz, not {clock_hz} Hz")
        self.clock_hz = clock_hz
        self.wheel = wheel
        self.self_test = self_test
        self.byte_gap = byte_gap
        self._plugged = plugged
        self._socket: Socket | None = None
        self._buttons = 0
        self._reported_buttons = 0
        self._gestures: deque[_Gesture] = deque()
        self._forget()

    # What a script may do and ask.

    def move(self, dx: int, dy: int) -> None:
        """Moves right and down, as on the screen."""
        if self._plugged and (dx or dy):
            motion = self._motion()
            motion.dx += dx
            motion.dy -= dy

    def scroll(self, notches: int) -> None:
        """Turns the wheel toward the user. Only a host that has found the wheel hears of it."""
        if self._plugged and notches:
            self._motion().wheel += notches

    def press(self, button: str = "left") -> None:
        self._set_buttons(self._buttons | BUTTONS[button])

    def release(self, button: str = "left") -> None:
        self._set_buttons(self._buttons & ~BUTTONS[button])

    def plug(self) -> None:
        self._plugged = True

    def unplug(self) -> None:
        self._plugged = False
        self._gestures.clear()
        self._forget()
        if self._socket:
            self._socket.powered = False

    @property
    def plugged(self) -> bool:
        return self._plugged

    @property
    def enabled(self) -> bool:
        """Whether the host has turned reports on, and has been told that they are."""
        return self._enabled

    @property
    def idle(self) -> bool:
        """Whether every gesture has been sent, and the last packet's report period is over."""
        return not (self._gestures or self._packet or self._next_report)

    def _motion(self) -> _Gesture:
        if not (self._gestures and self._gestures[-1].is_motion):
            self._gestures.append(_Gesture(self._buttons))
        return self._gestures[-1]

    def _set_buttons(self, buttons: int) -> None:
        if self._plugged and buttons != self._buttons:
            self._gestures.append(_Gesture(buttons, is_motion=False))
        self._buttons = buttons

    # The firmware.

    def process(self, wires: Wires) -> Process:
        while True:
            socket = self._socket = Socket(wires, self.clock_hz)
            with suppress(PowerLost):
                while not self._plugged:
                    yield from socket.wait()
                socket = self._socket = Socket(wires, self.clock_hz)  # It may be another mouse.
                yield from self._test_self(socket)
                while True:
                    with suppress(Inhibited):
                        yield from self._serve(socket)

    def _forget(self) -> None:
        self._enabled = self._wheel_found = self._wants_rate = self._complained = False
        self._rates = [100]
        self._reply: list[int] = []  # These two stay until they have been sent whole.
        self._packet: list[int] = []
        self._last_sent: list[int] = []
        self._next_report = 0.0  # Zero once it is due.

    def _test_self(self, socket: Socket) -> Process:
        self._forget()
        yield from socket.sleep(self.self_test)
        self._reply = [PASSED, 0x00]

    def _serve(self, socket: Socket) -> Process:
        """Does the one most urgent thing."""
        now = socket.wires.now
        if self._next_report <= now + INSTANT:
            self._next_report = 0.0
        if socket.inhibited:
            yield from socket.wait()
        elif socket.requested:
            yield from socket.sleep(self.byte_gap)
            if socket.requested:
                yield from self._obey(socket, (yield from socket.receive()))
        elif self._reply:
            yield from self._send(socket, self._reply)
            self._reply = []
        elif self._packet:
            self._next_report = now + 1 / self._rates[-1]
            yield from self._send(socket, self._packet)
            self._packet = []
        elif self._enabled and self._gestures and not self._next_report:
            self._packet = self._take_packet()
        else:
            yield from socket.wait(self._next_report - now if self._next_report else inf)

    def _send(self, socket: Socket, message: list[int]) -> Process:
        self._last_sent = message
        for byte in message:
            yield from socket.sleep(self.byte_gap)
            if socket.inhibited or socket.requested:
                raise Inhibited
            yield from socket.send(byte)

    def _obey(self, socket: Socket, byte: int | None) -> Process:
        self._reply = []
        wants_rate, self._wants_rate = self._wants_rate, False
        complained, self._complained = self._complained, False
        if byte not in (RESEND, READ_DATA, None) and self._enabled:
            self._clear_counters()
        if byte == RESEND:
            if not self._packet:  # An interrupted packet goes again in any case.
                self._reply = self._last_sent
                self._next_report = socket.wires.now + 1 / self._rates[-1]
        elif byte == RESET:
            self._forget()
            with suppress(Inhibited):
                yield from self._send(socket, [ACKNOWLEDGE])
            yield from self._test_self(socket)
        elif wants_rate and byte is not None and byte in RATES:
            self._rates = [*self._rates[-2:], byte]
            self._wheel_found |= self.wheel and self._rates == WHEEL_KNOCK
            self._reply = [ACKNOWLEDGE]
        elif byte == READ_DATA and not wants_rate:
            self._reply = [ACKNOWLEDGE]
            if self._gestures and not (self._packet or self._next_report):
                self._packet = self._take_packet()
            self._packet = self._packet or self._spell(self._reported_buttons)
        elif wants_rate or byte not in (DISABLE, ENABLE, SET_RATE, IDENTIFY, STREAM):
            self._reply = [ERROR if complained else RESEND]
            self._complained = not complained
        elif byte == IDENTIFY:
            self._reply = [ACKNOWLEDGE, 0x03 if self._wheel_found else 0x00]
        elif byte == STREAM:
            self._reply = [ACKNOWLEDGE]
        elif byte == SET_RATE:
            self._wants_rate = True
            self._reply = [ACKNOWLEDGE]
        else:
            with suppress(Inhibited):
                yield from self._send(socket, [ACKNOWLEDGE])
            self._enabled = byte == ENABLE

    def _take_packet(self) -> list[int]:
        """As much of the oldest gesture as one packet holds; nothing if it came to nothing."""
        gesture = self._gestures[0]
        if not self._wheel_found:
            gesture.wheel = 0
        longest = max(abs(gesture.dx), abs(gesture.dy), 255)  # Both shrink, so a line stays one.
        dx, dy = (round(distance * 255 / longest) for distance in (gesture.dx, gesture.dy))
        wheel = max(-7, min(7, gesture.wheel))
        gesture.dx -= dx
        gesture.dy -= dy
        gesture.wheel -= wheel
        if not (gesture.dx or gesture.dy or gesture.wheel):
            self._gestures.popleft()
        if gesture.is_motion and not (dx or dy or wheel):
            return []
        return self._spell(gesture.buttons, dx, dy, wheel)

    def _clear_counters(self) -> None:
        if self._gestures and self._gestures[0].is_motion:
            self._gestures.popleft()
        if self._packet:  # It is never sent, but its buttons are still news.
            self._gestures.appendleft(_Gesture(self._reported_buttons, is_motion=False))
            self._packet = []

    def _spell(self, buttons: int, dx: int = 0, dy: int = 0, wheel: int = 0) -> list[int]:
        self._reported_buttons = buttons
        header = (dy < 0) << 5 | (dx < 0) << 4 | 0x08 | buttons
        return [header, dx & 0xFF, dy & 0xFF, wheel & 0xFF][: 4 if self._wheel_found else 3]
