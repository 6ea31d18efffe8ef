# With a small net for each action, Sarsa(lambda) learns to hold the pole far longer than the 22 steps of random pushes.
title    = "Cart-pole with a net for each action"
env      = cart_pole()
gamma    = 0.95
episodes = 1_500
runs     = 10

agent sarsa = sarsa_lambda(
  alpha = 0.003, lambda = 0.7,
  values = mlp(hidden = 16, activation = "tanh", nets = "per_action"),
)

plot curve(length, smooth = 20)
plot animation(sarsa, rate = 50, steps = 200)
expect lower(mean(sarsa.length, last = 300)) > 66
