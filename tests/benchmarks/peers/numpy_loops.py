"""The loops that most people write: one run after another, with NumPy for the values."""

import numpy as np
from protocol import serve
from tasks import EPSILONS, GOAL, LOW, SHIFTS, SPAN, START, TILES, TILINGS, car_step, cliff_step

rng = np.random.default_rng(0)


def choose(q, epsilon):
    if epsilon and rng.random() < epsilon:
        return int(rng.integers(q.size))
    best = np.flatnonzero(q == q.max())
    return int(best[0] if best.size == 1 else rng.choice(best))


def cliff(runs, steps):
    def run():
        q, state, total = np.zeros((48, 4)), START, 0.0
        for _ in range(steps):
            action = choose(q[state], 0.1)
            successor, reward = cliff_step(state, action)
            q[state, action] += 0.5 * (reward + q[successor].max() - q[state, action])
            state, total = START if successor == GOAL else successor, total + reward
        return total / steps

    return lambda: [run() for _ in range(runs)]


def mountain_car(runs, steps):
    side, shifts, low, span = TILES + 1, np.array(SHIFTS), np.array(LOW), np.array(SPAN)
    firsts, strides = np.arange(TILINGS) * side**2, np.array([1, side])

    def encode(*obs):
        return firsts + ((obs - low) / span * TILES + shifts).astype(int) @ strides

    def run():
        weights, position, finished = np.zeros((TILINGS * side**2, 3)), 1.0, 0
        for _ in range(steps):
            if position >= 0.5:
                position, velocity, trace = rng.uniform(-0.6, -0.4), 0.0, np.zeros_like(weights)
                tiles = encode(position, velocity)
                action = choose(weights[tiles].sum(axis=0), 0)
            position, velocity = car_step(position, velocity, action)
            error = -1 - weights[tiles, action].sum()
            trace[tiles, action] += 1
            if position < 0.5:
                tiles = encode(position, velocity)
                action = choose(q := weights[tiles].sum(axis=0), 0)
                error += q[action]
            weights += 0.1 / TILINGS * error * trace
            trace *= 0.9
            finished += position >= 0.5
        return finished

    return lambda: [run() for _ in range(runs)]


def testbed(runs, steps):
    def run(epsilon):
        means, q, plays, total = rng.normal(size=10), np.zeros(10), np.zeros(10), 0.0
        for _ in range(steps):
            arm = choose(q, epsilon)
            reward = means[arm] + rng.normal()
            plays[arm] += 1
            q[arm] += (reward - q[arm]) / plays[arm]
            total += reward
        return total / steps

    return lambda: [[run(epsilon) for _ in range(runs)] for epsilon in EPSILONS]


serve(cliff, mountain_car, testbed)
