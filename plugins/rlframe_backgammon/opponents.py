"""Players that need no learning."""

import importlib
import importlib.util
from importlib import metadata
from typing import Any, ClassVar

import attrs
import numpy as np

from rlframe.api import (
    Afterstate,
    Approximator,
    Floats,
    ParameterError,
    Policy,
    Rules,
    Situation,
    Task,
    parameter,
    state,
)
from rlframe_backgammon.board import BACKGAMMON, BAR, DICE, HOME, OPPONENT, rearmost, take_step
from rlframe_backgammon.features import pips


@attrs.define
class Opponent(Policy):
    needs = (BACKGAMMON,)
    example_env = "backgammon()"

    rules: Rules = state()
    after: Afterstate = state()

    def setup(self, task: Task, rng: np.random.Generator) -> None:
        assert task.rules is not None
        self.rules, self.after = task.rules, task.afterstate()


@attrs.define
class BackgammonHeuristic(Opponent):
    """A beginner: it hits, makes points, avoids blots that can be hit, and in a race brings checkers home and off."""

    example = "backgammon_heuristic()"

    def score(self, board: Floats) -> float:
        total, exposed_from = pips(board, OPPONENT), BAR - rearmost(board, OPPONENT)
        for point in range(BAR):
            total -= board[point] * (3.0 if point < HOME else 3.0 + 0.05 * point)
            if point >= exposed_from and board[point]:
                total += (4.0 if 2 < point < 8 else 2.0) if board[point] > 1.0 else -(BAR - point) / 4.0
        return total

    def choose(self, values: Approximator, situation: Situation) -> int:
        chosen, best = 0, -np.inf
        for action in situation.legal[: situation.n]:
            self.rules.after(situation.obs, action, self.after)
            if (score := self.score(self.after.obs)) > best:
                chosen, best = action, score
        return int(chosen)


@attrs.define
class Foreign(Opponent):
    """A player from the package gnubg-nn, which is imported only when a spec uses one."""

    native: ClassVar[bool] = False
    # A class's constants are part of its fingerprint, so the runs of two versions are kept apart.
    library_version: ClassVar[str] = next((one.version for one in metadata.distributions(name="gnubg-nn")), "")

    def check(self, task: Task) -> None:
        if importlib.util.find_spec("gnubg_nn") is None:
            help = 'install the extra `gnubg`, as with `pip install ".[gnubg]"` in a clone; it is under the GPL'
            raise ParameterError("", "this player needs the package gnubg-nn", help=help)

    def hops(self, library: Any, board: list[list[int]], high: int, low: int) -> list[tuple[int, int]]:
        """Each step's source and target, which is -1 for bearing off."""
        raise NotImplementedError

    def choose(self, values: Approximator, situation: Situation) -> int:
        board, legal = situation.obs.copy(), situation.legal[: situation.n].tolist()
        if len(legal) == 1:
            return int(legal[0])
        counts = board.astype(int).tolist()
        sides = [counts[OPPONENT:DICE], counts[:OPPONENT]]
        for source, target in self.hops(importlib.import_module("gnubg_nn"), sides, counts[DICE], counts[DICE + 1]):
            take_step(board, source, source - target)
        wanted = board[:DICE].tobytes()
        for action in legal:
            self.rules.after(situation.obs, action, self.after)
            if self.after.obs[:DICE].tobytes() == wanted:
                return int(action)
        raise ValueError("gnubg-nn made a move that is not legal")


@attrs.define
class Pubeval(Foreign):
    """Tesauro's public benchmark, a linear player of intermediate strength. It needs the extra `gnubg`."""

    example = "pubeval()"

    def hops(self, library: Any, board: list[list[int]], high: int, low: int) -> list[tuple[int, int]]:
        points = library.pub_best_move(board, high, low)
        return list(zip(points[::2], points[1::2], strict=True))


@attrs.define
class Gnubg(Foreign):
    """GNU Backgammon's networks, an expert. It needs the extra `gnubg`."""

    example = "gnubg(depth = 1)"

    depth: int = parameter(1, at_least=1, at_most=3, help="The plies, as `lookahead` counts them: its 0-ply is 1.")

    def hops(self, library: Any, board: list[list[int]], high: int, low: int) -> list[tuple[int, int]]:
        return [(source - 1, target - 1) for source, target in library.best_move(board, high, low, self.depth - 1)]
