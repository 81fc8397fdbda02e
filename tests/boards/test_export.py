"""`lifeboard export`, read back by Verilator and by the `mif` package."""

import re
import subprocess
from pathlib import Path

import mif  # noqa: TID251  (The package from PyPI.)
import numpy as np
import pytest
from amaranth.hdl import Instance
from amaranth.lib import wiring
from click.testing import CliRunner

from lifeboard.boards.catalog import BOARDS
from lifeboard.cli import main
from lifeboard.hdl.top import Lifeboard
from lifeboard.mif import formats
from lifeboard.mif.grid import Grid
from lifeboard.mif.pattern import Pattern
from lifeboard.sim.backends.verilated import verilate
from lifeboard.sim.models.cables import cables_for
from lifeboard.sim.simulation import Simulation
from lifeboard.toolchain import yowasp
from support.tools import ROOT, need

ANSWERS = ROOT / "tests/classroom/answers"


@pytest.fixture(autouse=True)
def in_a_folder_with_a_glider(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "glider.rle").write_text("x = 3, y = 3\nbo$2bo$3o!\n")


def export(line):
    return CliRunner().invoke(main, ["export", *line.split()])


@pytest.mark.parametrize(
    "options",
    [
        "",
        pytest.param("--preset explore --board ulx3s-25f", marks=pytest.mark.slow),
        pytest.param("--preset turbo", marks=pytest.mark.slow),
    ],
)
def test_the_verilog_stands_alone_and_the_mif_is_its_rom(options, tmp_path):
    result = export(f"life.v glider.rle --at 8,1 {options}")
    assert result.exit_code == 0, result.output
    text = (tmp_path / "life.v").read_text()
    words = [int(word, 16) for word in re.findall(r"start_rom\[\d+\] = 8'h(\w+);", text)]
    with open("life.mif") as file:
        assert np.packbits(mif.load(file), bitorder="little").tolist() == words
    assert [word for word in words if word][:3] == [0b0100_0000, 0b0010_0000, 0b1110_0000]
    assert formats.read("life.mif").trimmed().grid == formats.read("glider.rle").grid
    assert str(tmp_path.parent) not in text and ".py" not in text

    lint = [need("verilator"), "--lint-only", "--top-module", "lifeboard", "life.v"]
    linted = subprocess.run(lint, capture_output=True, text=True)
    assert linted.returncode == 0, linted.stderr[
        :2000
    ]  # A vendor's cell would be a missing module.
    compiles_as_verilog_2001("life.v")


def compiles_as_verilog_2001(file):
    compiled = subprocess.run([need("iverilog"), "-g2001", file], capture_output=True, text=True)
    assert compiled.returncode == 0, compiled.stderr[:2000]


@pytest.mark.slow
def test_a_student_s_assert_is_left_out_of_the_verilog_and_the_bitstream():
    source = (ANSWERS / "debounce_waits.py").read_text().replace("Module, ", "Assert, Module, ")
    checked = "m.d.sync += Assert(count <= self.cycles, 'too far')\n        return m"
    Path("mine.py").write_text(source.replace("return m", checked))
    assert export("life.v --debounce mine.py").exit_code == 0
    compiles_as_verilog_2001("life.v")
    built = CliRunner().invoke(main, ["build", "nandland-go", "--debounce", "mine.py"])
    assert built.exit_code == 0, built.output


@pytest.mark.slow
def test_explore_keeps_its_run_button():
    assert export("life.v --board icebreaker-wires --preset explore").exit_code == 0
    assert "run" in re.search(r"module lifeboard\((.*?)\);", Path("life.v").read_text(), re.S)[
        1
    ].split(", ")


def test_the_user_s_own_mif_is_not_overwritten(tmp_path):
    formats.write("initial.mif", formats.read("glider.rle"))
    before = (tmp_path / "initial.mif").read_bytes()
    result = export("initial.v")
    assert result.exit_code == 1 and "it is also an input" in result.stderr
    assert (tmp_path / "initial.mif").read_bytes() == before


