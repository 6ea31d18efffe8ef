# From the raw board alone, self-play learns to beat a beginner. td_gammon_benchmarks.rl tries the net against stronger
# players. This takes about ten minutes.
title    = "TD-Gammon 0.0"
env      = backgammon()
episodes = 300_000

let net   = mlp(hidden = 40, output = "tanh", features = tesauro_inputs())
let games = 500

agent td = td_gammon(
  alpha = linear_decay(start = 0.04, end = 0.002, episodes = episodes), lambda = 0.7,
  values = afterstates(tiers(net)),
)
measure test = evaluate(episodes = games, every = episodes / 20, env = against(env, opponent = backgammon_heuristic()))

plot curve(test.won)
plot animation(td, rate = 1)
expect mean(td.test.won, last = 2) > 0.65
