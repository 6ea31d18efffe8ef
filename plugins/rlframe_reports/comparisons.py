"""Figures of one number for each run, across sweep points."""

import textwrap
from typing import TYPE_CHECKING, Any

import attrs
import numpy as np

from rlframe.api import Figure, ParameterError, Score, Scores, Sweep, half_width, label_text, parameter
from rlframe_reports.legend import Panel, add_legend, arrange, grid, title_of, use_log_scale

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure as Canvas

MOST_TICKS = 12
# How many interquartile ranges beyond the bulk an axis reaches by default.
SPREAD = 10


@attrs.frozen
class Group:
    """The scores that differ only in some sweeps."""

    agent: str
    point: dict[str, Any]
    scores: list[Score]


def grouped(scores: Scores, *sweeps: Sweep | None) -> list[Group]:
    names = {sweep.name for sweep in sweeps if sweep}
    # A sweep that is paired with one of those varies with it.
    for name in list(names):
        along = [score.point for score in scores.items if name in score.point]
        distinct = len({point[name] for point in along})
        names |= {
            other
            for other in (along[0] if along else ())
            if len({(point[name], point.get(other)) for point in along}) == distinct
            and len({point.get(other) for point in along}) > 1
        }
    groups: dict[str, Group] = {}
    for score in scores.items:
        point = {name: label for name, label in score.point.items() if name not in names}
        groups.setdefault(title_of(score.agent, point), Group(score.agent, point, [])).scores.append(score)
    return list(groups.values())


def ticks(scores: Scores, name: str) -> list[Any]:
    """A sweep's labels: in order of size if they stand for numbers, and else as written."""
    places = {score.point[name]: score.numbers.get(name) for score in scores.items if name in score.point}
    return list(places) if None in places.values() else sorted(places, key=lambda label: places[label] or 0.0)