@pytest.fixture(scope="module")
def earlier(tmp_path_factory):
    """The Verilog and the MIF of an export of the acorn."""
    folder = tmp_path_factory.mktemp("earlier")
    assert CliRunner().invoke(main, ["export", str(folder / "life.v"), "acorn"]).exit_code == 0
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def pretend_yosys(monkeypatch, verilog):
    def launch(tool, arguments, folder, stdin):
        (folder / "top.v").write_bytes(verilog)
        return subprocess.CompletedProcess(tool, 0, b"", b"")

    monkeypatch.setattr(yowasp, "_launch", launch)


def put(files):
    for name, content in files.items():
        Path(name).write_bytes(content)


def contents():
    return {path.name: path.read_bytes() for path in Path().iterdir()}


def test_an_earlier_export_s_mif_is_replaced(earlier, monkeypatch):
    pretend_yosys(monkeypatch, earlier["life.v"])
    put(earlier)
    assert export("life.v glider.rle").exit_code == 0
    assert formats.read("life.mif").grid.population == 5


def test_a_file_that_the_user_s_source_uses_is_never_the_output_either():
    source = (ANSWERS / "debounce_eager.v").read_text()
    Path("d.v").write_text(f'`include "shared.v"\n{source}')
    Path("shared.v").write_text("// Mine.\n")
    assert "also an input" in export("shared.v --debounce d.v").stderr
    assert Path("shared.v").read_text() == "// Mine.\n"


@pytest.mark.parametrize("output", ["d.v", "./d.v", "link.v"])
def test_the_user_s_own_source_is_never_the_output(output):
    Path("d.v").write_bytes((ANSWERS / "debounce_eager.v").read_bytes())
    Path("link.v").hardlink_to("d.v")
    before = contents()
    result = export(f"{output} --debounce d.v")
    assert result.exit_code == 1 and "also an input" in result.stderr and contents() == before


@pytest.mark.parametrize("case", ["rows", "bits", "cell", "comment", "other", "protected"])
def test_any_other_mif_stays(case, earlier):
    exported = earlier["life.mif"]
    edits = {
        "cell": exported.replace(b"00000000;", b"00010000;", 1),
        "comment": exported + b"-- Mine.\n",
        "other": b"\xff\x00",
        "protected": exported,
    }
    if case in edits:
        put(earlier | {"life.mif": edits[case]})
    else:  # Its cells fill a whole block, as a ROM does.
        formats.write("life.mif", Pattern(Grid.soup(64, 64, seed=1)), case)
    if case == "protected":
        Path("life.mif").chmod(0o444)
    before = contents()
    result = export("life.v glider.rle")
    assert result.exit_code == 1 and "life.mif" in result.stderr and contents() == before


@pytest.mark.parametrize("end", [b"start_rom[", b"endmodule\n"])
def test_verilog_that_is_cut_short_replaces_nothing(end, earlier, monkeypatch):
    pretend_yosys(monkeypatch, earlier["life.v"].partition(end)[0] + end)
    put(earlier)
    before = contents()
    result = export("life.v glider.rle")
    assert result.exit_code == 1 and re.search(r"only a part of .*top\.v", result.stderr)
    assert contents() == before


def test_a_pattern_given_in_place_of_the_output_is_left_alone(tmp_path):
    assert export("glider.rle").exit_code == 2
    assert (tmp_path / "glider.rle").read_text().startswith("x = 3")


def test_a_missing_folder_is_one_message():
    result = export("nowhere/life.v")
    assert result.exit_code == 1 and "cannot write" in result.stderr


class Exported(wiring.Component):
    """The module in the exported file, as a component."""

    def elaborate(self, platform):
        way = {wiring.In: "i", wiring.Out: "o"}
        ports = self.signature.members.items()
        return Instance(
            "lifeboard", *((way[p.flow], name, getattr(self, name)) for name, p in ports)
        )


@pytest.mark.slow
def test_the_verilog_plays_life_in_verilator(tmp_path):
    need("verilator")
    assert export("life.v glider.rle --at 0,0").exit_code == 0
    config, sources = BOARDS["icebreaker"].config(), {"life.v": (tmp_path / "life.v").read_text()}
    exported = Exported(Lifeboard(config).pins)
    library = verilate(exported, sources, beside=cables_for(exported))
    with Simulation(config, backend=library) as sim:
        assert sim.grid().live() == {(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)}
        sim.key0(4)
        assert sim.grid().live() == {(2, 1), (3, 2), (1, 3), (2, 3), (3, 3)}
