# Three plies, with a greedy choice at each reply, against the same net played greedily. A game takes about a second,
# and these 800 can show only that the search does no great harm: a gain of a few percent needs thousands.
# Run td_gammon_1.rl first, from this folder.
title    = "TD-Gammon 3.0"
env      = against(backgammon(), opponent = play(net))
episodes = 40
runs     = 20

let net = saved("results/td_gammon_1")

agent deep = play(net, policy = lookahead(depth = 3, candidates = 3, replies = 1, margin = 0.05))

plot curve(cumulative(return))
show mean(deep.return)
expect lower(mean(deep.won)) > 0.45
