/* Q-learning on cliff walking, written by hand for speed: the yardstick for the engine.
   Usage: cliff EPISODES. Prints nanoseconds a step and the mean return. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static uint64_t seed = 88172645463325252ULL;

static inline double uniform(void) {
    seed ^= seed << 13;
    seed ^= seed >> 7;
    seed ^= seed << 17;
    return (seed >> 11) * 0x1p-53;
}

int main(int argc, char **argv) {
    long episodes = argc > 1 ? atol(argv[1]) : 1000000, steps = 0;
    static double q[48][4];
    double total = 0;
    struct timespec start, end;
    clock_gettime(CLOCK_MONOTONIC, &start);
    for (long episode = 0; episode < episodes; episode++) {
        for (int state = 36; state != 47; steps++) {
            int action = 0;
            if (uniform() < 0.1) {
                action = (int)(uniform() * 4);
            } else {
                for (int a = 1, ties = 1; a < 4; a++) {
                    if (q[state][a] > q[state][action]) action = a, ties = 1;
                    else if (q[state][a] == q[state][action] && uniform() * ++ties < 1) action = a;
                }
            }
            int row = state / 12, column = state % 12;
            if (action == 0) row -= row > 0;
            else if (action == 1) column += column < 11;
            else if (action == 2) row += row < 3;
            else column -= column > 0;
            int next = row * 12 + column;
            double reward = -1;
            if (next > 36 && next < 47) next = 36, reward = -100;
            double best = q[next][0];
            for (int a = 1; a < 4; a++) best = q[next][a] > best ? q[next][a] : best;
            q[state][action] += 0.5 * (reward + best - q[state][action]);
            total += reward;
            state = next;
        }
    }
    clock_gettime(CLOCK_MONOTONIC, &end);
    double nanoseconds = (end.tv_sec - start.tv_sec) * 1e9 + (end.tv_nsec - start.tv_nsec);
    printf("%f %f\n", nanoseconds / steps, total / episodes);
    return 0;
}
