"""An environment that is given by its model alone."""

from typing import ClassVar

import attrs
import numpy as np

from rlframe.api.arrays import Floats, Ints
from rlframe.api.component import state
from rlframe.api.environment import Environment
from rlframe.api.experience import Situation
from rlframe.api.model import Model
from rlframe.api.task import CHOSEN_STARTS, Capability, Task


@attrs.define
class ModelEnvironment(Environment):
    """Samples from the model that `describe` gives, so that steps and model cannot disagree."""

    provides: ClassVar[tuple[Capability, ...]] = (CHOSEN_STARTS,)

    model: Model = state()
    rng: np.random.Generator = state()
    starts: Ints = state()
    start_totals: Floats = state()
    current: int = state(0)

    def setup(self, task: Task, rng: np.random.Generator) -> None:
        if task.model is None:
            raise TypeError("`describe` must give a model")
        self.model, self.rng = task.model, rng
        self.starts = np.flatnonzero(task.model.start)
        self.start_totals = np.cumsum(task.model.start[self.starts])

    def reset(self, out: Situation) -> None:
        low, high = 0, self.starts.size - 1
        draw = self.rng.random() if high else 0.0
        while low < high:
            middle = (low + high) // 2
            if draw < self.start_totals[middle]:
                high = middle
            else:
                low = middle + 1
        self.current = int(self.starts[low])
        self.model.show(self.current, out)

    def step(self, action: int, out: Situation) -> float:
        model = self.model
        outcome = pair = model.pair(self.current, action)
        if not model.deterministic:
            outcome, last = model.first_outcome[pair], model.first_outcome[pair + 1] - 1
            draw = self.rng.random() if outcome < last else 0.0
            while outcome < last and draw >= model.probability[outcome]:
                draw -= model.probability[outcome]
                outcome += 1
        self.current = int(model.successor[outcome])
        model.show(self.current, out)
        return float(model.reward[outcome])
