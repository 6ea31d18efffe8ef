/* Greedy Sarsa(0.9) on mountain car, written by hand for speed. A score is the number of finished episodes. */
#include <math.h>
#include <string.h>

#include "common.h"

enum { TILINGS = 8, TILES = 8, SIDE = TILES + 1, ACTIONS = 3, WEIGHTS = TILINGS * SIDE * SIDE * ACTIONS };

static double weights[WEIGHTS];
/* The trace is `scale` times the `levels` of the `marked` weights. A weight's place there is counted from 1. */
static double levels[WEIGHTS], scale;
static int marked[WEIGHTS], places[WEIGHTS], count;

static void encode(double position, double velocity, int *tiles) {
    double x = (position + 1.2) / 1.8 * TILES, v = (velocity + 0.07) / 0.14 * TILES;
    for (int t = 0; t < TILINGS; t++)
        tiles[t] = ACTIONS * (t * SIDE * SIDE + (int)(x + t / 8.0) + SIDE * (int)(v + 3 * t % 8 / 8.0));
}

static double value(const int *tiles, int action) {
    double total = 0;
    for (int t = 0; t < TILINGS; t++) total += weights[tiles[t] + action];
    return total;
}

static int choose(const int *tiles, double *best) {
    int action = 0;
    *best = value(tiles, 0);
    for (int a = 1, ties = 1; a < ACTIONS; a++) {
        double q = value(tiles, a);
        if (q > *best) action = a, *best = q, ties = 1;
        else if (q == *best && uniform() * ++ties < 1) action = a;
    }
    return action;
}

static void mark(const int *tiles, int action) {
    double one = 1 / scale;
    for (int t = 0; t < TILINGS; t++) {
        int index = tiles[t] + action;
        if (!places[index]) marked[count] = index, levels[count++] = 0, places[index] = count;
        levels[places[index] - 1] += one;
    }
}

static void decay(double factor) {
    if ((scale *= factor) > 0.1) return;
    int kept = 0;
    for (int i = 0; i < count; i++) {
        int index = marked[i];
        double level = scale * levels[i];
        places[index] = 0;
        if (level > 1e-10) marked[kept] = index, levels[kept++] = level, places[index] = kept;
    }
    count = kept, scale = 1;
}

static double run(long steps, int agent) {
    double position = 1, velocity = 0, following, finished = 0;
    int tiles[TILINGS], next[TILINGS], action = 0, next_action = 0;
    memset(weights, 0, sizeof weights);
    while (steps--) {
        if (position >= 0.5) {
            position = -0.6 + 0.2 * uniform(), velocity = 0;
            encode(position, velocity, tiles);
            decay(0);
            action = choose(tiles, &following);
        }
        velocity += (action - 1) * 0.001 - 0.0025 * cos(3 * position);
        velocity = velocity < -0.07 ? -0.07 : velocity > 0.07 ? 0.07 : velocity;
        position += velocity;
        if (position <= -1.2) position = -1.2, velocity = velocity < 0 ? 0 : velocity;
        if (position < 0.5) encode(position, velocity, next), next_action = choose(next, &following);
        else following = 0, finished++;
        double step = 0.1 / TILINGS * (-1 + following - value(tiles, action)) * scale;
        mark(tiles, action);
        for (int i = 0; i < count; i++) weights[marked[i]] += step * levels[i];
        decay(0.9);
        memcpy(tiles, next, sizeof tiles);
        action = next_action;
    }
    return finished;
}
