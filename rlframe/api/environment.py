"""The task's side of the loop."""

from typing import ClassVar

import attrs

from rlframe.api.component import Component
from rlframe.api.drawing import Shape
from rlframe.api.experience import Situation
from rlframe.api.rules import Rules
from rlframe.api.task import Task


@attrs.define
class Environment(Component):
    """Writes situations and pays rewards. The loop works out discounts, and refuses illegal actions."""

    kind: ClassVar[str] = "environment"
    # Array fields that are stored at the end of a run, and that a figure of the trained agent gets back.
    keeps: ClassVar[tuple[str, ...]] = ()

    def describe(self) -> Task:
        """The spaces and other facts. Called once for many runs and on another instance, so it sets no state."""
        raise NotImplementedError

    def reset(self, out: Situation) -> None:
        """Start an episode: write its first observation, legal actions and seat."""
        raise NotImplementedError

    def step(self, action: int, out: Situation) -> float:
        """Take an action, write the next situation and return the reward, as the seat that acted sees it."""
        raise NotImplementedError

    def duration(self) -> float:
        """How long the last step took."""
        return 1.0

    def cut_off(self) -> bool:
        """Whether the last step ended the episode by a limit of the environment's own, short of a terminal."""
        return False

    def signal(self, index: int) -> float:
        """The present value of `task.signals[index]`."""
        return 0.0

    def picture(self) -> list[Shape]:
        """The present state, from back to front, if it provides `DRAWING`. Runs in Python."""
        raise NotImplementedError

    def rules(self, task: Task) -> Rules:
        """The rules of a task that declares `afterstates`. They may be asked for before `setup`."""
        raise NotImplementedError

    def playable(self) -> "Game":
        """The game behind the task, if it provides `PLAYABLE`. Called before `setup`."""
        raise NotImplementedError


@attrs.frozen
class Game:
    """A zero-sum game as a person plays it in a terminal. `env` has two seats, and the agent usually takes `seat`."""

    env: Environment
    seat: int = 1

    def board(self, situation: Situation) -> str:
        """The position as text, which also shows how the places in a move are named."""
        raise NotImplementedError

    def notation(self, situation: Situation, action: int) -> str:
        raise NotImplementedError

    def meant(self, situation: Situation, typed: str) -> list[int]:
        """The legal actions that a person may mean."""
        legal: list[int] = situation.legal[: situation.n].tolist()
        return [action for action in legal if self.notation(situation, action).lower() == typed.lower()]
