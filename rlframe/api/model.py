"""The exact dynamics of a finite task, stored sparsely."""

import attrs
import numpy as np
from numpy.typing import ArrayLike

from rlframe.api.arrays import Bools, Floats, Ints
from rlframe.api.experience import Situation
from rlframe.api.spaces import Discrete

ROUND_OFF = 1e-9


class ModelError(ValueError):
    """The transitions are not a decision process. `row` is the first one at fault."""

    def __init__(self, message: str, row: int) -> None:
        super().__init__(message)
        self.row = row


@attrs.frozen(eq=False)
class Model:
    """Two levels of compressed rows: a state has pairs (its legal actions), and a pair has outcomes.

    State s has the pairs `first_pair[s]:first_pair[s + 1]`, in order of `action`; with none, it is terminal.
    Pair p has the outcomes `first_outcome[p]:first_outcome[p + 1]` of `successor`, `probability` and `reward`.
    """

    first_pair: Ints
    action: Ints
    first_outcome: Ints
    successor: Ints
    probability: Floats
    reward: Floats
    start: Floats
    # Whether each state's actions are 0, 1, 2 and so on, so that none has to be looked up.
    counting: bool = attrs.field(init=False)
    # If moreover every playable state has the same number of actions, that number; otherwise 0.
    common_actions: int = attrs.field(init=False)
    # Whether each pair has one outcome, which then has the pair's number.
    deterministic: bool = attrs.field(init=False)
    mean_reward: Floats = attrs.field(init=False)

    def __attrs_post_init__(self) -> None:
        positions = np.arange(self.action.size) - self.first_pair[self.pair_states()]
        object.__setattr__(self, "counting", np.array_equal(self.action, positions))
        most = int(positions.max(initial=-1)) + 1
        alike = self.counting and self.action.size == most * np.count_nonzero(self.playable())
        object.__setattr__(self, "common_actions", most if alike else 0)
        object.__setattr__(self, "deterministic", self.successor.size == self.action.size)
        object.__setattr__(self, "mean_reward", self.expect(self.reward))

    @classmethod
    def from_rows(
        cls,
        states: Discrete,
        actions: Discrete,
        *,
        state: ArrayLike,
        action: ArrayLike,
        successor: ArrayLike,
        probability: ArrayLike,
        reward: ArrayLike,
        start: ArrayLike,
    ) -> "Model":
        """From five equal columns, in any order, and the probability of starting in each state."""
        source, move, target = (np.asarray(column, np.int64) for column in (state, action, successor))
        chance, payoff, starts = (np.asarray(column, np.float64) for column in (probability, reward, start))

        def refuse(faulty: Bools, cause: str, values: Floats | Ints) -> None:
            if faulty.any():
                row = int(faulty.argmax())
                pair = f"state `{states.label(source[row])}`, action `{actions.label(move[row])}`"
                raise ModelError(f"{pair}: {cause.format(values[row])}", row)

        for codes, space in ((source, states), (move, actions), (target, states)):
            if (outside := (codes < 0) | (codes >= space.n)).any():
                raise ModelError(f"the code {codes[outside][0]} is not in 0 to {space.n - 1}", int(outside.argmax()))
        refuse(~((chance >= 0) & (chance <= 1 + ROUND_OFF)), "the probability {:.12g} is not between 0 and 1", chance)
        refuse(~np.isfinite(payoff), "the reward {} is not finite", payoff)
        pairs, pair_of_row = np.unique(source * actions.n + move, return_inverse=True)
        totals = np.bincount(pair_of_row, chance)[pair_of_row]
        refuse(abs(totals - 1) > ROUND_OFF, "the probabilities sum to {:.12g}, not 1", totals)
        if starts.shape != (states.n,) or not np.all(starts >= 0) or abs(starts.sum() - 1) > ROUND_OFF:
            raise ValueError("`start` needs a probability for each state, and they must sum to 1")

        rows = np.argsort(pair_of_row, kind="stable")
        rows = rows[chance[rows] > 0]
        return cls(
            first_pair=np.searchsorted(pairs // actions.n, np.arange(states.n + 1)),
            action=pairs % actions.n,
            first_outcome=np.searchsorted(pair_of_row[rows], np.arange(pairs.size + 1)),
            successor=target[rows],
            probability=(chance / totals)[rows],
            reward=payoff[rows],
            start=starts,
        )

    @property
    def n_states(self) -> int:
        return self.first_pair.size - 1

    def pair(self, state: int, action: int) -> int:
        """The number of a legal pair."""
        first, end = self.first_pair[state], self.first_pair[state + 1]
        if self.counting and 0 <= action < end - first:
            return int(first + action)
        for pair in range(first, end):
            if self.action[pair] == action:
                return pair
        raise ValueError("the action is not legal in this state")

    def show(self, state: int, out: Situation) -> None:
        """Write a state and its legal actions."""
        first, action = self.first_pair[state], self.action
        n = int(self.first_pair[state + 1] - first)
        if self.common_actions:
            # Unlike n, it is known before the lookup is done.
            out.allow_first(self.common_actions if n else 0)
        elif self.counting:
            out.allow_first(n)
        else:
            out.allow_none()
            for i in range(n):
                out.allow(action[first + i])
        out.obs[0] = state

    def backup(self, pair: int, values: Floats, gamma: float) -> float:
        """Q(s, a) = sum over s' of p(s' | s, a) [r + gamma V(s')]."""
        successor, probability, total = self.successor, self.probability, 0.0
        for outcome in range(self.first_outcome[pair], self.first_outcome[pair + 1]):
            total += probability[outcome] * values[successor[outcome]]
        return float(self.mean_reward[pair] + gamma * total)

    def expect(self, per_outcome: Floats) -> Floats:
        """Each pair's mean."""
        return np.add.reduceat(self.probability * per_outcome, self.first_outcome[:-1])

    def action_values(self, values: Floats, gamma: float, n_actions: int) -> Floats:
        """[states, actions]: every backup, and 0 for an illegal action."""
        table = np.zeros((self.n_states, n_actions))
        table[self.pair_states(), self.action] = self.mean_reward + gamma * self.expect(values[self.successor])
        return table

    def playable(self) -> Bools:
        """Whether each state is not terminal."""
        return np.diff(self.first_pair) > 0

    def reachable(self) -> Bools:
        """Whether each state is a start, or some step leads to it."""
        reached = self.start > 0
        reached[self.successor] = True
        return reached

    def pair_states(self) -> Ints:
        """The state of each pair."""
        return np.repeat(np.arange(self.n_states), np.diff(self.first_pair))

    def legal(self, n_actions: int) -> Bools:
        """[states, actions]: whether each action is legal."""
        mask = np.zeros((self.n_states, n_actions), np.bool_)
        mask[self.pair_states(), self.action] = True
        return mask
