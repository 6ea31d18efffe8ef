# In a building with one car and four floors, a table learns to dispatch about as well as the heuristic.
title    = "One elevator, with a table"
env      = elevator(floors = 4, cars = 1, profile = [10, 10], cost = "on_line")
episodes = 10_000
runs     = 4

agent table = q_learning(
  alpha = linear_decay(start = 0.05, end = 0.002, episodes = episodes),
  policy = softmax(exponential_decay(start = 0.05, factor = 0.01^(1 / episodes), per = "episode")),
  values = linear(elevator_states()),
)
agent huff = play(policy = huff())

plot curve(squared_wait, smooth = 200)
plot space_time(table, start = 0)
expect mean(table.squared_wait, last = 1_000) < 1.05 * mean(huff.squared_wait, last = 1_000)
