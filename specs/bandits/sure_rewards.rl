# Where one arm always succeeds and the other never does, success is instruction, and the supervised learner is right.
# Exploring with epsilon = 1/t costs ever less, while a constant epsilon loses half of its 10% for good.
title = "A deterministic bandit"
env   = binary_bandit(success = [0, 1])
steps = 500
runs  = 200

agent supervised = supervised()
agent constant   = action_value(policy = epsilon_greedy(epsilon = 0.1))
agent falling    = action_value(policy = epsilon_greedy(epsilon = inverse_time()))

plot curve(cumulative(regret))
expect mean(supervised.optimal, last = 499) == 1
expect mean(constant.optimal, last = 250) == 0.95 within 0.005
expect mean(falling.optimal, last = 250) > 0.995
