# The values of the random policy take hundreds of sweeps to settle, but their greedy policy is optimal after three.
# Sweeps in place settle sooner.
title = "Policy evaluation on the 4 x 4 grid"
env   = small_gridworld()

sweep k in [1, 2, 3, 10]

agent early = policy_evaluation(sweeps = k)
agent limit = policy_evaluation()
agent fresh = policy_evaluation(method = "in_place")

plot value_map([early, limit])
expect value(early[k = 2], (0, 1)) == -1.75
expect value(early[k = 10], (0, 1)) == -6.1 within 0.05
expect value(limit, (0, 1)) == -14 within 1e-8
expect value(limit, (0, 3)) == -22 within 1e-8
expect value(early[k = 2], (0, 3), "left") == value(early[k = 2], (0, 3), "up")
expect value(early[k = 3], (0, 3), "left") > value(early[k = 3], (0, 3), "up")
expect value(fresh, (0, 3)) == -22 within 1e-8
expect fresh.sweeps < limit.sweeps
