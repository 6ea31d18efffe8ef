"""Draws a plot from stored results."""

import base64
import functools
import io
import warnings
from collections.abc import Callable
from typing import Any

import attrs
import numpy as np

from rlframe.api import (
    Agent,
    Agents,
    Component,
    Curves,
    Figure,
    ParameterError,
    Score,
    Scores,
    Solutions,
    Sweep,
    Trained,
)
from rlframe.errors import RlframeError, Unavailable, printable
from rlframe.registry.descriptions import described
from rlframe.registry.frames import describe_failure
from rlframe.results.claims import Judge, is_aggregate
from rlframe.results.export import csv_of
from rlframe.results.manifest import Plot, read_query
from rlframe.results.results import Results
from rlframe.results.stored import Stored

# Okabe and Ito's colours, which stay apart for colour-blind readers.
COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000"]
STYLE = {
    "text.parse_math": False,
    "axes.prop_cycle": f"cycler(linestyle=['-', '--', ':', '-.']) * cycler(color={COLOURS})",
    "svg.fonttype": "none",
    "svg.hashsalt": "rlframe",
    # Publishers refuse Type 3 fonts.
    "pdf.fonttype": 42,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    "savefig.dpi": 200,
}
FORMATS = "svg", "pdf", "png"
UNDATED: dict[str, dict[str, Any]] = {"pdf": {"CreationDate": None}, "png": {}, "svg": {"Date": None, "Creator": None}}


def address(svg: bytes) -> str:
    return f"data:image/svg+xml;base64,{base64.b64encode(svg).decode()}"


@attrs.frozen
class Picture:
    """`files` holds the figure in each format, unless there is a `problem`. The page may show it differently."""

    text: str
    name: str = ""
    caption: str = ""
    files: dict[str, bytes] = attrs.Factory(dict)
    animation: bytes | None = None
    problem: str = ""


def render(figure: Figure) -> dict[str, bytes]:
    """By format. "runs" is the SVG with the single runs too, if the figure has any."""
    import matplotlib.figure
    import matplotlib.style

    with matplotlib.style.context(["default", STYLE]), warnings.catch_warnings():
        # The browser draws the text, with fonts of its own.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support|constrained_layout")
        canvas, files = matplotlib.figure.Figure(figsize=(8, 4.5), layout="constrained"), {}
        figure.draw(canvas)
        for text in canvas.findobj(matplotlib.text.Text):
            text.set_text(printable(text.get_text()))
        runs = canvas.findobj(lambda artist: str(artist.get_gid()).startswith("runs"))
        for name in (*["runs"] * bool(runs), *FORMATS):
            kind = "svg" if name == "runs" else name
            canvas.savefig(file := io.BytesIO(), format=kind, metadata=UNDATED[kind])
            files[name] = file.getvalue()
            # The layout is the slow part, and holds for every format.
            canvas.set_layout_engine(None)
            for artist in runs:
                artist.set_visible(False)
    return files


@attrs.frozen
class Painter:
    """`find` gives a component's class, and `revive` a stored run's agent."""

    results: Results
    find: Callable[[str], type[Component]]
    revive: Callable[[Stored, int], Trained | None]

    def look_up(self, view: str, items: Any) -> object:
        every = self.results.every
        if view == Sweep.__name__:
            return Sweep(items)
        if view == Scores.__name__:
            return Scores(items[0], tuple(self.score(*item) for item in items[1]))
        if view == Solutions.__name__:
            return Solutions(tuple(every[index].solution() for index in items))
        if view == Agents.__name__:
            points = (every[index] for index in items)
            return Agents(
                tuple(Agent(one.entry.title, functools.partial(self.revive, one), one.runs.size) for one in points)
            )
        return Curves(tuple(every[index].curve(*rest) for index, *rest in items))

    def score(self, agent: str, point: dict[str, Any], numbers: dict[str, float], written: dict[str, Any]) -> Score:
        judge, query = Judge(self.results.every), read_query(written)
        try:
            estimate = judge.estimate(query)
            samples = np.zeros(0) if is_aggregate(query) else np.atleast_1d(judge.samples(query))
        except Unavailable:
            return Score(agent, point, numbers, np.nan, np.nan, np.nan, np.full(1, np.nan), judge.diverged([query]))
        return Score(
            agent, point, numbers, estimate.mean, estimate.lower, estimate.upper, samples, judge.diverged([query])
        )

    def draw(self, plot: Plot) -> Picture | None:
        figure = None
        try:
            description = described(plot.figure, self.find, self.results.store.data, self.look_up)
            lines = [line for view in description.arguments.values() if isinstance(view, Curves) for line in view.lines]
            if plot.automatic and not any(np.isfinite(line.values).any() for line in lines):
                return None
            figure = description.build()
            files = render(figure) | ({"csv": csv_of(rows)} if (rows := figure.csv_rows()) else {})
            return Picture(plot.text, description.name, figure.caption(), files, figure.animation())
        except (RlframeError, ParameterError) as error:
            return Picture(plot.text, problem=error.args[0])
        except Exception as error:
            return Picture(plot.text, problem=describe_failure(error, [type(figure)]))
