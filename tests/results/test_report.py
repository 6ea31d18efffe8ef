import html
import json
import re
import shutil
import subprocess
from pathlib import Path

import matplotlib.figure
import numpy as np
import pytest

import rlframe
from helpers import ROOT, cli, write
from rlframe.api import Curve, Curves, Score, Scores, Sweep
from rlframe_reports import HeatMap, LearningCurve, PerformanceProfile, Sensitivity

SPEC = r"""
    title = "</script><b>50% & more_"
    env = mdp([("s", "go", "s", 0.5, 1), ("s", "go", "s", 0.5, 1e307)])
    steps = 60
    runs = 3
    sweep alpha in {"ten": 1e-10, "a$b\\{": 1, "nine": 1e-9}
    agent q = q_learning(alpha = alpha)
    measure v = state_value("s", every = 30)
    plot curve(v)
    show diverged(q)
"""
DRIVER = """<script>
const seen = {}, shown = () => [...document.images].filter(image => image.offsetWidth).map(image => image.className);
const column = n => [...document.querySelector(".sortable").tBodies[0].rows].map(row => row.cells[n].textContent);
onload = () => {
  seen.before = shown();
  document.querySelector("label").click();
  seen.after = shown();
  const heading = [...document.querySelectorAll(".sortable th")].find(cell => cell.textContent.startsWith("v"));
  seen.orders = [1, 2].map(() => (heading.click(), column(1)));
  seen.loaded = [...document.images].every(image => image.naturalWidth > 100);
  seen.title = document.querySelector("h1").textContent;
  document.body.textContent = JSON.stringify(seen);
};
</script>"""


@pytest.fixture
def results():
    return rlframe.run(write("spec.rl", SPEC), "out", interpret=True, jobs=1)


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
def test_the_page_works_by_itself_in_a_browser(results):
    page = write("alone/page.html", Path("out/report.html").read_text() + DRIVER).resolve()
    options = (
        "--headless",
        "--no-sandbox",
        "--disable-gpu",
        "--disable-background-networking",
        "--user-data-dir=profile",
    )
    text = subprocess.run(["chromium", *options, "--dump-dom", page.as_uri()], capture_output=True, text=True).stdout
    assert json.loads(html.unescape(re.search(r"<body>(.*)</body>", text, re.S)[1])) == {
        "before": [""],
        "after": ["runs"],
        "orders": [["ten", "nine", "a$b\\{"], ["nine", "ten", "a$b\\{"]],
        "loaded": True,
        "title": "</script><b>50% & more_",
    }


def test_figures_and_tables_are_saved_for_a_paper(results):
    starts = {path.name: path.read_bytes()[:4] for path in Path("out/figures").iterdir()}
    assert starts == {"01-curve.pdf": b"%PDF", "01-curve.png": b"\x89PNG", "01-curve.svg": b"<?xm"}
    assert b"Type3" not in Path("out/figures/01-curve.pdf").read_bytes()
    assert 'id="runs"' not in Path("out/figures/01-curve.svg").read_text()
    assert cli("export", "out", "--latex", "t.tex").status == 0
    assert r"q & a\$b\textbackslash{}\{ & 3 & diverged" in Path("t.tex").read_text()
    assert cli("export", "out", "--latex", "spec.rl").status == cli("export", "out").status == 2

    write("out/figures/mine.png", "kept")
    rlframe.run(write("spec.rl", SPEC.replace("curve(v)", "sensitivity(diverged(q), over = alpha)")), "out")
    assert {path.stem for path in Path("out/figures").iterdir()} == {"01-sensitivity", "mine"}


def test_results_show_themselves_in_a_notebook(results):
    view = rlframe.load("out")._repr_html_()
    assert (view.count("<img"), view.count("<table"), "<b>" in view) == (1, 2, False)


def drawn(figure):
    figure.draw(canvas := matplotlib.figure.Figure())
    return [axes for axes in canvas.axes if axes.axison]


def score(point, samples, diverged=0):
    mean = np.mean(samples)
    return Score("a", point, point, mean, mean - 1, mean + 1, np.array(samples, float), diverged)


def test_the_figures_of_scores_show_their_numbers():
    scores = Scores("x", tuple(score({"p": p, "q": q}, [p + 10 * q] * 2) for p in (3, 1, 2) for q in (0, 1)))
    (axes,) = drawn(Sensitivity(x=scores, over=Sweep("p")))
    assert [line.get_xydata().tolist() for line in axes.lines] == [[[p, p + q] for p in (1, 2, 3)] for q in (0, 10)]
    (axes,) = drawn(Sensitivity(x=scores, over=Sweep("p"), high=11))
    intervals = [bar[:, 1].tolist() for bars in axes.collections[::2] for bar in bars.get_segments()]
    assert intervals == [[0, 2], [1, 3], [2, 4], [10, 12]]
    axes = drawn(HeatMap(x=scores, across=Sweep("p"), up=Sweep("q")))[0]
    assert axes.images[0].get_array().tolist() == [[1, 2, 3], [11, 12, 13]]

    tasks = Scores("x", (score({"env": 1}, [0, 4]), score({"env": 2}, [2, 2, 2, -np.inf], diverged=1)))
    (axes,) = drawn(PerformanceProfile(x=tasks, over=Sweep("env")))
    assert np.interp([-0.05, 1, 3], *axes.lines[0].get_data()).tolist() == [7 / 8, 5 / 8, 2 / 8]


def test_200_curves_become_panels_of_a_few_lines_each():
    points = [{"a": a, "b": b, "c": c} for a in range(10) for b in range(5) for c in range(4)]
    lines = tuple(Curve("", "q", point, "return", "episode", np.arange(3), np.ones((1, 3)), 0) for point in points)
    panels = drawn(LearningCurve(metric=Curves(lines)))
    assert ([len(axes.lines) for axes in panels], panels[1].get_title()) == ([10] * 20, "q (b = 0, c = 1)")
    assert len(panels[0].figure.legends[0].texts) == 10


def test_a_folder_of_format_1_opens_whole():
    """No later version may change this folder, or the numbers that it gives."""
    results = rlframe.load(shutil.copytree(ROOT / "tests" / "results" / "format_1", "out"))
    expected = json.loads((ROOT / "tests" / "results" / "format_1.json").read_text())
    assert results.metric("return", "q", {"alpha": 0.5}).tolist() == expected["return"]
    assert results.metric("test.length", "tuned").tolist() == expected["test.length"]
    assert results.state_values("plan").tolist() == expected["plan"]
    assert results.chosen("tuned") == expected["chosen"]
    assert [answer.findings[0].estimates[0].mean for answer in results.answers] == pytest.approx(expected["answers"])
    assert cli("report", "out").status == cli("export", "out", "--csv", "all.csv").status == 0
    spec = 'env = random_walk()\nepisodes = 1\nagent a = play(saved("out", agent = "net"))'
    reused = rlframe.run(write("spec.rl", spec), "reused", interpret=True)
    assert reused.state_values()[0] == pytest.approx(results.state_values("net")[0])
