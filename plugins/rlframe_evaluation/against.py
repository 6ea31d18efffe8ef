"""A game for two as a task for one."""

from typing import Literal

import attrs
import numpy as np

from rlframe.api import (
    DRAWING,
    PLAYABLE,
    Capability,
    Environment,
    Game,
    Learner,
    ParameterError,
    Policy,
    Rules,
    Shape,
    Signal,
    Situation,
    Task,
    parameter,
    state,
)
from rlframe_approx import Zeros
from rlframe_td import Play


@attrs.define
class Against(Environment):
    """A zero-sum game in which an opponent, which does not learn, takes the other seat. A step is a move and its reply.

    The signals `won` and `lost` say whether the agent's return was above or below 0.
    """

    example = 'against(tic_tac_toe("self"), opponent = uniform())'

    game: Environment = parameter(help="The game.")
    opponent: Learner | Policy = parameter("uniform()", help="A policy, or an agent such as `play(saved(..))`.")
    seat: Literal["alternate", "first", "second"] = parameter("alternate", help="The agent's seat in each game.")
    rival: Learner = state()
    mine: int = state(1)
    total: float = state(0.0)

    def __attrs_post_init__(self) -> None:
        if isinstance(self.opponent, Policy):
            self.opponent = Play(policy=self.opponent, values=Zeros())

    def capabilities(self) -> frozenset[Capability]:
        return self.game.capabilities() & {DRAWING, PLAYABLE}

    def describe(self) -> Task:
        task = self.game.describe()
        if not task.zero_sum:
            raise ParameterError("game", "`game` must be a zero-sum game for two seats")
        signals = Signal("won", "episode"), Signal("lost", "episode")
        return task.replace(seats=1, zero_sum=False, signals=signals, model=None)

    def subtask(self, field: str, task: Task) -> Task:
        game = self.game.describe().replace(gamma=task.gamma, clock=task.clock).offering(self.game.capabilities())
        return game if field == "game" or game.afterstates is None else game.replace(rules=self.game.rules(game))

    def rules(self, task: Task) -> Rules:
        return self.game.rules(self.subtask("game", task))

    def setup(self, task: Task, rng: np.random.Generator) -> None:
        assert isinstance(self.opponent, Learner)
        self.rival = self.opponent

    def reset(self, out: Situation) -> None:
        self.mine = 1 - self.mine if self.seat == "alternate" else 0 if self.seat == "first" else 1
        self.game.reset(out)
        self.rival.begin()
        self.total = self.reply(out)

    def step(self, action: int, out: Situation) -> float:
        out.seat = self.mine
        reward = self.game.step(action, out)
        reward += self.reply(out)
        self.total += reward
        return reward

    def reply(self, out: Situation) -> float:
        reward = 0.0
        while not out.terminal and out.seat != self.mine:
            reward -= self.game.step(self.rival.act(out), out)
        out.seat = 0
        return reward

    def cut_off(self) -> bool:
        return self.game.cut_off()

    def signal(self, index: int) -> float:
        return 1.0 if (self.total < 0.0 if index else self.total > 0.0) else 0.0

    def picture(self) -> list[Shape]:
        return self.game.picture()

    def playable(self) -> Game:
        return attrs.evolve(self.game.playable(), seat=0 if self.seat == "first" else 1)
