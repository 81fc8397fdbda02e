"""A share of the fault campaign: every fault at every moment, once for each host."""

import pytest
from campaign.mishaps import Mishap
from campaign.trial import CASES, run_case, run_trial

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("first", [0, len(CASES)], ids=["lab", "explore"])
def test_the_design_recovers(first):
    outcomes = [run_trial(seed) for seed in range(first, first + len(CASES))]
    assert len({(each.mishap, each.moment) for each in outcomes}) == len(CASES)
    assert [each for each in outcomes if each.failure] == []


def click_unasked(trial, pulses):
    trial.mouse.press()
    trial.mouse.release()


def lose_the_press(trial, pulses):
    trial.cable.lose_bits(0, pulses)


def press_twice(trial, pulses):
    trial.mouse.release()
    trial.mouse.press()


def pull_for_good(trial, pulses):
    trial.mouse.unplug()


@pytest.mark.parametrize(
    ("arrange", "moment", "complaint"),
    [
        (click_unasked, "idle", "these cells are wrong: [(20, 16)]"),
        (lose_the_press, "press", "these cells are wrong"),
        (press_twice, "held", "these cells are wrong"),
        (pull_for_good, "idle", "the pointer is stuck"),
    ],
)
def test_a_run_can_fail(arrange, moment, complaint):
    beyond_repair = Mishap(arrange.__name__, arrange, (moment,), mendable=True)
    assert complaint in run_case(0, "lab", beyond_repair, moment).failure
