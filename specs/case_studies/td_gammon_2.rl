# Looking at the opponent's replies to the four best moves beats playing the same net greedily.
# Run td_gammon_1.rl first, from this folder.
title    = "TD-Gammon 2.x"
env      = against(backgammon(), opponent = play(net))
episodes = 200
runs     = 20

let net = saved("results/td_gammon_1")

agent deep = play(net, policy = lookahead(depth = 2, candidates = 4, margin = 0.15))

plot curve(cumulative(return))
show mean(deep.return)
expect lower(mean(deep.won)) > 0.5
