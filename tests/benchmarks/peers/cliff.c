/* Q-learning on cliff walking, written by hand for speed. A score is the mean reward. */
#include "common.h"

static double run(long steps, int agent) {
    double q[48][4] = {0}, total = 0;
    int state = 36;
    for (long step = 0; step < steps; step++) {
        int action = epsilon_greedy(q[state], 4, 0.1), row = state / 12, column = state % 12;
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
        state = next == 47 ? 36 : next;
    }
    return total / steps;
}
