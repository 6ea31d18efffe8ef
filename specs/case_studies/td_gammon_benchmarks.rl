# Even the raw-input net beats pubeval, Tesauro's public benchmark. GNU Backgammon shows how much is left to learn.
# This needs the extra `gnubg`. Run td_gammon_0.rl and td_gammon_1.rl first, from this folder.
title = "TD-Gammon against pubeval and GNU Backgammon"
env   = against(backgammon(), opponent = opponent)
runs  = 20

sweep (opponent, episodes) in {"pubeval": (pubeval(), 200), "gnubg": (gnubg(), 50)}

let expert = saved("results/td_gammon_1")

agent v0 = play(saved("results/td_gammon_0"))
agent v1 = play(expert)
agent v2 = play(expert, policy = lookahead(depth = 2, candidates = 4, margin = 0.15))

plot curve(cumulative(return))
show mean(won)
show mean(return)
expect mean(v0[opponent = "pubeval"].won) >= 0.55
expect mean(v2[opponent = "pubeval"].won) >= 0.62
