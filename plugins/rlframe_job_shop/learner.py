"""Zhang and Dietterich's learner."""

import attrs
import numpy as np

from rlframe.api import (
    ActionValueLearner,
    Afterstate,
    Approximator,
    Box,
    Clock,
    Floats,
    Ints,
    Policy,
    Rate,
    Rules,
    Task,
    Transition,
    parameter,
    state,
)
from rlframe_job_shop.environment import ONE_ATTEMPT
from rlframe_job_shop.layout import PROBLEM, SMALL_SHOP
from rlframe_job_shop.repairs import copy_schedule

FIRST_ROOM = 32


@attrs.define
class RepairTd(ActionValueLearner):
    """TD(lambda) that runs backward when an attempt ends, so each target uses the value that has just been updated.

    G_t = r + gamma [(1 - lambda) Q(s', a') + lambda G_(t+1)],  Q(s, a) += alpha [G_t - Q(s, a)]

    Every few episodes it also replays its best attempt at the same problem.
    """

    example = "repair_td(lambda = 0.7, values = afterstates(feature_net(hidden = 4)))"
    example_env = SMALL_SHOP
    needs = (ONE_ATTEMPT,)

    lambda_: float = parameter(0.7, at_least=0, at_most=1, help="The weight of the longer returns.")
    alpha: Rate = parameter(1.0, above=0, at_most=1, help="The step size. The two nets also have a `rate`.")
    policy: Policy = parameter(
        "sampled_greedy(sample = 16, epsilon = linear_decay(start = 1, end = 0.05, episodes = 1000))",
        help="How the agent behaves.",
    )
    values: Approximator = parameter("afterstates(feature_net())", help="The values of repairs.")
    replay_every: int = parameter(4, at_least=0, help="The episodes between two replays; 0 for none.")
    rules: Rules = state()
    after: Afterstate = state()
    gamma: float = state(1.0)
    # An attempt is its first schedule and its actions. The rules give the schedules and the rewards between again.
    schedules: Floats = state()
    actions: Ints = state()
    rewards: Floats = state()
    made: int = state(0)
    total: float = state(0.0)
    # The best attempt at each problem.
    best_first: Floats = state()
    best_actions: Ints = state()
    best_made: Ints = state()
    best_total: Floats = state()

    def problems(self, task: Task) -> int:
        assert isinstance(task.observations, Box)
        return int(task.observations.high[PROBLEM]) + 1

    def memory(self, task: Task) -> int:
        return 8 * task.observations.blank().size * (self.problems(task) + (task.max_steps or FIRST_ROOM))

    def setup(self, task: Task, rng: np.random.Generator) -> None:
        super().setup(task, rng)
        assert task.rules is not None
        self.rules, self.after, self.gamma = task.rules, task.afterstate(), task.gamma
        room, problems = self.after.obs.size, self.problems(task)
        self.schedules, self.best_first = np.zeros((FIRST_ROOM, room)), np.zeros((problems, room))
        self.actions, self.best_actions = np.zeros(FIRST_ROOM, np.int64), np.zeros((problems, FIRST_ROOM), np.int64)
        self.rewards, self.best_made = np.zeros(FIRST_ROOM), np.zeros(problems, np.int64)
        self.best_total = np.full(problems, -np.inf)

    def grow(self) -> None:
        if (more := self.actions.size) == self.made:
            self.actions, self.rewards = np.pad(self.actions, (0, more)), np.pad(self.rewards, (0, more))
            self.schedules = np.pad(self.schedules, ((0, more), (0, 0)))
            self.best_actions = np.pad(self.best_actions, ((0, 0), (0, more)))

    def begin(self) -> None:
        self.made, self.total = 0, 0.0

    def learn(self, t: Transition) -> int:
        if self.made == 0:
            copy_schedule(t.now.obs, self.schedules[0])
        self.actions[self.made] = t.action
        self.made, self.total = self.made + 1, self.total + t.reward
        if t.ended:
            self.finish(int(t.now.obs[PROBLEM]), t.next.terminal, t.now.clock)
        elif self.made == self.actions.size:
            t.now.clock.pause()
        return self.proceed(t)

    def finish(self, problem: int, solved: bool, clock: Clock) -> None:
        if solved and self.total > self.best_total[problem]:
            copy_schedule(self.schedules[0], self.best_first[problem])
            for step in range(self.made):
                self.best_actions[problem, step] = self.actions[step]
            self.best_made[problem], self.best_total[problem] = self.made, self.total
        self.sweep_back(self.actions[: self.made], clock)
        # Counting the rounds too gives every problem its turn, whatever their number.
        rounds = clock.episodes // self.best_made.size
        if self.replay_every and (problem + rounds + 1) % self.replay_every == 0 and self.best_made[problem]:
            copy_schedule(self.best_first[problem], self.schedules[0])
            self.sweep_back(self.best_actions[problem, : self.best_made[problem]], clock)

    def sweep_back(self, actions: Ints, clock: Clock) -> None:
        """The last step is not taught: its value is known at a terminal, and stands for the rest at a cut-off."""
        schedules, values, last = self.schedules, self.values, actions.size - 1
        for step in range(last):
            self.rewards[step] = self.rules.after(schedules[step], actions[step], self.after)
            copy_schedule(self.after.obs, schedules[step + 1])
        target = following = values.value(schedules[last], actions[last])
        for step in range(last - 1, -1, -1):
            obs, action = schedules[step], actions[step]
            target = self.rewards[step] + self.gamma * ((1.0 - self.lambda_) * following + self.lambda_ * target)
            values.move(
                obs, action, self.alpha.at(clock, values.visit(obs, action)) * (target - values.value(obs, action))
            )
            following = values.value(obs, action)
