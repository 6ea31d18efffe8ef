"""Learning curves."""

from typing import TYPE_CHECKING, Any, Literal

import attrs
import numpy as np

from rlframe.api import CONFIDENCE, Curve, Curves, Figure, Floats, ParameterError, by_rows, half_width, parameter
from rlframe_reports.legend import Panel, add_legend, arrange, grid, use_log_scale

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure as Canvas

MAX_DRAWN = 2_000
# Of the single runs: how many are drawn in a figure and of one line, and with how many points.
MOST_RUNS, MOST_RUNS_OF_ONE, POINTS_OF_A_RUN = 400, 20, 250
COVERED = 0.9
BANDS = {
    "interval": "mean, with Student's 95% interval",
    "tolerance": "median, with a band that holds 90% of runs at 95% confidence",
    "quartiles": "median, between the quartiles",
    "none": "mean",
}


def smoothed(values: Floats, window: int) -> Floats:
    """Each point is the mean of the last `window` points, or of as many as there are. Gaps stay gaps."""
    return values if window == 1 else by_rows(lambda rows: running_mean(rows, window), values)


def running_mean(values: Floats, window: int) -> Floats:
    present = np.isfinite(values)
    # Without gaps, all the rows have the same counts.
    counts = np.cumsum(present[:1] if present.all() else present, axis=1)
    totals = np.cumsum(np.where(present, values, 0.0), axis=1)
    totals[:, window:], counts[:, window:] = (
        running[:, window:] - running[:, :-window] for running in (totals, counts)
    )
    return np.where(present, totals / np.maximum(counts, 1), np.nan)


