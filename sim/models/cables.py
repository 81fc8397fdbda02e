"""The cables that are compiled in beside a design, for the models that will be attached to it."""

from amaranth.lib import wiring

from lifeboard.sim.models.ps2_cable import Ps2Cable
from lifeboard.sim.models.serial_cable import SerialCable


def cables_for(design: wiring.Component) -> list[wiring.Component]:
    cables = {"ps2_clock": Ps2Cable, "rx": SerialCable}
    return [cable() for pin, cable in cables.items() if pin in design.signature.members]
