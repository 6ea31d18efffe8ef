"""An episode of a trained agent, as a film in the page and as a strip of frames on paper."""

import functools
import itertools
from typing import TYPE_CHECKING
from xml.etree import ElementTree

import attrs
import numpy as np

from rlframe.api import DRAWING, Floats, Player, Shape, Trained, parameter, printable
from rlframe_reports.trained import AgentFigure

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure as Canvas

STILLS = 6
Frames = list[list[Shape]]


def episode(one: Trained, most: int) -> Frames:
    situation, players = one.task.situation(), [Player.of(learner, one.task) for learner in one.learners]
    one.env.reset(situation)
    frames = [one.env.picture()]
    while not situation.terminal and len(frames) <= min(most, one.task.max_steps or most):
        one.env.step(players[situation.seat if players[1:] else 0].choose(situation), situation)
        frames.append(one.env.picture())
    return frames


def extent(frames: Frames) -> tuple[Floats, Floats]:
    points = np.array([point for frame in frames for shape in frame for point in shape.points])
    margin = 0.03 * np.ptp(points, axis=0).max()
    return points.min(axis=0) - margin, points.max(axis=0) + margin


def add_shape(parent: ElementTree.Element, shape: Shape) -> None:
    points = " ".join(f"{x:.4g},{-y:.4g}" for x, y in shape.points)
    if shape.text:
        # Browsers do not draw tiny fonts to scale.
        place = {"transform": f"translate({points}) scale({shape.size / 16:.4g})", "dominant-baseline": "central"}
        ElementTree.SubElement(parent, "text", place, fill=shape.colour).text = printable(shape.text)
    elif shape.size:
        line = {"stroke-width": f"{shape.size:.4g}"}
        ElementTree.SubElement(parent, "polyline", line, points=points, fill="none", stroke=shape.colour)
    else:
        ElementTree.SubElement(parent, "polygon", points=points, fill=shape.colour)


def film(frames: Frames, rate: float) -> bytes:
    """An SVG that needs no script. It holds the last frame for a second, and starts again."""
    low, high = extent(frames)
    size, seconds = high - low, len(frames) / rate + 1
    style = "stroke-linecap:round;stroke-linejoin:round;text-anchor:middle;font:16px sans-serif"
    box = f"{low[0]} {-high[1]} {size[0]} {size[1]}"
    svg = ElementTree.Element("svg", xmlns="http://www.w3.org/2000/svg", viewBox=box, style=style)
    svg.set("width", f"{min(700, 420 * size[0] / size[1]):.0f}")
    scenery = len(list(itertools.takewhile(lambda shapes: len(set(shapes)) == 1, zip(*frames, strict=False))))
    for shape in frames[0][:scenery]:
        add_shape(svg, shape)
    for number, frame in enumerate(frames):
        group = ElementTree.SubElement(svg, "g", visibility="hidden" if number else "visible")
        start, end = number / rate / seconds, (number + 1) / rate / seconds if frames[number + 1 :] else 1
        timing = {"keyTimes": f"0;{start:.6f};{end:.6f}", "dur": f"{seconds:g}s", "repeatCount": "indefinite"}
        values = "hidden;visible;hidden"
        ElementTree.SubElement(group, "animate", timing, attributeName="visibility", calcMode="discrete", values=values)
        for shape in frame[scenery:]:
            add_shape(group, shape)
    return bytes(ElementTree.tostring(svg))


def draw_shapes(axes: "Axes", shapes: list[Shape], points_per_unit: float) -> None:
    for order, shape in enumerate(shapes):
        (x, y), size = np.transpose(shape.points), shape.size * points_per_unit
        if shape.text:
            axes.text(x[0], y[0], shape.text, color=shape.colour, fontsize=size, ha="center", va="center", zorder=order)
        elif shape.size:
            axes.plot(x, y, color=shape.colour, linewidth=size, solid_capstyle="round", linestyle="-", zorder=order)
        else:
            axes.fill(x, y, color=shape.colour, linewidth=0, zorder=order)


@attrs.define
class Animation(AgentFigure):
    """One episode of a trained agent, without exploring. The page plays it, and the saved figure shows six frames."""

    example = "animation(a, rate = 30)"
    needs = (DRAWING,)

    rate: float = parameter(20.0, above=0, help="Frames a second.")
    steps: int = parameter(500, at_least=1, at_most=10_000, help="The most steps that are shown.")

    @functools.cached_property
    def shown(self) -> tuple[str, Frames]:
        caption, one = self.trained()[0]
        others = f"; the first of {len(self.agent.items):,} points" * (len(self.agent.items) > 1)
        return caption + others, episode(one, self.steps) if one else []

    def animation(self) -> bytes | None:
        return film(self.shown[1], self.rate) if self.shown[1] else None

    def draw(self, canvas: "Canvas") -> None:
        caption, frames = self.shown
        canvas.suptitle("\n".join(filter(None, [self.title, caption])))
        if frames:
            low, high = extent(frames)
            width, height = high - low
            inches = min(2.5, 3.5 * width / height)
            canvas.set_size_inches(8, 2 * inches * height / width + 1.3)
            for axes, step in zip(canvas.subplots(2, 3).flat, np.linspace(0, len(frames) - 1, STILLS), strict=True):
                draw_shapes(axes, frames[round(step)], 72 * inches / width)
                axes.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]), aspect="equal")
                axes.set_title(f"step {round(step)}", fontsize="small")
                axes.set_axis_off()
