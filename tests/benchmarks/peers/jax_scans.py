"""A jitted scan over the steps, vmapped over the seeds, in JAX's usual 32 bits. The driver sets its cache."""

import jax
import jax.numpy as jnp
from protocol import serve
from tasks import EPSILONS, GOAL, LOW, SHIFTS, SPAN, START, TILES, TILINGS, cliff_step

jax.config.update("jax_persistent_cache_min_compile_time_secs", 0)


def choose(q, epsilon, draws):
    """Two uniform numbers decide whether to explore, and pick among the candidates."""
    ranks = jnp.cumsum((q == q.max()) | (draws[0] < epsilon))
    return jnp.argmax(ranks > draws[1] * ranks[-1])


def compiled(run, runs):
    keys = jax.random.split(jax.random.key(0), runs)
    function = jax.jit(jax.vmap(run, out_axes=-1)).lower(keys).compile()
    return lambda: function(keys).block_until_ready()


def scan(step, first, key, steps):
    """The sum of what `step` yields. It gets a new key each time."""

    def advance(carried, number):
        state, gain = step(carried[0], jax.random.fold_in(key, number))
        return (state, carried[1] + gain), None

    return jax.lax.scan(advance, (first, 0.0), jnp.arange(steps))[0][1]


def cliff(runs, steps):
    table = jnp.array([[cliff_step(state, action) for action in range(4)] for state in range(48)])
    successors, rewards = table[..., 0].astype(int), table[..., 1]

    def step(carried, key):
        q, state = carried
        action = choose(q[state], 0.1, jax.random.uniform(key, (2,)))
        successor, reward = successors[state, action], rewards[state, action]
        q = q.at[state, action].add(0.5 * (reward + q[successor].max() - q[state, action]))
        return (q, jnp.where(successor == GOAL, START, successor)), reward

    return compiled(lambda key: scan(step, (jnp.zeros((48, 4)), START), key, steps) / steps, runs)


def mountain_car(runs, steps):
    side, shifts, low, span = TILES + 1, jnp.array(SHIFTS), jnp.array(LOW), jnp.array(SPAN)

    def look(weights, obs, draw):
        cells = ((obs - low) / span * TILES + shifts).astype(int)
        tiles = jnp.arange(TILINGS) * side**2 + cells[:, 0] + side * cells[:, 1]
        q = weights[tiles].sum(axis=0)
        action = choose(q, 0.0, (1.0, draw))
        return tiles, action, q[action]

    def start(draw):
        return jnp.array([-0.6 + 0.2 * draw, 0.0])

    def step(carried, key):
        (weights, trace, obs, tiles, action), draws = carried, jax.random.uniform(key, (2,))
        velocity = jnp.clip(obs[1] + (action - 1) * 0.001 - 0.0025 * jnp.cos(3 * obs[0]), -0.07, 0.07)
        position = jnp.maximum(obs[0] + velocity, -1.2)
        velocity, ended = jnp.where(position <= -1.2, jnp.maximum(velocity, 0), velocity), position >= 0.5
        obs = jnp.where(ended, start(draws[0]), jnp.array([position, velocity]))
        next_tiles, next_action, following = look(weights, obs, draws[1])
        error = -1 + jnp.where(ended, 0, following) - weights[tiles, action].sum()
        trace = trace.at[tiles, action].add(1)
        weights += 0.1 / TILINGS * error * trace
        return (weights, trace * jnp.where(ended, 0, 0.9), obs, next_tiles, next_action), ended

    def run(key):
        own, key = jax.random.split(key)
        zeros, draws = jnp.zeros((TILINGS * side**2, 3)), jax.random.uniform(own, (2,))
        return scan(step, (zeros, zeros, start(draws[0]), *look(zeros, start(draws[0]), draws[1])[:2]), key, steps)

    return compiled(run, runs)


def testbed(runs, steps):
    def run(key, epsilon):
        own, key = jax.random.split(key)
        means = jax.random.normal(own, (10,))

        def step(carried, key):
            (q, plays), draws = carried, jax.random.uniform(key, (3,), minval=2**-24)
            arm = choose(q, epsilon, draws)
            reward, plays = means[arm] + jax.scipy.special.ndtri(draws[2]), plays.at[arm].add(1)
            return (q.at[arm].add((reward - q[arm]) / plays[arm]), plays), reward

        return scan(step, (jnp.zeros(10), jnp.zeros(10)), key, steps) / steps

    return compiled(lambda key: jax.vmap(run, (None, 0))(key, jnp.array(EPSILONS)), runs)


serve(cliff, mountain_car, testbed)
