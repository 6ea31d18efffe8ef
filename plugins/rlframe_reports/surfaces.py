"""Learned values over a box of observations."""

import textwrap
from typing import TYPE_CHECKING, Any, ClassVar

import attrs
import numpy as np

from rlframe.api import Box, Floats, ParameterError, Task, Trained, parameter
from rlframe_features import Coordinates
from rlframe_reports.trained import AgentFigure

if TYPE_CHECKING:
    from matplotlib.figure import Figure as Canvas


@attrs.define
class LearnedFunction(AgentFigure):
    """The learned value along one or two dimensions of a `Box`: a line, or a heat map."""

    example = "learned_function(a, dimensions = [2, 3], low = [-0.2, -2], high = [0.2, 2])"
    quantity: ClassVar[str] = "value"

    dimensions: list[int] | None = parameter(None, at_least=0, help="One or two, from 0. By default, the first two.")
    low: float | list[float] | None = parameter(None, help="Where each axis starts. By default, at the task's bound.")
    high: float | list[float] | None = parameter(None, help="Where each axis ends.")
    at: list[float] | None = parameter(None, help="An observation that gives the other dimensions. By default, 0.")
    resolution: int = parameter(50, at_least=2, at_most=500, help="The points along each axis.")

    def axes_of(self, task: Task) -> Coordinates:
        if not isinstance(task.observations, Box):
            message, help = (
                "this figure needs a task whose observations are a box",
                "use `value_profile` or `value_map`",
            )
            raise ParameterError("agent", message, help=help)
        size = task.observations.low.size
        if len(self.dimensions or ()) > 2:
            raise ParameterError("dimensions", "`dimensions` must list one or two")
        if self.at is not None and len(self.at) != size:
            raise ParameterError("at", f"`at` needs {size} numbers, not {len(self.at)}")
        return Coordinates.of(task, self.low, self.high, self.dimensions or list(range(min(2, size))))

    def check(self, task: Task) -> None:
        self.axes_of(task)

    def sample(self, one: Trained) -> tuple[list[str], list[Floats], Floats]:
        """The axes' names, the grid along each, and the values on it."""
        space, axes, situation = one.task.observations, self.axes_of(one.task), one.task.situation()
        assert isinstance(space, Box)
        if not one.learners[0].has_state_values:
            raise ParameterError("agent", "this figure needs an agent that learns values")
        grids = np.meshgrid(*np.linspace(axes.low, axes.low + axes.span, self.resolution).T)
        situation.obs[:] = np.clip(self.at or 0.0, space.low, space.high)
        situation.allow_all()
        values = np.zeros(grids[0].shape)
        for index in np.ndindex(values.shape):
            situation.obs[axes.picked] = [grid[index] for grid in grids]
            values[index] = one.learners[0].estimate(situation)
        return [space.name(dimension) for dimension in axes.picked], list(grids), values

    def draw(self, canvas: "Canvas") -> None:
        agents = self.trained()
        columns = min(3, len(agents)) if len(agents) != 4 else 2
        rows = -(-len(agents) // columns)
        canvas.set_size_inches(max(6, 4 * columns), (4.5 if len(agents) == 1 else 3.6) * rows)
        for number, (caption, one) in enumerate(agents, 1):
            if one is None:
                axes = canvas.add_subplot(rows, columns, number)
                axes.set_axis_off()
            else:
                names, grids, values = self.sample(one)
                axes = self.draw_panel(canvas, (rows, columns, number), grids, values)
                axes.set_xlabel(names[0])
                axes.set_ylabel(names[1] if names[1:] else self.quantity)
            axes.set_title(textwrap.fill(caption, 40), fontsize="medium")
        canvas.suptitle(self.heading())

    def draw_panel(self, canvas: "Canvas", place: tuple[int, int, int], grids: list[Floats], values: Floats) -> Any:
        axes = canvas.add_subplot(*place)
        if values.ndim == 1:
            axes.plot(grids[0], values)
        else:
            canvas.colorbar(axes.pcolormesh(grids[0], grids[1], values, rasterized=True), label=self.quantity)
        return axes


@attrs.define
class CostToGo(LearnedFunction):
    """Minus the learned value, as a surface over two dimensions of a `Box`."""

    example = "cost_to_go(a)"
    quantity: ClassVar[str] = "cost to go"

    def draw_panel(self, canvas: "Canvas", place: tuple[int, int, int], grids: list[Floats], values: Floats) -> Any:
        if values.ndim == 1:
            return super().draw_panel(canvas, place, grids, -values)
        axes: Any = canvas.add_subplot(*place, projection="3d")
        axes.plot_surface(*grids, -values, cmap="viridis", linewidth=0, antialiased=False, rasterized=True)
        axes.view_init(35, -60)
        axes.set_box_aspect(None, zoom=0.85)
        axes.locator_params(nbins=4)
        axes.set_zlabel(self.quantity)
        axes.xaxis.labelpad = axes.yaxis.labelpad = 12
        return axes
