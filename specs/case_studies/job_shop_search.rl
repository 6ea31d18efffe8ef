# Starting again and keeping the best schedule gains with every budget. To solve your own files, set `problems` and
# `episodes`, which is their number. Run job_shop.rl first, from this folder.
title    = "Schedules from a budget of repairs"
env      = job_shop(problems, repairs = repairs, patience = 500)
episodes = 50
runs     = 2

let problems = payload_problems(count = 50, seed = 1)
let search   = sampled_greedy(sample = 4)

sweep repairs in [100, 400, 1_600]

agent features   = play(saved("results/job_shop", agent = "features"), policy = search)
agent time_delay = play(saved("results/job_shop", agent = "time_delay"), policy = search)
agent annealing  = play(policy = iterative_repair())

plot sensitivity(mean(rdf), over = repairs)
plot gantt([features, time_delay])
show mean(rdf)
show mean(makespan)
expect mean(solved) == 1
