# Expert features beside the raw board, and a larger net. The versions that search reuse what this one learns.
# It takes about twenty minutes.
title    = "TD-Gammon 1.0"
env      = backgammon()
episodes = 300_000

let net   = mlp(hidden = 80, output = "tanh", features = concatenation([tesauro_inputs(), backgammon_features()]))
let games = 500

agent td = td_gammon(
  alpha = linear_decay(start = 0.02, end = 0.001, episodes = episodes), lambda = 0.7,
  values = afterstates(tiers(net)),
)
measure test = evaluate(episodes = games, every = episodes / 20, env = against(env, opponent = backgammon_heuristic()))

plot curve(test.won)
plot animation(td, rate = 1)
expect mean(td.test.won, last = 2) > 0.65
