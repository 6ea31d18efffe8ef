# Where both arms mostly fail (A) or mostly succeed (B), taking success for correctness does little better than chance.
# L_R-P never settles, L_R-I mostly does, and only action values do well on both tasks.
title = "Binary bandits A and B"
steps = 500
runs  = 500

sweep env in {"A": binary_bandit(success = [0.1, 0.2]), "B": binary_bandit(success = [0.8, 0.9])}

agent values     = action_value(policy = epsilon_greedy(epsilon = 0.1))
agent inaction   = linear_reward_inaction(alpha = 0.1)
agent penalty    = linear_reward_penalty(alpha = 0.1)
agent supervised = supervised()

plot curve([values[env = "A"].optimal, inaction[env = "A"].optimal, penalty[env = "A"].optimal,
  supervised[env = "A"].optimal], smooth = 10, title = "Bandit A")
plot curve([values[env = "B"].optimal, inaction[env = "B"].optimal, penalty[env = "B"].optimal,
  supervised[env = "B"].optimal], smooth = 10, title = "Bandit B")

expect upper(mean(supervised.optimal, last = 100)) < 0.7
# In the limit, L_R-P plays each arm in proportion to the other's chance of failure.
expect mean(penalty[env = "A"].optimal, last = 100) == 0.9 / (0.9 + 0.8) within 0.02
expect mean(penalty[env = "B"].optimal, last = 100) == 0.2 / (0.2 + 0.1) within 0.03
expect lower(mean(inaction.optimal, last = 100) - mean(supervised.optimal, last = 100)) > 0
expect lower(mean(values.optimal, last = 100) - mean(penalty.optimal, last = 100)) > 0.1
expect lower(mean(values.optimal, last = 100)) > 0.85
show mean(inaction.optimal, last = 100)
