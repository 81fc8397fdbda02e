"""The PS/2 host starts a mouse, reports its packets, and never reports a damaged one."""

from amaranth.sim import SimulatorContext

from lifeboard.hdl.lib.structs import MouseState
from lifeboard.hdl.mouse.mouse import Ps2Mouse
from lifeboard.sim.testbenches._run import Bench, expect
from lifeboard.sim.testbenches.ps2_device import Ps2Device, frame

CLOCK_HZ = 250_000  # Just enough for this mouse, so there are few clocks to simulate.
TRACES = [
    *["clock", "data", "clock_pull", "data_pull", "port.receiver.count", "port.frames__valid"],
    *["port.receiver.bits", "packets.position", "fsm_state", "state", "reports__valid"],
]


def main() -> None:
    dut = Ps2Mouse(clock_hz=CLOCK_HZ)
    device = Ps2Device(dut.clock, dut.data, dut.clock_pull, dut.data_pull)
    bench = Bench(dut, clock_hz=CLOCK_HZ, deadline=15_000)
    reports: list[tuple[int, int, int]] = []

    async def mouse(ctx: SimulatorContext) -> None:
        bench.waiting_for = "the host's next command of the start"
        await device.start(ctx)
        expect("`state` after the start", MouseState.READY, ctx.get(dut.state))

        await device.report(ctx, dx=5, dy=-3)
        await device.report(ctx, dx=-12, dy=100, left=True)
        expect("the list of reports (dx, dy, left)", [(5, -3, 0), (-12, 100, 1)], reports)

        # Noise flips a bit in the last byte of a packet, so the parity is wrong.
        await device.send(ctx, 0b1000)
        await device.send(ctx, 0)
        damaged = frame(0)
        damaged[1] ^= 1
        await device.send_bits(ctx, damaged)
        bench.waiting_for = "the host's request for a fresh packet"
        await device.expect(ctx, 0xEB)
        await device.send(ctx, 0xFA)
        await device.report(ctx, dx=7)
        expect("the list of reports since the damaged packet", [(7, 0, 0)], reports[2:])

    async def listener(ctx: SimulatorContext) -> None:
        async for _, _, valid, report in ctx.tick().sample(dut.reports.valid, dut.reports.payload):
            if valid:
                reports.append((report.dx, report.dy, report.left))

    bench.add_testbench(mouse)
    bench.add_testbench(listener, background=True)
    bench.check("mouse", TRACES)


if __name__ == "__main__":
    main()
