# Remembering positions with their minimax values beats the same player without the memory.
title    = "Samuel's rote learning"
env      = checkers(opening = 4)
episodes = 2_000
runs     = 5

let games  = 1_000
let search = alpha_beta(depth = 3, direction = 0.99)
let pieces = scoring_polynomial(zeros())

agent samuel = samuel_rote(policy = search, values = afterstates(rote(pieces)))
measure test = evaluate(
  episodes = games, every = episodes / 2, env = against(env, opponent = play(afterstates(pieces), policy = search)),
)

plot curve(test.return)
show mean(samuel.test.won, last = 1)
show mean(samuel.test.lost, last = 1)
expect lower(mean(samuel.test.return, last = 1)) > 0
