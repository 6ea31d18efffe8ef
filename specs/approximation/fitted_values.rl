# Even the best least-squares fit at every sweep can diverge: here each one multiplies the weight by 1.15.
# An averager never extrapolates, and finds the true values, which are 0.
title = "Fitted value iteration"
gamma = 0.99
env   = mdp(terminal = ["end"], transitions = [(1, "go", 2, 1, 0), (2, "go", 2, 0.95, 0), (2, "go", "end", 0.05, 0)])

agent squares  = fitted_value_iteration(linear(feature_table({1: [1], 2: [2]}), weights = [1]))
agent averager = fitted_value_iteration(locally_weighted(bandwidth = 0.5, initial = 1))
agent nearest  = fitted_value_iteration(nearest_neighbour(initial = 1))

expect diverged(squares) == 1
expect averager.start_value == 0 within 1e-6
expect nearest.start_value == 0 within 1e-6
