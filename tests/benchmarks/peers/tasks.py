"""The tasks, for the peers that step one state at a time in Python."""

import math

START, GOAL = 36, 47
TILINGS, TILES = 8, 8
# In tiles, for the position and the velocity.
SHIFTS = [(tiling / TILINGS, 3 * tiling % TILINGS / TILINGS) for tiling in range(TILINGS)]
LOW, SPAN = (-1.2, -0.07), (1.8, 0.14)
EPSILONS = 0.0, 0.01, 0.1


def cliff_step(state, action):
    row, column = divmod(state, 12)
    down, right = ((-1, 0), (0, 1), (1, 0), (0, -1))[action]
    landing = 12 * min(max(row + down, 0), 3) + min(max(column + right, 0), 11)
    return (START, -100.0) if START < landing < GOAL else (landing, -1.0)


def car_step(position, velocity, action):
    velocity = min(max(velocity + (action - 1) * 0.001 - 0.0025 * math.cos(3 * position), -0.07), 0.07)
    position += velocity
    return (position, velocity) if position > -1.2 else (-1.2, max(velocity, 0.0))
