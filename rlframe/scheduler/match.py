"""A stored agent, seated at its game for someone else to play against."""

import attrs
import numpy as np

from rlframe.api import NO_ACTION, PLAYABLE, Clock, Game, Player, Situation, set_up
from rlframe.engine.program import Program, StartAgain
from rlframe.engine.trial import Trial, program_for
from rlframe.errors import RlframeError
from rlframe.registry.discovery import Registry
from rlframe.results.stored import Stored
from rlframe.scheduler.revival import point_of, revive


@attrs.define
class Turn:
    """The agent's decision, as a loop that the engine can compile. A deep search would be slow in Python."""

    player: Player
    situation: Situation
    action: int = NO_ACTION

    @property
    def clock(self) -> Clock:
        return self.situation.clock

    def advance(self, steps: int) -> bool:
        self.action = self.player.choose(self.situation)
        return True


@attrs.define
class Match:
    """`seat` is the agent's, and `total` its return so far."""

    game: Game
    seat: int
    turn: Turn
    program: Program = attrs.Factory(lambda: Program(native=False))
    total: float = 0.0

    @classmethod
    def start(cls, registry: Registry, stored: Stored, run: int, seat: int | None, seed: int | None) -> "Match":
        point = point_of(stored, registry)
        if not point.task.has(PLAYABLE):
            raise RlframeError(f"`{point.env.name}` is not {PLAYABLE.name}")
        if not stored.entry.metrics:
            raise RlframeError(
                f"`{stored.entry.title}` is a planner", "a spec can seat its values with `play(saved(..))`"
            )
        if (trained := revive(registry, stored, run)) is None:
            raise RlframeError(f"run {run} of `{stored.entry.title}` diverged", "choose another with `--run`")
        game = point.env.build().playable()
        task, seat = game.env.describe(), game.seat if seat is None else seat
        set_up([game.env], task, np.random.default_rng(seed))
        situation = trained.task.situation()
        game.env.reset(situation)
        learner = trained.learners[seat if trained.learners[1:] else 0]
        learner.begin()
        return cls(game, seat, Turn(Player.of(learner, trained.task), situation))

    def compile(self, registry: Registry, stored: Stored, run: int) -> None:
        def build() -> Turn:
            return Match.start(registry, stored, run, self.seat, 0).turn

        self.program = program_for(Trial(build, lambda program, loop, number: program.advance(loop, 1)))

    @property
    def situation(self) -> Situation:
        return self.turn.situation

    def agents_choice(self) -> int:
        while True:
            try:
                self.program.advance(self.turn, 1)
                return self.turn.action
            except StartAgain:
                continue

    def move(self, action: int) -> None:
        sign = 1 if self.situation.seat == self.seat else -1
        self.total += sign * self.game.env.step(action, self.situation)
