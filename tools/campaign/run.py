"""Runs the fault campaign: `python tools/campaign/run.py`. Exits with 1 if any run fails."""

import sys
import time
from pathlib import Path

import click
from rich.console import Console
from rich.progress import track
from rich.table import Table

sys.path.extend(str(Path(__file__).parents[2] / name) for name in ("tools", "tests"))

from campaign.mishaps import MISHAPS
from campaign.trial import DESIGNS, run_trial


def summary(outcomes):
    table = Table("Fault", *DESIGNS, "Failed", "Slowest recovery")
    groups = {each.name: [o for o in outcomes if o.mishap == each.name] for each in MISHAPS}
    for name, group in (groups | {"all": outcomes}).items():
        if group:
            table.add_row(
                name,
                *(str(sum(o.design == design for o in group)) for design in DESIGNS),
                str(sum(o.failure is not None for o in group)),
                f"{max(o.recovery for o in group):.2f} s",
            )
    return table


@click.command(help=__doc__)
@click.option("--runs", type=click.IntRange(1), default=2058, show_default=True)
@click.option("--first", type=click.IntRange(0), default=0, help="The first run's seed.")
def main(runs, first):
    console, outcomes = Console(highlight=False), []
    for seed in track(range(first, first + runs), "Running", console=console, transient=True):
        outcomes.append(outcome := run_trial(seed))
        if outcome.failure:
            what = f"{outcome.design}, {outcome.mishap} during {outcome.moment}"
            console.print(f"seed {seed} ({what}): {outcome.failure}", markup=False, soft_wrap=True)
    console.print(summary(outcomes))
    simulated = sum(outcome.simulated for outcome in outcomes)
    console.print(f"{simulated:.0f} simulated seconds in {time.process_time():.0f} CPU-seconds")
    sys.exit(any(outcome.failure for outcome in outcomes))


if __name__ == "__main__":
    main()
