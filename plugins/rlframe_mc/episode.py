"""The record of one episode."""

import attrs
import numpy as np

from rlframe.api import Floats, Ints, Observation, Task, Transition, copy_into

FIRST_CAPACITY = 256


def doubled(array: Observation) -> Observation:
    return np.concatenate([array, np.zeros_like(array)])


@attrs.define
class Episode:
    """The first `n` rows are the steps so far. Its owner must pass `grow` on."""

    obs: Observation
    action: Ints
    reward: Floats
    discount: Floats
    ratio: Floats
    # Filled in by `close`.
    returns: Floats
    weight: Floats
    n: int = 0

    @classmethod
    def for_task(cls, task: Task) -> "Episode":
        obs = np.tile(task.observations.blank(), (FIRST_CAPACITY, 1))
        reward, discount, ratio, returns, weight = np.zeros((5, FIRST_CAPACITY))
        return cls(obs, np.zeros(FIRST_CAPACITY, np.int64), reward, discount, ratio, returns, weight)

    def grow(self) -> None:
        if self.n == self.action.size:
            for name, column in attrs.asdict(self, recurse=False).items():
                if isinstance(column, np.ndarray):
                    setattr(self, name, doubled(column))

    def clear(self) -> None:
        self.n = 0

    def add(self, t: Transition, ratio: float) -> None:
        """`ratio` is the importance ratio of `t.action`, as it was when the action was chosen."""
        step = self.n
        copy_into(self.obs[step], t.now.obs)
        self.action[step], self.ratio[step] = t.action, ratio
        self.reward[step], self.discount[step] = t.reward, t.discount
        self.n += 1
        if self.n == self.action.size:
            t.now.clock.pause()

    def recall(self, step: int, out: Observation) -> None:
        copy_into(out, self.obs[step])

    def close(self) -> None:
        """G(t) = r + discount G(t + 1), and the weight W(t) is the product of the ratios after step t."""
        following, weight = 0.0, 1.0
        for step in range(self.n - 1, -1, -1):
            following = self.reward[step] + self.discount[step] * following
            self.returns[step], self.weight[step] = following, weight
            weight *= self.ratio[step]
