env      = clif_walking()
episods  = 500
runs     = 10

let explore = epsilon_greedy(epsilom = 0.1)

agent q = q_learning(aplha = 0.5)
agent s = sarsa(alpha = 0.5, policy = explor)
agent t = sarsa(policy = greedy)
agnet u = sarsa()
agent v = q_learning(policy = q, alpha = True)
agent w = q_learning(epsilon = 0.2, gamma = 0.9)