def mark(axis: Any, labels: list[Any], name: str) -> None:
    step = -(-len(labels) // MOST_TICKS)
    texts = [f"{label:.3g}" if isinstance(label, float) else label_text(label)[:30] for label in labels[::step]]
    crowded = axis.axis_name == "x" and sum(map(len, texts)) > 24
    axis.set_ticks(range(0, len(labels), step), texts, rotation=45 if crowded else 0, fontsize="small")
    axis.set_label_text(name)


@attrs.define
class ScoreFigure(Figure):
    scores: Scores = parameter(name="x", help="A number for each run, such as `mean(return, last = 100)`, or a list.")
    low: float | None = parameter(None, last=True, help="The least value that is shown.")
    high: float | None = parameter(None, last=True, help="The greatest value that is shown.")
    title: str = parameter("", last=True, help="A heading.")

    def __attrs_post_init__(self) -> None:
        if self.low is not None and self.high is not None and self.low >= self.high:
            raise ParameterError("high", "`high` must be above `low`")

    def limits(self) -> tuple[float, float, str]:
        """By default, values far beyond the bulk, as on the way to divergence, are left out. The text says so."""
        values = np.array([score.estimate for score in self.scores.items])
        values = values[np.isfinite(values)] if np.isfinite(values).any() else np.zeros(1)
        first, third = np.quantile(values, [0.25, 0.75], method="lower")
        usual = (
            values[np.maximum(first - values, values - third) <= SPREAD * (third - first)] if third > first else values
        )
        low, high = usual.min() if self.low is None else self.low, usual.max() if self.high is None else self.high
        beyond = np.count_nonzero((values < low) | (values > high))
        return low, max(low, high), f"{beyond:,} of {values.size:,} points are off the scale" if beyond else ""

    def axis_label(self) -> str:
        return textwrap.fill(self.scores.text[:120], 40)


@attrs.define
class Sensitivity(ScoreFigure):
    """How a result depends on a sweep, with 95% intervals. A cross at the top marks a point with diverged runs."""

    example = "sensitivity(mean(length), over = alpha)"

    over: Sweep = parameter(help="The sweep along the horizontal axis.")
    log_x: bool | None = parameter(None, help="Whether that is logarithmic. By default, if its numbers span 50-fold.")

    def caption(self) -> str:
        if all(np.isnan(score.lower) for score in self.scores.items):
            return "One run gives no interval."
        aggregated = any(not score.samples.size for score in self.scores.items)
        return "Bars are 95% intervals, by " + ("a stratified bootstrap." if aggregated else "Student's t.")

    def draw(self, canvas: "Canvas") -> None:
        name, panels, entries = self.over.name, arrange(grouped(self.scores, self.over)), dict[str, Any]()
        labels, numbers = ticks(self.scores, name), {x.point.get(name): x.numbers.get(name) for x in self.scores.items}
        is_numeric = all(numbers[label] is not None for label in labels)
        places = {label: numbers[label] or 0.0 if is_numeric else float(at) for at, label in enumerate(labels)}
        low, high, note = self.limits()
        every = grid(canvas, panels, self.title, shared=True)
        for axes, panel in zip(every, panels, strict=False):
            for group, entry, style in panel.items:
                entries[entry] = self.draw_line(axes, group, places, style)
            wide = min(places.values()) > 0 and max(places.values()) >= 50 * min(places.values())
            if not is_numeric:
                mark(axes.xaxis, labels, name)
            elif wide if self.log_x is None else self.log_x:
                use_log_scale(axes, "x")
            axes.set(xlabel=name, ylabel=self.axis_label())
            axes.label_outer()
        if note or self.low is not None or self.high is not None:
            margin = 0.08 * (high - low) or 1.0
            every[0].set_ylim(low - margin * (self.low is None), high + margin * (self.high is None))
        lost = sum(score.diverged for score in self.scores.items)
        if notes := "; ".join(filter(None, [note, f"crosses mark {lost:,} diverged runs" * (lost > 0)])):
            canvas.supxlabel(notes, fontsize="small", color="0.35")
        add_legend(canvas, entries)

    def draw_line(self, axes: "Axes", group: Group, places: dict[Any, float], style: dict[str, Any]) -> Any:
        name = self.over.name
        if name not in group.scores[0].point:
            return axes.plot([min(places.values()), max(places.values())], [group.scores[0].estimate] * 2, **style)[0]
        rows = sorted(
            (places[one.point[name]], one.estimate, one.lower, one.upper, one.diverged) for one in group.scores
        )
        x, y, lower, upper, diverged = np.where(np.isfinite(rows), np.clip(rows, -1e100, 1e100), np.nan).T
        (line,) = axes.plot(x, y, marker="o", markersize=3 if x.size < 50 else 1, linewidth=1.3, **style)
        # The interval of a point that is off the scale may span the whole axis, and would look like data.
        low, high, _ = self.limits()
        shown = (low <= y) & (y <= high)
        axes.vlines(x[shown], lower[shown], upper[shown], color=line.get_color(), linewidth=1)
        lost = x[diverged > 0]
        axes.scatter(
            lost, np.full(lost.size, 0.97), marker="x", color=line.get_color(), transform=axes.get_xaxis_transform()
        )
        return line


@attrs.define
class HeatMap(ScoreFigure):
    """A result over two sweeps. A cell with diverged runs is grey, and counts them."""

    example = "heat_map(mean(return), across = alpha, up = lambda)"

    across: Sweep = parameter(help="The sweep along the horizontal axis.")
    up: Sweep = parameter(help="The sweep along the vertical axis.")

    def draw(self, canvas: "Canvas") -> None:
        from matplotlib import colormaps

        names = self.across.name, self.up.name
        groups = [one for one in grouped(self.scores, self.across, self.up) if set(names) <= one.scores[0].point.keys()]
        if not groups or names[0] == names[1]:
            raise ParameterError("up", "a heat map needs numbers that depend on two different sweeps")
        columns, rows = (ticks(self.scores, name) for name in names)
        low, high, note = self.limits()
        every = grid(canvas, [Panel(title_of(one.agent, one.point), []) for one in groups], self.title, shared=True)
        for axes, group in zip(every, groups, strict=False):
            cells = np.full((len(rows), len(columns)), np.nan)
            for score in group.scores:
                row, column = rows.index(score.point[names[1]]), columns.index(score.point[names[0]])
                cells[row, column], is_known = score.estimate, np.isfinite(score.estimate)
                if score.diverged or (not np.isnan(score.estimate) and len(columns) <= (12 if len(every) <= 3 else 5)):
                    text = f"{score.diverged}\N{MULTIPLICATION SIGN}" if score.diverged else f"{score.estimate:.3g}"
                    ink = "white" if is_known and score.estimate - low < (high - low) / 2 else "black"
                    axes.text(column, row, text, color=ink, ha="center", va="center", fontsize="x-small")
            shades = colormaps["viridis"].with_extremes(bad="0.85")
            image = axes.imshow(cells, shades, vmin=low, vmax=high, origin="lower", aspect="auto")
            mark(axes.xaxis, columns, names[0])
            mark(axes.yaxis, rows, names[1])
            axes.grid(False)
            axes.label_outer()
        canvas.colorbar(image, ax=every, label=self.axis_label())
        lost = any(score.diverged for score in self.scores.items)
        if notes := "; ".join(filter(None, [note, "n\N{MULTIPLICATION SIGN} is n diverged runs" * lost])):
            canvas.supxlabel(notes, fontsize="small", color="0.35")


@attrs.define
class PerformanceProfile(ScoreFigure):
    """The share of runs that score above each level, averaged over tasks. A diverged run is above none."""

    example = "performance_profile(mean(return, last = 100), over = env)"

    over: Sweep | None = parameter(None, help="The sweep of tasks, if there are several.")

    def caption(self) -> str:
        single = any(score.samples.size < 2 for score in self.scores.items)
        return "One run gives no interval." if single else "Bands are Student's 95% intervals, stratified by task."

    def draw(self, canvas: "Canvas") -> None:
        if not all(score.samples.size for score in self.scores.items):
            raise ParameterError("x", "a profile needs a number for each run, not an aggregate of them")
        pooled = np.concatenate([score.samples for score in self.scores.items])
        pooled = pooled[np.isfinite(pooled)] if np.isfinite(pooled).any() else np.zeros(1)
        margin = 0.02 * (np.ptp(pooled) or 1.0)
        low = pooled.min() - margin if self.low is None else self.low
        levels = np.linspace(low, pooled.max() + margin if self.high is None else self.high, 300)
        panels, entries = arrange(grouped(self.scores, self.over)), {}
        for axes, panel in zip(grid(canvas, panels, self.title, shared=True), panels, strict=False):
            for group, entry, style in panel.items:
                above = [(score.samples[:, None] > levels).astype(np.float64) for score in group.scores]
                share = np.mean([task.mean(axis=0) for task in above], axis=0)
                half = np.sqrt(np.sum([half_width(task) ** 2 for task in above], axis=0)) / len(above)
                lost = sum(score.diverged for score in group.scores)
                (line,) = axes.plot(levels, share, linewidth=1.3, **style)
                entries[entry + f", {lost:,} diverged" * (lost > 0)] = line
                axes.fill_between(levels, share - half, share + half, color=line.get_color(), alpha=0.2, linewidth=0)
            axes.set(xlabel=self.axis_label(), ylabel="share of runs above", ylim=(0, 1.02))
            axes.margins(x=0)
            axes.label_outer()
        add_legend(canvas, entries)
