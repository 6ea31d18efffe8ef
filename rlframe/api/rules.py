"""What an agent may know about the effect of its moves."""

import attrs

from rlframe.api.arrays import Floats, Observation
from rlframe.api.experience import Situation, keep_buffer


@attrs.define
class Afterstate:
    """The position after a move and before chance or another seat acts."""

    obs: Observation = attrs.field(on_setattr=keep_buffer)
    terminal: bool = False


@attrs.define
class Rules:
    """Pure functions of their arguments. They hold no live state, so search needs no undo and cannot see the dice."""

    def after(self, obs: Observation, action: int, out: Afterstate) -> float:
        """Write the afterstate of a move, and return the part of the reward that is already known."""
        raise NotImplementedError

    def chances(self, after: Afterstate, out: Floats) -> int:
        """Write the probability of each way that an afterstate can go on, and return how many there are."""
        out[0] = 1.0
        return 1

    def max_chances(self) -> int:
        """The most that `chances` returns."""
        return 1

    def resolve(self, after: Afterstate, outcome: int, out: Situation) -> tuple[float, float]:
        """Write the situation that an outcome leads to. Return the rest of the reward, and the discount."""
        raise NotImplementedError

    def quiet(self, after: Afterstate) -> bool:
        """Whether a search may stop at an afterstate, as it should not in the middle of an exchange."""
        return True
