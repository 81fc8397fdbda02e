"""The back end on Verilator, which also runs Verilog. harness.cc is its other side."""

import ctypes
import re
import weakref
from collections.abc import Mapping, Sequence
from ctypes import c_char_p, c_int64, c_uint32, c_void_p
from importlib import resources
from pathlib import Path

import numpy as np
from amaranth.back import rtlil
from amaranth.lib import wiring

from lifeboard.mif.errors import LifeboardError
from lifeboard.mif.progress import Progress, silent
from lifeboard.sim.backends.interface import MOST_CYCLES, Clocks, Holder, Pinout, Samples
from lifeboard.toolchain import yowasp
from lifeboard.toolchain.cache import cached
from lifeboard.toolchain.compiler import LIBRARY_FLAGS, LIBRARY_SUFFIX, find_compiler
from lifeboard.toolchain.verilator import run_verilator

_LIBRARY = f"simulation{LIBRARY_SUFFIX}"
_LARGE_SOURCE = 4_000_000  # Bytes of C++ beyond which -O2 takes longer than it saves.


class Library:
    """A design as Verilator has compiled it. Any number of simulations can be started from it."""

    def __init__(self, path: Path, pinout: Pinout) -> None:
        self.pinout = pinout
        self.digest = path.parent.name  # Another design has another.
        try:
            self.code = ctypes.CDLL(str(path))
        except OSError as error:
            raise LifeboardError(
                f"cannot load the compiled simulator ({error}); delete {path.parent} and try again"
            ) from error
        self.code.simulation_open.argtypes = [*[c_int64] * 4, c_void_p, c_char_p, c_uint32]
        self.code.simulation_open.restype = c_void_p
        run = self.code.simulation_run
        run.argtypes = [c_void_p, c_void_p, c_uint32, c_void_p, c_void_p, c_void_p]
        run.restype = c_uint32
        self.code.simulation_rom_size.restype = c_uint32
        self.rom_size: int = self.code.simulation_rom_size()


class Verilated:
    """One simulation. `rom`, if given, replaces the contents of the design's `start_rom`."""

    def __init__(self, library: Library, clocks: Clocks, rom: bytes = b"") -> None:
        if rom and len(rom) != library.rom_size:
            raise ValueError(f"start_rom holds {library.rom_size} bytes, not {len(rom)}")
        self.pinout = library.pinout
        self._run = library.code.simulation_run
        timing = clocks.pixel_period, clocks.pixel_phase, clocks.core_period, clocks.core_phase
        inputs = _words(self.pinout.initial_inputs, self.pinout.input_words)
        self._handle = c_void_p(library.code.simulation_open(*timing, inputs, rom, len(rom)))
        self._free = weakref.finalize(self, library.code.simulation_close, self._handle)
        self._outputs = _words(self.pinout.initial_outputs, self.pinout.output_words)
        self._video = np.empty(MOST_CYCLES, np.uint32)
        self._video_address = self._video.ctypes.data
        self._filled = 0

    def run(self, inputs: int, cycles: int, watched: int) -> tuple[int, int]:
        # Either slip would write to memory that is not ours.
        if not 0 < cycles <= MOST_CYCLES - self._filled or not self._free.alive:
            raise ValueError(f"cannot run {cycles} clocks: closed, or the video was not taken")
        video = self._video_address + 4 * self._filled
        levels, mask = _words(inputs, self.pinout.input_words), _words(watched, len(self._outputs))
        done: int = self._run(self._handle, levels, cycles, mask, video, self._outputs)
        self._filled += done
        return done, int.from_bytes(self._outputs, "little")

    def take_video(self) -> Samples:
        video, self._filled = self._video[: self._filled], 0
        return video

    def close(self) -> None:
        self._free()


def _words(pins: int, count: int) -> "ctypes.Array[c_uint32]":
    return (c_uint32 * count).from_buffer_copy(pins.to_bytes(4 * count, "little"))


