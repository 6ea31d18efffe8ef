# Both methods find the optimal values, though neither acts optimally while it learns.
# Bounding the error of every evaluation costs policy iteration thousands of episodes for each improvement.
# The off-policy values start at their worst, as a hopeful action that leads in a circle would never be corrected.
title     = "Monte Carlo control on a slippery grid"
env       = gridworld(slip = 0.2, map = "S..\n.#.\n..G")
gamma     = 0.9
episodes  = 100_000
max_steps = 200
runs      = 10

agent iteration  = mc_policy_iteration(episodes = 100, error = 0.1)
agent off_policy = off_policy_mc_control(policy = epsilon_greedy(epsilon = 0.3), values = table(initial = -10))
agent best       = value_iteration()

measure error = rms_error(every = 1_000)

plot curve([iteration.error, off_policy.error], log_y = true)
plot value_map([off_policy, best])
# Policy iteration averages afresh in each evaluation, so it is judged over several.
expect upper(mean(iteration.error, last = 40)) < 0.15
expect value(off_policy, (0, 0)) == best.start_value within 0.1
