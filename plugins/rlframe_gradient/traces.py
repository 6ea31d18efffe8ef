"""The backward view: a TD error moves every weight by its eligibility."""

from typing import Any, Literal

import attrs
import numpy as np

from rlframe.api import (
    BINARY,
    LINEAR,
    NO_ACTION,
    TRACES,
    WEIGHTS,
    Approximator,
    Capability,
    Floats,
    Rate,
    Situation,
    Task,
    Trace,
    Transition,
    copy_into,
    parameter,
    state,
)
from rlframe_td import Td, TdControl

Kind = Literal["accumulating", "replacing"]


def trace_decay(default: float = 0.9) -> Any:
    return parameter(default, at_least=0, at_most=1, help="How much of a trace is left after a step, besides gamma.")


def kind_of_trace() -> Any:
    return parameter("accumulating", help="Whether a visit adds to a trace, or sets it to 1, on binary features.")


def needed_for(kind: str) -> tuple[Capability, ...]:
    return {"accumulating": (TRACES,), "replacing": (TRACES, BINARY), "dutch": (TRACES, LINEAR)}[kind]


@attrs.define
class Eligibility:
    """A trace and the rule that marks it. A Dutch trace makes the method true online."""

    values: Approximator
    trace: Trace
    kind: str
    lambda_: float
    # For a Dutch trace: the value of the present step, as it was before the last update.
    old: float = 0.0
    fresh: bool = True

    @classmethod
    def on(cls, values: Approximator, kind: str, lambda_: float) -> "Eligibility":
        return cls(values, values.trace(), kind, lambda_)

    @staticmethod
    def memory(values: Approximator, task: Task) -> int:
        return 3 * values.memory(task)

    def clear(self) -> None:
        self.trace.clear()
        self.fresh = True

    def clear_others(self, situation: Situation, taken: int) -> None:
        for action in situation.legal[: situation.n]:
            if action != taken:
                self.trace.replace(situation.obs, action, 0.0)

    def update(self, t: Transition, action: int, value: float, following: float, alpha: Rate, rho: float) -> None:
        """`value` and `following` are the estimates before and after the transition."""
        obs, trace = t.now.obs, self.trace
        step, error = alpha.at(t.now.clock, self.values.visit(obs, action)), t.reward + t.discount * following - value
        if self.kind == "dutch":
            drift = 0.0 if self.fresh else value - self.old
            trace.accumulate(obs, action, 1.0 - step * trace.along(obs, action))
            self.values.move(obs, action, -step * drift)
            error, self.old, self.fresh = error + drift, following, False
        elif self.kind == "replacing":
            trace.replace(obs, action, 1.0)
        else:
            trace.accumulate(obs, action, 1.0)
        trace.move(step * rho * error)
        trace.decay(rho * t.discount * self.lambda_)


@attrs.define
class TdLambda(Td):
    """Learns the state values of a policy with eligibility traces. With lambda = 0 it is `td`.

    e = rho (gamma lambda e + gradient of V(s)),  w += alpha [r + gamma V(s') - V(s)] e

    rho is target(a | s) / policy(a | s), and 1 unless `target` is given.
    """

    example = "td_lambda(alpha = 0.1, lambda = 0.8)"

    lambda_: float = trace_decay()
    traces: Kind = kind_of_trace()
    offline: bool = parameter(False, help="Whether the values take on an episode's updates only when it ends.")
    eligibility: Eligibility = state()
    # Off-line, the updates go to a twin of the values.
    weights: Floats | None = state()
    pending: Floats | None = state()

    def needs_of(self, field: str) -> tuple[Capability, ...]:
        return (*needed_for(self.traces), *(WEIGHTS,) * self.offline) if field == "values" else super().needs_of(field)

    def memory(self, task: Task) -> int:
        return Eligibility.memory(self.values, self.subtask("values", task))

    def setup(self, task: Task, rng: np.random.Generator) -> None:
        super().setup(task, rng)
        self.eligibility = Eligibility.on(
            self.values.twin() if self.offline else self.values, self.traces, self.lambda_
        )
        if self.offline:
            self.weights, self.pending = self.values.flat_weights(), self.eligibility.values.flat_weights()

    def begin(self) -> None:
        self.eligibility.clear()

    def learn(self, t: Transition) -> int:
        self.eligibility.update(t, 0, self.estimate(t.now), self.estimate(t.next), self.alpha, self.rho)
        if self.weights is not None and self.pending is not None and t.ended:
            copy_into(self.weights, self.pending)
        return self.proceed(t)


