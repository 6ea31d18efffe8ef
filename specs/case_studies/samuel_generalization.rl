# A few hundred games against itself teach Samuel's polynomial to beat a player that searches as deep, and counts only
# pieces. A draw scores a half.
title    = "Samuel's learning by generalization"
env      = checkers(opening = 4)
episodes = 400
runs     = 8

let games   = 400
let search  = alpha_beta(depth = 4, direction = 0.999)
let counter = play(afterstates(scoring_polynomial(zeros())), policy = search)
let score   = (1 + mean(samuel.test.return)) / 2

agent samuel = samuel_generalization(
  alpha = linear_decay(start = 0.001, end = 0, episodes = episodes), policy = search,
  values = afterstates(scoring_polynomial(linear(samuel_terms()))),
)
measure test = evaluate(episodes = games, every = episodes, env = against(env, opponent = counter))

plot curve(length, smooth = 20)
plot animation(samuel, rate = 2, steps = 40)
show score
expect median(score) >= 0.65
