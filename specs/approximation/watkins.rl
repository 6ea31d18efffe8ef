# Watkins's Q(lambda) cuts its traces whenever it explores, and still learns faster than one-step Q-learning.
title    = "Linear Q(lambda) on mountain car"
env      = mountain_car()
episodes = 100
runs     = 20

sweep lambda in [0, 0.9]

agent q = q_lambda(
  alpha = 0.5 / 8, lambda = lambda, traces = "replacing",
  values = linear(tile_coding(tilings = 8, tiles = 8)),
  policy = epsilon_greedy(epsilon = 0.05),
)

plot curve(length, smooth = 5, log_y = true)
expect lower(mean(q[lambda = 0].length) - mean(q[lambda = 0.9].length)) > 0
expect mean(q[lambda = 0.9].length, last = 20) < 200
