# Both nets learn to repair schedules. On held-out problems, one attempt of theirs gives as low an RDF as one of
# iterative repair, and takes fewer repairs.
title    = "Learning to repair schedules"
env      = job_shop(payload_problems(count = 500, seed = 0))
episodes = 15_000
runs     = 4

let rate     = linear_decay(start = 0.03, end = 0.001, episodes = episodes)
let explore  = sampled_greedy(sample = 16, epsilon = linear_decay(start = 1, end = 0.05, episodes = episodes / 10))
let attempts = 1_000

agent features   = repair_td(lambda = 0.7, policy = explore, values = afterstates(feature_net(rate = rate)))
agent time_delay = repair_td(lambda = 0.7, policy = explore, values = afterstates(time_delay_net(rate = rate)))
agent annealing  = play(policy = iterative_repair())

measure test = evaluate(episodes = attempts, every = episodes, env = job_shop(payload_problems(count = 100, seed = 1)))

plot curve(rdf, smooth = 500)
show mean(test.rdf)
show mean(test.length)
expect mean(features.test.rdf) <= mean(annealing.test.rdf) >= mean(time_delay.test.rdf)
expect mean(features.test.length) < mean(annealing.test.length) > mean(time_delay.test.length)
