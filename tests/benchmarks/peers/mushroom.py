"""MushroomRL's own algorithms and loop, on the lightest environments that its interface allows."""

import numpy as np
from mushroom_rl.algorithms.value import QLearning, SARSALambdaContinuous
from mushroom_rl.approximators.parametric import LinearApproximator
from mushroom_rl.core import Core, Environment, MDPInfo
from mushroom_rl.features import Features
from mushroom_rl.features.tiles import Tiles
from mushroom_rl.policy import EpsGreedy
from mushroom_rl.utils.parameters import Parameter
from mushroom_rl.utils.spaces import Box, Discrete
from protocol import serve
from tasks import GOAL, LOW, SHIFTS, SPAN, START, TILES, TILINGS, car_step, cliff_step

np.random.seed(0)


class Cliff(Environment):
    def __init__(self):
        super().__init__(MDPInfo(Discrete(48), Discrete(4), 1.0, np.inf))
        self.score = 0.0

    def reset(self, state=None):
        self.state = START
        return np.array([START])

    def step(self, action):
        self.state, reward = cliff_step(self.state, action[0])
        self.score += reward
        return np.array([self.state]), reward, self.state == GOAL, {}


class Car(Environment):
    def __init__(self):
        super().__init__(MDPInfo(Box(np.array(LOW), np.add(LOW, SPAN)), Discrete(3), 1.0, np.inf))
        self.score = 0.0

    def reset(self, state=None):
        self.state = np.random.uniform(-0.6, -0.4), 0.0
        return np.array(self.state)

    def step(self, action):
        self.state = car_step(*self.state, action[0])
        self.score += (ended := self.state[0] >= 0.5)
        return np.array(self.state), -1.0, ended, {}


def score(agent, env, steps):
    Core(agent, env).learn(n_steps=steps, n_steps_per_fit=1, quiet=True)
    return env.score


def cliff(runs, steps):
    def run(env):
        return score(QLearning(env.info, EpsGreedy(Parameter(0.1)), Parameter(0.5)), env, steps) / steps

    return lambda: [run(Cliff()) for _ in range(runs)]


def mountain_car(runs, steps):
    def tiling(shifts):
        lows = np.array(LOW) - np.multiply(shifts, SPAN) / TILES
        return Tiles([[low, low + span * (TILES + 1) / TILES] for low, span in zip(lows, SPAN)], TILES + 1)

    def run(env):
        features = Features(tilings=[tiling(shifts) for shifts in SHIFTS])
        shapes = {"input_shape": (features.size,), "output_shape": (3,), "n_actions": 3}
        policy, alpha = EpsGreedy(Parameter(0.0)), Parameter(0.1 / TILINGS)
        agent = SARSALambdaContinuous(env.info, policy, LinearApproximator, alpha, 0.9, features, shapes)
        return score(agent, env, steps)

    return lambda: [run(Car()) for _ in range(runs)]


serve(cliff, mountain_car)
