# Cars that learn when to stop, with a net each (RL1) or one between them (RL2), keep the squared waits lower than the
# classical dispatchers do. All are tested on the same unseen hours. This takes about fifteen minutes of one core.
title = "Elevator dispatching"
env   = elevator()
runs  = 3

let hours = 60_000
let car   = q_learning(
  alpha = exponential_decay(start = 0.03, factor = 0.03^(1 / hours), per = "episode"),
  policy = softmax(polynomial_decay(start = 10, power = 1.8, scale = hours / 200, per = "episode")),
  values = mlp(hidden = 20, features = elevator_inputs(), max_step = 0.005),
)

sweep (method, episodes) in {
  "RL1": (team(car), hours),
  "RL2": (team(car, shared = true), hours),
  "SECTOR": (play(policy = sector()), 1),
  "DLB": (play(policy = dlb()), 1),
  "HUFF": (play(policy = huff()), 1),
  "LQF": (play(policy = lqf()), 1),
  "nearest": (play(policy = nearest_car()), 1),
}

agent a = method
measure test = evaluate(episodes = 200, every = episodes)

let rl1 = mean(a[method = "RL1"].test.squared_wait)
let rl2 = mean(a[method = "RL2"].test.squared_wait)

plot curve([a[method = "RL1"].squared_wait, a[method = "RL2"].squared_wait], smooth = 50)
plot space_time([a[method = "RL2"], a[method = "HUFF"]])
show mean(test.wait)
show mean(test.squared_wait)
show mean(test.system_time)
show mean(test.over_60)
expect rl1 < mean(a[method = "SECTOR"].test.squared_wait) > rl2
expect rl1 < mean(a[method = "DLB"].test.squared_wait) > rl2
expect rl1 < mean(a[method = "HUFF"].test.squared_wait) > rl2
expect rl1 < mean(a[method = "LQF"].test.squared_wait) > rl2
expect rl1 < mean(a[method = "nearest"].test.squared_wait) > rl2
