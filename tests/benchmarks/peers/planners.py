"""QuantEcon and mdpsolver, on a model that the driver has saved as arrays of [states, actions, successors].

With no `evaluations` they do value iteration, and otherwise modified policy iteration.
"""

import numpy as np
from protocol import serve

GAMMA, TOLERANCE = 0.99, 1e-6


def quantecon(path, evaluations):
    from quantecon.markov import DiscreteDP
    from scipy import sparse

    def problem(successor, probability, reward):
        states, actions, width = successor.shape
        rows = probability.ravel(), successor.ravel(), np.arange(0, successor.size + 1, width)
        moves = sparse.csr_matrix(rows, (reward.size, states))
        return DiscreteDP(reward.ravel(), moves, GAMMA, *np.divmod(np.arange(reward.size), actions))

    method = "mpi" if evaluations else "vi"
    # Loads or compiles its Numba code.
    problem(np.zeros((1, 1, 1), int), np.ones((1, 1, 1)), np.ones((1, 1))).solve(method)
    whole = problem(**np.load(path))
    return lambda: whole.solve(method, epsilon=2 * TOLERANCE, max_iter=10**5, k=evaluations).v


def mdpsolver(path, evaluations):
    import mdpsolver

    lists, model = {name: array.tolist() for name, array in np.load(path).items()}, mdpsolver.model()
    model.mdp(GAMMA, lists["reward"], tranMatProbs=lists["probability"], tranMatColumns=lists["successor"])

    def solve():
        model.solve("mpi" if evaluations else "vi", TOLERANCE, parIterLim=evaluations, makeFinalCheck=False)
        return model.getValueVector()

    return solve


serve(quantecon, mdpsolver)
