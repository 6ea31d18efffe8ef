"""Measuring runs and drawing them."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, ClassVar

import attrs
import numpy as np

from rlframe.api.algorithm import Algorithm, Learner
from rlframe.api.arrays import Bools, Floats, Ints
from rlframe.api.component import Component, parameter
from rlframe.api.environment import Environment
from rlframe.api.labels import Label
from rlframe.api.spaces import Discrete
from rlframe.api.task import Task

if TYPE_CHECKING:
    from matplotlib.figure import Figure as Canvas

CONFIDENCE = 0.95
CELLS_AT_ONCE = 30_000


def by_rows(function: Callable[..., Floats], *tables: np.ndarray) -> Floats:
    """`function` treats each row by itself. It gets a few at a time, so that its temporary arrays stay in the cache."""
    step = max(1, CELLS_AT_ONCE // max(1, tables[0].shape[1]))
    first = function(*(table[:step] for table in tables))
    result = np.empty((len(tables[0]), *first.shape[1:]))
    result[:step] = first
    for start in range(step, len(result), step):
        result[start : start + step] = function(*(table[start : start + step] for table in tables))
    return result


def half_width(samples: Floats) -> Floats:
    """Half of Student's 95% interval for the mean along the first axis; NaN for a single run."""
    from scipy.special import stdtrit

    runs = len(samples)
    if runs < 2:
        return np.full(samples.shape[1:], np.nan)
    with np.errstate(all="ignore"):
        spread = by_rows(lambda rows: rows.std(axis=1, ddof=1), samples.reshape(runs, -1).T).reshape(samples.shape[1:])
        return np.asarray(stdtrit(runs - 1, (1 + CONFIDENCE) / 2) * spread / np.sqrt(runs))


@attrs.frozen
class Watched:
    """A run that is set up. `new_environment` makes another of the run's own task, with a random stream of its own."""

    learners: tuple[Learner, ...]
    task: Task
    new_environment: Callable[[], Environment]


@attrs.define
class Metric(Component):
    """What `measure NAME = ...` names. It looks at the learner of seat 0 and must not change it."""

    kind: ClassVar[str] = "metric"

    every: int = parameter(
        1, at_least=1, last=True, help="Episodes or steps, as the budget counts, between two samples."
    )

    def applies_to(self, algorithm: Algorithm) -> bool:
        """Whether the metric can be recorded for an agent. The others go without it."""
        return isinstance(algorithm, Learner)

    def outputs(self, task: Task) -> tuple[str, ...]:
        """The names of its numbers, if it has several. A spec reads each as `measure.name`."""
        return ()

    def watch(self, run: Watched) -> None:
        """Prepare for a run. Runs in Python, after `setup`."""

    def measure(self, learner: Learner) -> float:
        """Its number, or the first of them."""
        raise NotImplementedError

    def output(self, index: int) -> float:
        """Another of the numbers that `measure` has just found."""
        return 0.0


@attrs.frozen(eq=False)
class Curve:
    """One metric of one agent at one sweep point. `values` is [runs, points], and NaN once a run has diverged."""

    label: str
    agent: str
    point: dict[str, Label]
    metric: str
    unit: str
    x: Ints
    values: Floats
    diverged: int


@attrs.frozen
class Curves:
    """As the type of a figure's parameter: a metric, such as `return` or `q.return`, at every point it covers."""

    lines: tuple[Curve, ...] = ()


@attrs.frozen(eq=False)
class Score:
    """An expression at one sweep point. `samples` has a number for each run, unless the runs are aggregated.

    `point` holds the labels of the sweeps that the expression leaves open, and `numbers` the values of numeric ones.
    """

    agent: str
    point: dict[str, Label]
    numbers: dict[str, float]
    estimate: float
    lower: float
    upper: float
    samples: Floats
    diverged: int


@attrs.frozen
class Scores:
    """As the type of a figure's parameter: an expression such as `mean(return, last = 100)`, or a list of them."""

    text: str = ""
    items: tuple[Score, ...] = ()


@attrs.frozen
class Sweep:
    """As the type of a figure's parameter: the name of a sweep that its `Scores` leave open."""

    name: str = ""


@attrs.frozen(eq=False)
class Solution:
    """What one agent at one sweep point has learned or planned, with a row for each run. A diverged run's is NaN.

    `action_values` is -inf for an illegal action. The masks over the states are all false for a task with no model.
    """

    label: str
    states: Discrete
    actions: Discrete
    state_values: Floats
    action_values: Floats | None
    start: Bools
    terminal: Bools
    unreachable: Bools
    diverged: int


@attrs.frozen
class Solutions:
    """As the type of a figure's parameter: an agent, such as `q` or `q[alpha = 0.5]`, at every point it covers."""

    items: tuple[Solution, ...] = ()


@attrs.frozen
class Trained:
    """An agent with the values that it had at the end of a run, and an environment that is set up."""

    env: Environment
    learners: tuple[Learner, ...]
    task: Task


@attrs.frozen
class Agent:
    """One learner at one sweep point. `load` takes the number of a run, and gives None if that diverged."""

    label: str
    load: Callable[[int], Trained | None]
    runs: int = 1


@attrs.frozen
class Agents:
    """As the type of a figure's parameter: a learner that can be made to act, at every point it covers."""

    items: tuple[Agent, ...] = ()


@attrs.define
class Figure(Component):
    """What `plot ...` names. Its `needs` and `check` apply to the task of each agent that it is given."""

    kind: ClassVar[str] = "figure"
    native: ClassVar[bool] = False

    def draw(self, canvas: "Canvas") -> None:
        """Draw on a Matplotlib figure, in which text is never read as mathematics.

        An artist whose `gid` starts with "runs" is shown only in the page, when the reader asks for single runs.
        """
        raise NotImplementedError

    def caption(self) -> str:
        """What the page says under it, such as the kind of its intervals."""
        return ""

    def animation(self) -> bytes | None:
        """An SVG that the page shows in place of the drawing."""
        return None

    def csv_rows(self) -> list[dict[str, Any]]:
        """Rows that are saved as CSV beside the drawing, each with the same columns."""
        return []