@attrs.define
class TrueOnlineTdLambda(TdLambda):
    """Linear TD(lambda) that equals the on-line lambda-return algorithm exactly.

    e = gamma lambda e + (1 - alpha gamma lambda e . x) x,  w += alpha (delta + V - V_old) e - alpha (V - V_old) x
    """

    example = "true_online_td_lambda(alpha = 0.1, lambda = 0.8)"

    traces: Any = state("dutch")
    offline: bool = state(False)
    target: None = state()


@attrs.define
class TracedControl(TdControl):
    """What the learners of action values with traces share."""

    lambda_: float = trace_decay()
    traces: Kind = kind_of_trace()
    clear_others: bool = parameter(
        True, help="Whether replacing a trace also clears those of the state's other actions."
    )
    eligibility: Eligibility = state()

    def needs_of(self, field: str) -> tuple[Capability, ...]:
        return needed_for(self.traces) if field == "values" else super().needs_of(field)

    def memory(self, task: Task) -> int:
        return Eligibility.memory(self.values, task)

    def setup(self, task: Task, rng: np.random.Generator) -> None:
        super().setup(task, rng)
        self.eligibility = Eligibility.on(self.values, self.traces, self.lambda_)

    def begin(self) -> None:
        self.eligibility.clear()

    def back_up(self, t: Transition, following: float) -> None:
        if self.traces == "replacing" and self.clear_others:
            self.eligibility.clear_others(t.now, t.action)
        self.eligibility.update(t, t.action, self.values.value(t.now.obs, t.action), following, self.alpha, 1.0)


@attrs.define
class SarsaLambda(TracedControl):
    """On-policy control with eligibility traces. With lambda = 0 it is `sarsa`.

    e = gamma lambda e + gradient of Q(s, a),  w += alpha [r + gamma Q(s', a') - Q(s, a)] e
    """

    example = 'sarsa_lambda(alpha = 0.5 / 8, traces = "replacing", values = linear(tile_coding()), policy = greedy())'

    def learn(self, t: Transition) -> int:
        action = NO_ACTION if t.next.terminal else self.act(t.next)
        self.learn_from(t, action)
        return NO_ACTION if t.ended else action

    def learn_from(self, t: Transition, next_action: int) -> None:
        self.back_up(t, 0.0 if t.next.terminal else self.values.value(t.next.obs, next_action))


@attrs.define
class TrueOnlineSarsaLambda(SarsaLambda):
    """Linear Sarsa(lambda) that equals the on-line lambda-return algorithm exactly.

    e = gamma lambda e + (1 - alpha gamma lambda e . x) x,  w += alpha (delta + Q - Q_old) e - alpha (Q - Q_old) x
    """

    example = "true_online_sarsa_lambda(alpha = 0.5 / 8, values = linear(tile_coding()), policy = greedy())"

    traces: Any = state("dutch")
    clear_others: bool = state(False)


@attrs.define
class QLambda(TracedControl):
    """Watkins's Q(lambda): an action that is not greedy cuts the traces. With lambda = 0 it is `q_learning`.

    e = gamma lambda e + gradient of Q(s, a),  w += alpha [r + gamma max over a' of Q(s', a') - Q(s, a)] e
    """

    example = "q_lambda(alpha = 0.1, lambda = 0.9)"

    def learn(self, t: Transition) -> int:
        self.back_up(t, self.best(t.next))
        action = self.proceed(t)
        if not t.ended and self.best(t.next) > self.q[t.next.position(action)]:
            self.eligibility.clear()
        return action
