"""Every shipped spec runs natively, draws its figures and bears out its claims. The case studies run in short forms."""

import re

import pytest

from helpers import ROOT, cli, write
from rlframe.results import pictures

SPECS = ROOT / "specs"
# For each: what is set, the lines that are left out, and the claim that takes the place of its own.
# The specs of a group run in order, as the later ones use what the first has saved.
SHORT = {
    "td_gammon_0": {"td_gammon_0": ("episodes=2000 games=40", "", "mean(td.test.won, last = 6) > 0.2")},
    "td_gammon_1": {
        "td_gammon_1": ("episodes=1000 games=20", "animation", "mean(td.test.won, last = 6) > 0.2"),
        "td_gammon_2": ("episodes=5 runs=2", "", "15 < mean(deep.length) < 60"),
        "td_gammon_3": ("episodes=1 runs=1", "", "mean(deep.length) > 10"),
    },
    "samuel_generalization": {
        "samuel_generalization": ("episodes=400 runs=1 games=100", "animation", "score > 0.55"),
    },
    "samuel_rote": {"samuel_rote": ("episodes=400 runs=1 games=300", "", "mean(samuel.test.return, last = 1) > 0")},
    "elevator": {
        "elevator": (
            "hours=3000 runs=1",
            '"(RL1|DLB|HUFF|LQF|nearest)"',
            'rl2 < mean(a[method = "SECTOR"].test.squared_wait)',
        )
    },
    "channels": {
        "channels": (
            "episodes=80 runs=2",
            '"average"',
            'mean(a[method = "TD"].blocked, last = half) < mean(a[method = "random"].blocked, last = half)',
        )
    },
    "job_shop": {
        "job_shop": (
            "episodes=1500 runs=1 attempts=200",
            "annealing",
            "mean(features.test.rdf) < 0.92 * mean(features.rdf, first = 50) > mean(time_delay.test.rdf)",
        ),
        "job_shop_search": ("runs=1 repairs=[30,100]", "time_delay", "mean(solved) == 1"),
    },
}
LONG = {"td_gammon_benchmarks", *(name for group in SHORT.values() for name in group)}


@pytest.fixture(autouse=True)
def one_format(monkeypatch):
    """The report's own tests cover the others, which take most of the time."""
    monkeypatch.setattr(pictures, "FORMATS", ("svg",))


def assert_runs(*arguments):
    done = cli("run", *arguments)
    assert done.status == 0, done.out + done.err
    assert [line for line in done.err.splitlines() if "% of" not in line] == []
    assert ": holds" in done.out


@pytest.mark.parametrize("group", SHORT)
def test_a_short_case_study(group):
    for name, (settings, left_out, claim) in SHORT[group].items():
        text = (SPECS / "case_studies" / f"{name}.rl").read_text()
        assert cli("check", write(f"{name}.rl", text)).status == 0
        kept = [
            line for line in text.splitlines() if not re.search("|".join(filter(None, ["^expect", left_out])), line)
        ]
        spec = write(f"{name}.rl", "\n".join([*kept, f"expect {claim}"]))
        assert_runs(spec, *(f"--set={setting}" for setting in settings.split()))
    if group == "td_gammon_1":
        text = (SPECS / "case_studies" / "td_gammon_benchmarks.rl").read_text().replace("td_gammon_0", "td_gammon_1")
        assert cli("check", write("benchmarks.rl", text)).status == 0


@pytest.mark.parametrize(
    "name", sorted(path.relative_to(SPECS).as_posix() for path in SPECS.rglob("*.rl") if path.stem not in LONG)
)
def test_spec(name):
    assert_runs(SPECS / name, "--out", "out")
