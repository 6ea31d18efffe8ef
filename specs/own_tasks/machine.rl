# A machine that wears out, read from a spreadsheet. Servicing it once it is worn costs a day's output,
# and pays unless the future counts for little.
title = "Machine maintenance"
env   = mdp(file = "machine.csv", start = "good")

sweep gamma in [0, 0.3, 0.9]

agent best = value_iteration()

plot transition_graph(env)
expect value(best[gamma = 0.9], "worn", "service") > value(best[gamma = 0.9], "worn", "run")
expect value(best[gamma = 0.3], "worn", "service") < value(best[gamma = 0.3], "worn", "run")
# A myopic agent counts only the next reward.
expect value(best[gamma = 0], "good") == 10 within 1e-6
# With servicing, V(good) = 10 + 0.9 (0.8 V(good) + 0.2 V(worn)), and V(worn) = -2.5 + 0.9 V(good).
expect value(best[gamma = 0.9], "good") == 9.55 / 0.118 within 1e-6
