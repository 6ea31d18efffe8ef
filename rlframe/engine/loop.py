"""The loops that every run goes through. All state is in fields, so two short calls equal one long one."""

import math

import attrs

from rlframe.api import NO_ACTION, Bools, Clock, Environment, Learner, Planner, Situation, Transition
from rlframe.engine.recording import NoProbe, Probe, Recorder


def decision(action: int | None) -> int:
    if action is None:
        raise TypeError(
            "the agent's `act` and `learn` must return an action, or `NO_ACTION` when the episode has ended"
        )
    return int(action)


@attrs.define
class Seat:
    """A learner and its transition, which is `open` from one of its decisions until its next."""

    learner: Learner
    t: Transition
    open: bool = False

    def commit(self, action: int) -> None:
        t = self.t
        if t.next.position(action) < 0:
            raise ValueError(f"the agent chose action number {action}, which is not legal here")
        t.now.copy_from(t.next)
        t.action, t.reward, t.discount, t.duration = action, 0.0, 1.0, 0.0
        self.open = True

    def accumulate(self, reward: float, discount: float, duration: float) -> None:
        t = self.t
        t.reward += t.discount * reward
        t.discount *= discount
        t.duration += duration


@attrs.define
class LegalActions:
    """Notes the legal actions of each state that is met, where no model lists them."""

    legal: Bools
    met: Bools

    def note(self, situation: Situation) -> None:
        state = situation.obs[0]
        if not self.met[state]:
            self.met[state] = True
            for action in range(self.legal.shape[1]):
                self.legal[state, action] = False
        for i in range(situation.n):
            self.legal[state, situation.legal[i]] = True


@attrs.define
class Interaction:
    """An environment and its learners. Every seat's `t.next` is `situation`."""

    env: Environment
    seats: tuple[Seat, ...]
    situation: Situation
    recorder: Recorder
    probes: Probe | NoProbe
    legal_actions: LegalActions | None
    gamma: float
    zero_sum: bool
    max_steps: int
    budget: int
    action: int = NO_ACTION
    length: int = 0
    cut_off: int = 0

    @property
    def clock(self) -> Clock:
        return self.situation.clock

    def advance(self, steps: int) -> bool:
        """Take up to so many steps, and return whether the budget is used up."""
        clock = self.situation.clock
        for _ in range(steps):
            if self.recorder.position >= self.budget or clock.paused:
                break
            if self.length == 0:
                self.begin()
            self.step()
        return self.recorder.position >= self.budget

    def begin(self) -> None:
        self.env.reset(self.situation)
        if self.situation.terminal:
            raise ValueError("the environment's `reset` allowed no action")
        if self.legal_actions is not None:
            self.legal_actions.note(self.situation)
        for seat in self.seats:
            seat.open = False
            seat.learner.begin()

    def deciding(self) -> int:
        return self.situation.seat if len(self.seats) > 1 else 0

    def step(self) -> None:
        env, situation, clock = self.env, self.situation, self.situation.clock
        mover, seat = situation.seat, self.seats[self.deciding()]
        action = self.action if seat.open else decision(seat.learner.act(situation))
        seat.commit(action)

        reward = float(env.step(action, situation))
        duration = float(env.duration())
        if not (math.isfinite(reward) and duration >= 0.0):
            raise ValueError(f"the environment gave the reward {reward} for a step of duration {duration}")
        if self.legal_actions is not None:
            self.legal_actions.note(situation)
        self.length += 1
        ended = situation.terminal or self.length >= self.max_steps or env.cut_off()
        self.recorder.step(env, -reward if self.zero_sum and mover == 1 else reward)
        if ended:
            self.recorder.episode(env, self.length)
            self.cut_off += 0 if situation.terminal else 1
            self.length = 0

        self.teach(reward, self.discount(mover, duration), duration, ended)
        clock.steps += 1
        clock.time += duration
        if ended:
            clock.episodes += 1
        if ended or self.recorder.by_steps:
            self.recorder.tick()
            self.probes.tick(self.seats[0].learner)

    def discount(self, mover: int, duration: float) -> float:
        if self.situation.terminal:
            return 0.0
        discount = self.gamma if duration == 1.0 else math.pow(self.gamma, duration)
        return -discount if self.zero_sum and self.situation.seat != mover else discount

    def teach(self, reward: float, discount: float, duration: float, ended: bool) -> None:
        """Close the deciding seat's transition or, at a terminal, all of them.

        At a cut-off the other seats have no decision of their own to bootstrap from, so they get no transition.
        """
        for index in range(len(self.seats)):
            seat = self.seats[index]
            if seat.open:
                seat.accumulate(reward, discount, duration)
                if self.situation.terminal or index == self.deciding():
                    seat.t.ended = ended
                    self.action = decision(seat.learner.learn(seat.t))


@attrs.define
class Planning:
    planner: Planner
    clock: Clock
    done: bool = False

    def advance(self, sweeps: int) -> bool:
        for _ in range(sweeps):
            if self.done or self.clock.paused:
                break
            self.done = bool(self.planner.sweep())
            self.clock.steps += 1
        return self.done