def tolerance_rank(runs: int) -> int:
    """The k for which the k-th least and k-th greatest of the runs are a tolerance interval; 0 for too few runs."""
    from scipy.special import bdtr

    return int(np.count_nonzero(bdtr(runs - 2 * np.arange(1, runs // 2 + 1), runs, COVERED) >= CONFIDENCE))


@np.errstate(all="ignore")
def summarised(values: Floats, band: str) -> tuple[Floats, Floats, Floats]:
    """The line and the two edges of its band. All are NaN where a run has no value."""
    if band in ("interval", "none"):
        mean, half = values.mean(axis=0), half_width(values) if band == "interval" else np.nan
        return mean, mean - half, mean + half
    low, median, high = np.quantile(values, [0.25, 0.5, 0.75], axis=0)
    if band == "tolerance":
        rank, ordered = tolerance_rank(len(values)), np.sort(values, axis=0)
        low, high = (np.where(np.isnan(median) | (rank == 0), np.nan, ordered[row]) for row in (rank - 1, -rank))
    return median, low, high


@attrs.define
class LearningCurve(Figure):
    """A metric along the run: by default the mean over runs, in a band of its 95% interval.

    A line ends where one of its runs diverges, and the figure counts them. If a few early values would flatten the
    rest, the axis leaves them out and the figure says so; `low` and `high` overrule that.
    """

    name = "curve"
    example = "curve(return, smooth = 10)"

    metric: Curves = parameter(
        help="A metric, such as `return`, `q.length` or `cumulative(reward)`, or a list of them."
    )
    smooth: int = parameter(1, at_least=1, help="How many stored points each plotted one averages, looking back.")
    band: Literal["interval", "tolerance", "quartiles", "none"] = parameter(
        "interval", help="Where the mean lies; or the median, and where 90% or half of the runs lie."
    )
    low: float | None = parameter(None, help="The bottom of the vertical axis.")
    high: float | None = parameter(None, help="The top of the vertical axis.")
    log_x: bool = parameter(False, help="Whether the horizontal axis is logarithmic.")
    log_y: bool = parameter(False, help="Whether the vertical axis is logarithmic.")
    title: str = parameter("", help="A heading.")

    def __attrs_post_init__(self) -> None:
        if self.low is not None and self.high is not None and self.low >= self.high:
            raise ParameterError("high", "`high` must be above `low`")

    def caption(self) -> str:
        runs = [len(line.values) for line in self.metric.lines]
        if max(runs, default=0) < 2:
            return "One run gives no interval."
        too_few = self.band == "tolerance" and not tolerance_rank(min(runs))
        return f"The {BANDS[self.band]}." + " Fewer than 46 runs give no such band." * too_few

    def draw(self, canvas: "Canvas") -> None:
        metrics = list(dict.fromkeys(line.metric for line in self.metric.lines))
        panels = [
            panel for metric in metrics for panel in arrange([x for x in self.metric.lines if x.metric == metric])
        ]
        entries: dict[str, Any] = {}
        every = grid(canvas, panels, self.title, shared=len(metrics) == 1)
        lines = [self.draw_panel(axes, panel, entries) for axes, panel in zip(every, panels, strict=False)]
        for axes, own in zip(every, lines, strict=True):
            self.scale(
                axes,
                [line for panel in lines for line in panel] if len(metrics) == 1 else own,
                axes is every[0] or len(metrics) > 1,
            )
            if len(metrics) == 1 and len(every) > 3:
                axes.label_outer()
        for axes, panel in zip(every, panels, strict=False):
            self.add_runs(axes, panel)
        add_legend(canvas, entries)

    def values_of(self, line: Curve) -> Floats:
        return smoothed(line.values, self.smooth) if len(line.values) else np.full((1, line.x.size), np.nan)

    def draw_panel(self, axes: "Axes", panel: Panel[Curve], entries: dict[str, Any]) -> list[Floats]:
        middles, lost = [], 0
        for line, entry, style in panel.items:
            middle, low, high = summarised(self.values_of(line), self.band)
            # Long lines become pixels, so that the page stays small.
            heavy = line.x.size * len(self.metric.lines) > 10 * MAX_DRAWN or line.x.size > MAX_DRAWN
            marker = "o" if line.x.size == 1 else None
            if not style:
                entry = line.label + (f", {line.diverged} diverged" if line.diverged else "")
                style = (
                    {"color": entries[entry].get_color(), "linestyle": entries[entry].get_linestyle()}
                    if entry in entries
                    else {}
                )
            else:
                lost += line.diverged
            (entries[entry],) = axes.plot(line.x, middle, linewidth=1.3, marker=marker, rasterized=heavy, **style)
            if len(panel.items) <= 20:
                low, colour = np.where(self.log_y & (low <= 0), np.nan, low), entries[entry].get_color()
                axes.fill_between(line.x, low, high, color=colour, alpha=0.2, linewidth=0, rasterized=heavy)
            middles.append(middle)
        if lost:
            axes.text(0.98, 0.02, f"{lost:,} diverged", transform=axes.transAxes, ha="right", fontsize="small")
        first = panel.items[0][0]
        axes.set_xlabel(first.unit)
        axes.set_ylabel(first.metric + (f", mean of {self.smooth} points" if self.smooth > 1 else ""))
        axes.margins(x=0)
        return middles

    def add_runs(self, axes: "Axes", panel: Panel[Curve]) -> None:
        from matplotlib.collections import LineCollection

        most = min(MOST_RUNS_OF_ONE, MOST_RUNS // len(self.metric.lines))
        for (line, _, _), drawn in zip(panel.items, axes.lines, strict=True):
            if most > 1 and len(line.values) > 1:
                step = -(-line.x.size // POINTS_OF_A_RUN)
                runs = smoothed(line.values[:most], self.smooth)[:, ::step].clip(-1e30, 1e30)
                paths = [np.column_stack([line.x[::step], run]) for run in runs]
                thin = LineCollection(paths, colors=drawn.get_color(), linewidths=0.4, alpha=0.5, gid="runs", zorder=1)
                axes.add_collection(thin, autolim=False)

    def scale(self, axes: "Axes", means: list[Floats], with_notes: bool) -> None:
        everything, settled = (
            np.concatenate(means),
            np.concatenate([mean[mean.size // (20 if len(means) < 8 else 6) :] for mean in means]),
        )
        everything, settled = everything[np.isfinite(everything)], settled[np.isfinite(settled)]
        if not everything.size:
            axes.text(0.5, 0.5, "no values", transform=axes.transAxes, horizontalalignment="center")
            return
        for which in "x" * self.log_x + "y" * self.log_y:
            use_log_scale(axes, which)
        if self.low is not None or self.high is not None:
            axes.set_ylim(self.low, self.high)
        elif settled.size and not (self.log_x or self.log_y) and 0 < 4 * np.ptp(settled) < np.ptp(everything):
            low, high = (
                max(settled.min() - np.ptp(settled) / 2, everything.min()),
                min(settled.max() + np.ptp(settled) / 2, everything.max()),
            )
            axes.set_ylim(low - (high - low) / 20, high + (high - low) / 20)
            extreme = everything[np.abs(everything - settled.mean()).argmax()]
            note = f"early values, as far as {extreme:.4g}, are off the axis"
            if with_notes and axes.get_title():
                axes.figure.supxlabel(note, fontsize="small", color="0.35")
            elif with_notes:
                axes.set_title(note, loc="right", fontsize="small", color="0.35")
