/* The 10-armed testbed, written by hand for speed. A score is the mean reward. */
#include <math.h>

#define AGENTS 3
#include "common.h"

static const double EPSILONS[AGENTS] = {0, 0.01, 0.1};

static double normal(void) { return sqrt(-2 * log(1 - uniform())) * cos(2 * M_PI * uniform()); }

static double run(long steps, int agent) {
    double means[10], q[10] = {0}, plays[10] = {0}, total = 0;
    for (int arm = 0; arm < 10; arm++) means[arm] = normal();
    for (long step = 0; step < steps; step++) {
        int arm = epsilon_greedy(q, 10, EPSILONS[agent]);
        double reward = means[arm] + normal();
        q[arm] += (reward - q[arm]) / ++plays[arm];
        total += reward;
    }
    return total / steps;
}
