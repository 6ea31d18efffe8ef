# Linear TD(0) on afterstates learns to block fewer calls than borrowing does, and borrowing fewer than fixed
# assignment, which Erlang's formula predicts.
title    = "Dynamic channel allocation"
env      = channel_allocation(rate = rate, borrowing = borrowing)
episodes = 200
runs     = 5

let alpha = linear_decay(start = 1e-6, end = 0, episodes = episodes)

sweep (rate, erlang)      in [(150, 0.0995), (200, 0.2146), (350, 0.4811)]
sweep (method, borrowing) in {
  "fixed": (play(policy = random_assignment()), false),
  "random": (play(policy = random_assignment()), true),
  "BDCL": (play(policy = bdcl()), true),
  "TD": (sarsa(alpha = alpha, policy = greedy(), values = afterstates(channel_values())), true),
  "average": (r_learning(alpha = alpha, beta = 0.1, policy = greedy(), values = afterstates(channel_values(bias = 0))), true),
}

agent a = method

let half = episodes / 2

plot sensitivity(mean(blocked, last = half), over = rate)
plot curve(a[rate = 200].blocked, smooth = 10)
show mean(blocked, last = half)
expect mean(a[method = "fixed"].blocked, last = half) == erlang within 0.005
expect upper(mean(a[method = "TD", rate = 150].blocked, last = half) - mean(a[method = "BDCL", rate = 150].blocked, last = half)) < 0
expect upper(mean(a[method = "TD", rate = 200].blocked, last = half) - mean(a[method = "BDCL", rate = 200].blocked, last = half)) < 0
expect mean(a[method = "TD", rate = 200].blocked, last = half) <= 0.135
