"""A USB-to-PS/2 adapter whose every F4 starts one more report timer.

A model from reading No0ne/ps2x2pico at 414535b; it is not the firmware itself.
"""

from collections import deque
from contextlib import suppress

from lifeboard.sim.models.ps2 import Inhibited, Socket


class Adapter:
    def __init__(self, gap, most_timers=16):
        self.gap, self.most_timers = gap, most_timers
        self.queue, self.timers, self.heard = deque(), [], []
        self.on = self.moving = False
        self.buttons = self.dx = self.last = 0
        self.greet_at = 0.0

    def tick(self, now, busy):
        if self.greet_at is not None and now >= self.greet_at:
            self.greet_at = None
            self.queue += [0xAA, 0]
        for i, due in enumerate(self.timers):
            if due <= now:
                self.timers[i] = due + 0.010
                active = bool(self.buttons or self.dx)
                if not busy and (active or self.moving) and len(self.queue) < 48:
                    self.queue += [8 | self.buttons, self.dx, 0]
                    self.moving, self.dx = active, 0

    def obey(self, byte, now):
        self.heard.append(byte)
        if byte == 0xFE:
            self.queue.appendleft(self.last)  # One byte, not the packet.
            return
        self.queue = deque([0xFA])
        self.buttons, self.dx, self.moving = 0, 0, False
        if byte == 0xFF:
            self.timers, self.greet_at = [], now + 0.1
        elif byte == 0xF4 and len(self.timers) < self.most_timers:
            self.timers.append(now + 0.1)

    def process(self, wires):
        socket = Socket(wires, 16_600)
        while True:
            with suppress(Inhibited):
                self.tick(wires.now, socket.inhibited)
                if socket.inhibited:
                    yield from socket.wait(0.001)
                elif socket.requested:
                    yield from socket.sleep(50e-6)
                    self.obey((yield from socket.receive()), wires.now)
                    yield from socket.sleep(self.gap)
                elif self.queue:
                    self.last = self.queue[0]
                    yield from socket.send(self.last)
                    self.queue.popleft()
                    self.tick(wires.now, busy=True)
                    yield from socket.sleep(self.gap)
                else:
                    dues = [*self.timers, self.greet_at or wires.now + 0.05]
                    yield from socket.wait(max(1e-5, min(dues) - wires.now))