def verilate(
    design: wiring.Component,
    sources: Mapping[str, str] | None = None,
    progress: Progress = silent,
    beside: Sequence[wiring.Component] = (),
) -> Library:
    """`sources` gives the text of `.v` and `.il` files, by name, for the design's `Instance`s."""
    holder = Holder(design, beside)
    ports = {name: (signal, None) for name, signal in holder.ports.items()}
    files = {
        "holder.il": rtlil.convert(holder, name="holder", ports=ports, emit_src=False),
        **(sources or {}),
        "harness.cc": _own_file("harness.cc"),
    }
    defines = [f"-DOUTPUT_WORDS={holder.pinout.output_words}"]
    defines.append(f"-DTWO_CLOCKS={int('core_clock' in design.signature.members)}")
    tools = [
        run_verilator(["--version"]),
        compiler := find_compiler("c++"),
        yowasp.version("yosys"),
    ]
    recipe = repr([files, defines, tools, LIBRARY_FLAGS, _own_file("verilated.py")])

    def make(folder: Path) -> None:
        for name, text in files.items():
            (folder / name).write_bytes(text.encode())
        yowasp.prepare("yosys", progress)
        progress("Compiling this design with Verilator; later runs will reuse it")
        rom_size = _write_verilog(folder, [name for name in files if name.endswith(".il")])
        options = _write_cpp(folder, [name for name in files if name.endswith(".v")])
        size = sum(path.stat().st_size for path in folder.glob("*.cpp"))
        options += ["-O1" if size > _LARGE_SOURCE else "-O2", "-std=c++17", "-w", "-g0"]
        options += ["-fvisibility=hidden", *LIBRARY_FLAGS, *defines, f"-DROM_SIZE={rom_size}"]
        compiler.run(["harness.cc", *options, "-o", _LIBRARY], folder)
        for path in folder.iterdir():
            if path.is_file() and path.name != _LIBRARY:
                path.unlink()

    return Library(cached("simulators", [recipe], make) / _LIBRARY, holder.pinout)


def _write_verilog(folder: Path, netlists: list[str]) -> int:
    """Writes holder.v, and holder.vlt to lay its `start_rom` open. Returns the size of that."""
    steps = [f"read_rtlil {name}" for name in netlists]
    steps += ["hierarchy -top holder", "proc -norom", "flatten", "opt -fast -purge"]
    steps += ["splitnets -driver", "opt_clean -purge", "memory_collect"]
    steps += ["write_verilog -noattr holder.v"]
    yowasp.run("yosys", ["-q", "-p", "; ".join(steps)], folder, outputs=["holder.v"])
    verilog = (folder / "holder.v").read_text(encoding="utf-8")
    verilog = re.sub(r"\\\S*\.start_rom ", "start_rom ", verilog)
    rom = re.search(r"reg \[7:0\] start_rom +\[(\d+):(\d+)\]", verilog)
    (folder / "holder.v").write_bytes(verilog.encode())
    public = 'public_flat_rw -module "holder" -var "start_rom"\n' if rom else ""
    (folder / "holder.vlt").write_bytes(f"`verilator_config\n{public}".encode())
    return max(map(int, rom.groups())) + 1 if rom else 0


def _write_cpp(folder: Path, verilog: list[str]) -> list[str]:
    """Runs Verilator, and returns the compiler's options for what it has written."""
    arguments = ["--cc", "--top-module", "holder", "--Mdir", ".", "-O3", "--no-timing"]
    arguments += ["-Wno-fatal", "-Wno-lint", "-Wno-style", "--output-split-cfuncs", "1000"]
    arguments += ["--x-assign", "0", "--x-initial", "0", "holder.vlt", "holder.v"]
    run_verilator([*arguments, *verilog], folder)
    # One translation unit reads Verilator's headers once, and needs no `make`.
    parts = [path.name for path in sorted(folder.glob("Vholder*.cpp"))]
    parts += ["verilated.cpp", "verilated_threads.cpp"]
    (folder / "design.cc").write_bytes("".join(f'#include "{part}"\n' for part in parts).encode())

    headers = Path(run_verilator(["--getenv", "VERILATOR_ROOT"]).strip()) / "include"
    includes = ["-I", str(headers), "-I", str(headers / "vltstd")]
    return ["design.cc", *includes, "-pthread", "-DVL_TIME_CONTEXT"]


def _own_file(name: str) -> str:
    return (resources.files(__package__) / name).read_text(encoding="utf-8")
