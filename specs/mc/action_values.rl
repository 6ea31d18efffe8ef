# First-visit and every-visit Monte Carlo and linear Sarsa all find the action values of the random policy.
# Monte Carlo can also value one state alone, and its standard error says how well.
title    = "Prediction on the 4 x 4 grid"
env      = small_gridworld()
episodes = 20_000
runs     = 10

agent first  = mc_prediction(of = "actions", visits = "first")
agent every  = mc_prediction(of = "actions", visits = "every")
agent sarsa  = sarsa(alpha = inverse_time(start = 0.1, scale = 30_000), policy = uniform(), values = linear(one_hot()))
agent corner = mc_prediction(starts = [(0, 3)])

plot value_map([first, every])
# A step costs 1, and the cell to the left is worth -20.
expect value(first, (0, 3), "left") == -21 within 0.3
expect value(every, (0, 3), "left") == -21 within 0.3
expect value(sarsa, (0, 3), "left") == -21 within 0.3
expect corner.mean_return == -22 within 0.2
# The returns from the corner have a standard deviation of 18.4.
expect corner.standard_error == 18.4 / episodes^0.5 within 0.005
