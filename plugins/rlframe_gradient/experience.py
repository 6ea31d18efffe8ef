"""Transitions that are kept."""

import attrs
import numpy as np

from rlframe.api import Bools, Floats, Ints, Observation, Situation, Task, Transition, copy_into

FIRST_CAPACITY = 256


@attrs.define
class Situations:
    obs: Observation
    legal: Ints
    counts: Ints

    @classmethod
    def for_task(cls, task: Task, capacity: int) -> "Situations":
        obs = np.tile(task.observations.blank(), (capacity, 1))
        return cls(obs, np.zeros((capacity, task.max_legal), np.int64), np.zeros(capacity, np.int64))

    def write(self, row: int, situation: Situation) -> None:
        copy_into(self.obs[row], situation.obs)
        for i in range(situation.n):
            self.legal[row, i] = situation.legal[i]
        self.counts[row] = situation.n

    def read(self, row: int, out: Situation) -> None:
        copy_into(out.obs, self.obs[row])
        out.allow_none()
        for i in range(self.counts[row]):
            out.allow(self.legal[row, i])


@attrs.define
class Experience:
    """The first `n` rows are in use. With `add`, its owner must pass `grow` on."""

    before: Situations
    after: Situations
    action: Ints
    reward: Floats
    discount: Floats
    ended: Bools
    # Room for the value of each next situation, and for what `look_ahead` makes of them.
    following: Floats
    returns: Floats
    recalled: Transition
    n: int = 0

    @classmethod
    def for_task(cls, task: Task, capacity: int = FIRST_CAPACITY) -> "Experience":
        before, after = (Situations.for_task(task, capacity) for _ in range(2))
        reward, discount, following, returns = np.zeros((4, capacity))
        action, ended = np.zeros(capacity, np.int64), np.zeros(capacity, np.bool_)
        recalled = Transition(task.situation(), task.situation())
        return cls(before, after, action, reward, discount, ended, following, returns, recalled)

    @staticmethod
    def memory(task: Task, capacity: int) -> int:
        return 16 * capacity * (4 + task.observations.blank().size + task.max_legal)

    def grow(self) -> None:
        if self.n == self.action.size:
            for holder in (self.before, self.after, self):
                for name, column in attrs.asdict(holder, recurse=False).items():
                    if isinstance(column, np.ndarray):
                        setattr(holder, name, np.concatenate([column, np.zeros_like(column)]))

    def clear(self) -> None:
        self.n = 0

    def write(self, row: int, t: Transition) -> None:
        self.before.write(row, t.now)
        self.after.write(row, t.next)
        self.action[row], self.reward[row], self.discount[row], self.ended[row] = (
            t.action,
            t.reward,
            t.discount,
            t.ended,
        )

    def add(self, t: Transition) -> None:
        self.write(self.n, t)
        self.n += 1
        if self.n == self.action.size:
            t.now.clock.pause()

    def recall(self, row: int) -> Transition:
        t = self.recalled
        self.before.read(row, t.now)
        self.after.read(row, t.next)
        t.action, t.reward, t.discount, t.ended = (
            self.action[row],
            self.reward[row],
            self.discount[row],
            self.ended[row],
        )
        return t

    def look_ahead(self, lambda_: float) -> None:
        """G(t) = r + discount [(1 - lambda) V(s') + lambda G(t + 1)], for the rows of one episode."""
        later = self.following[self.n - 1]
        for row in range(self.n - 1, -1, -1):
            later = self.reward[row] + self.discount[row] * ((1.0 - lambda_) * self.following[row] + lambda_ * later)
            self.returns[row] = later
