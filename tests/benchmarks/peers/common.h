/* What the C loops share. Each defines `run`, which gives the score of one run of one of its agents. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#ifndef AGENTS
#define AGENTS 1
#endif

static uint64_t seed = 88172645463325252ULL;

static inline double uniform(void) {
    seed ^= seed << 13;
    seed ^= seed >> 7;
    seed ^= seed << 17;
    return (seed >> 11) * 0x1p-53;
}

/* Ties are broken at random. */
static inline int epsilon_greedy(const double *q, int n, double epsilon) {
    if (uniform() < epsilon) return (int)(uniform() * n);
    int action = 0;
    for (int a = 1, ties = 1; a < n; a++) {
        if (q[a] > q[action]) action = a, ties = 1;
        else if (q[a] == q[action] && uniform() * ++ties < 1) action = a;
    }
    return action;
}

static double run(long steps, int agent);

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec + 1e-9 * time.tv_nsec;
}

/* Usage: PROGRAM RUNS STEPS. It answers as `protocol.py` does. */
int main(int argc, char **argv) {
    long runs = atol(argv[1]), steps = atol(argv[2]);
    double started = now();
    printf("{\"scores\": [");
    for (int agent = 0; agent < AGENTS; agent++) {
        printf(agent ? ", [" : "[");
        for (long i = 0; i < runs; i++) printf("%s%f", i ? ", " : "", run(steps, agent));
        printf("]");
    }
    printf("], \"seconds\": %f}\n", now() - started);
}
