"""Planners whose work is sparse algebra, which SciPy does."""

import contextlib
from typing import ClassVar

import attrs
import numpy as np

from rlframe.api import PROBABILITIES, Floats, Policy, Task, parameter, state
from rlframe_dp.equations import ROUND_OFF, chances_of
from rlframe_dp.improvement import Improvement
from rlframe_dp.planner import BoundedPlanner

MOST_NEWTON_STEPS = 100


@attrs.define
class PolicyIteration(BoundedPlanner):
    """Evaluates a policy exactly and makes it greedy, until no action is better than the one that it takes.

    V = R_pi + gamma P_pi V,  then pi(s) = argmax over a of sum over s' of p(s' | s, a) [r + gamma V(s')]
    """

    example = "policy_iteration(fixed(otherwise = 0), improvements = 1)"
    native: ClassVar[bool] = False
    reports: ClassVar[tuple[str, ...]] = ("start_value", "improvements")

    policy: Policy | None = parameter(
        None,
        needs=(PROBABILITIES,),
        help="Its likeliest actions are the first policy. By default, those with the best reward.",
    )
    limit: int | None = parameter(
        None, name="improvements", at_least=0, help="Stop after so many improvements, to see the values on the way."
    )
    improvement: Improvement = state()
    improvements: int = state(0)

    def setup(self, task: Task, rng: np.random.Generator) -> None:
        super().setup(task, rng)
        self.improvement = Improvement.of(self.problem, self.gamma, task.states)
        self.improvement.start(chances_of(self.policy, task) if self.policy else self.improvement.equations.rewards)

    def sweep(self) -> bool:
        self.settled = self.improvements == self.limit or not self.improvement.improve(self.tolerance)
        self.improvements += not self.settled
        self.values = self.improvement.values
        return self.settled


@attrs.define
class Solver(BoundedPlanner):
    """Hands the optimality equations to SciPy, and checks the answer."""

    native: ClassVar[bool] = False

    improvement: Improvement = state()

    def setup(self, task: Task, rng: np.random.Generator) -> None:
        super().setup(task, rng)
        self.improvement = Improvement.of(self.problem, self.gamma, task.states)

    def residuals(self, values: Floats) -> Floats:
        """max over a of Q(s, a), less V(s)"""
        q = self.improvement.equations.action_values(values, self.gamma)
        return np.asarray(np.append(q, 0.0)[self.improvement.equations.greedy(q)] - values)

    def adopt(self, values: Floats) -> None:
        noise = ROUND_OFF * abs(self.improvement.equations.action_values(values, self.gamma)).max()
        error = abs(self.residuals(values)).max() + noise
        self.values, self.settled = values, bool(self.gamma < 1 and error <= self.tolerance * (1 - self.gamma))


@attrs.define
class RootFinding(Solver):
    """Solves the optimality equations as a nonlinear system, by a Newton-Krylov method.

    0 = max over a of sum over s' of p(s' | s, a) [r + gamma V(s')] - V(s)
    """

    example = "root_finding()"

    def sweep(self) -> bool:
        from scipy import optimize

        # It fails where the equations have no single root, as at gamma = 1. Exact solves then take over.
        with contextlib.suppress(optimize.NoConvergence, ValueError, ArithmeticError):
            goal = self.tolerance * (1 - self.gamma) / 2 or self.tolerance
            root = optimize.newton_krylov(self.residuals, self.values, f_tol=goal, maxiter=MOST_NEWTON_STEPS)  # type: ignore[arg-type]
            self.adopt(np.where(self.improvement.equations.playable, root, 0.0))
        return True


@attrs.define
class LinearProgramming(Solver):
    """The least values that no backup can raise, by the HiGHS solver.

    minimise the sum of V(s),  subject to V(s) >= sum over s' of p(s' | s, a) [r + gamma V(s')] for every a
    """

    example = "linear_programming()"

    def sweep(self) -> bool:
        from scipy import optimize, sparse

        equations, n = self.improvement.equations, self.values.size
        bounds = np.transpose([np.where(self.improvement.resting, 0, -np.inf), np.where(equations.playable, np.inf, 0)])
        excess = self.gamma * equations.moves - sparse.eye_array(n, format="csr")[equations.owner]
        solution = optimize.linprog(np.ones(n), excess, -equations.rewards, bounds=bounds.tolist(), method="highs")
        if solution.success:
            self.adopt(np.asarray(solution.x))
        return True
