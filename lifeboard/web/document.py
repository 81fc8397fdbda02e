"""Puts the page together: its HTML, style and scripts, and the compiled design."""

import posixpath
import re
from collections.abc import Mapping
from importlib import resources
from pathlib import Path

import jinja2
from markupsafe import Markup

from lifeboard.design.resolve import Design
from lifeboard.hdl.explore.explorer import Explorer
from lifeboard.hdl.lab import Lab
from lifeboard.hdl.top import Lifeboard
from lifeboard.mif.progress import Progress, silent
from lifeboard.sim.compiler import compile_design
from lifeboard.sim.launch import clocks_of
from lifeboard.sim.models.cables import cables_for
from lifeboard.web import probes
from lifeboard.web.blocks import BLOCKS, sources
from lifeboard.web.description import describe

_IMPORT = re.compile(r'^import .* from "(.+)";\n', re.MULTILINE)
_EXPORT = re.compile(r"^export ", re.MULTILINE)


def document(design: Design, own_files: Mapping[str, Path], progress: Progress = silent) -> bytes:
    """`own_files` has the file of each block or scene that is not ours, by its option's name."""
    gateware = Lifeboard(design.config, design.rom or None, own=design.own)
    paths = {}
    if isinstance(gateware.scene, Lab):
        paths = probes.LAB | ({} if design.own.engine else probes.OUR_ENGINE)
    elif isinstance(gateware.scene, Explorer):
        paths = probes.EXPLORER
    clocks, cables = clocks_of(gateware), cables_for(gateware)
    program = compile_design(
        gateware, clocks=clocks, beside=cables, probes=paths, progress=progress
    )

    templates = jinja2.Environment(
        loader=jinja2.FunctionLoader(lambda name: _read(f"page/{name}")),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    page = templates.get_template("index.html").render(
        design=describe(design, gateware, program),
        pattern_name=design.pattern.name,
        author=design.pattern.author,
        preset=design.preset,
        board=design.board.name,
        own_files=own_files,
        blocks=BLOCKS,
        sources=lambda block: sources(block, own_files),
        style=lambda name: Markup(_read(f"page/{name}")),
        script=script,
    )
    return page.encode(errors="replace")


def script(main: str) -> Markup:
    """A module and all that it imports as one script: a page from a file cannot load any."""
    texts: dict[str, str] = {}

    def add(path: str) -> None:
        text = _read(path)
        for imported in _IMPORT.findall(text):
            add(posixpath.normpath(posixpath.join(path, "..", imported)))
        texts.setdefault(path, _EXPORT.sub("", _IMPORT.sub("", text)))

    add(main)
    return Markup("\n".join(['"use strict";', *texts.values()]))


def _read(path: str) -> str:
    return (resources.files("lifeboard.web") / path).read_text(encoding="utf-8")
