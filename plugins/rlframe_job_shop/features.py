"""What the two nets see of a schedule. The published lists are incomplete, so both are reconstructed."""

import math

import attrs
import numpy as np

from rlframe.api import Features, Floats, Ints, Observation, Sparse, Task, add_rows, add_scaled, state
from rlframe_approx import sigmoid
from rlframe_job_shop.layout import FIRST_LENGTH, FIRST_TRUI, RDF, SCHEDULES, SMALL_SHOP, VIOLATIONS
from rlframe_job_shop.problem import MAX_POOLS
from rlframe_job_shop.schedule import Schedule

BOTTLENECKS, BLOCK_INPUTS, KERNELS, THIRDS = 4, 12, 5, 3


@attrs.define
class ScheduleView(Features):
    needs = (SCHEDULES,)
    example_env = SMALL_SHOP

    plan: Schedule = state()
    # The pools with the most work for their capacity. With fewer than four, they repeat.
    bottlenecks: Ints = state()
    pressure: Floats = state()
    # For each task, the time to the first of its successors, or to the end, as a share of the length.
    slack: Floats = state()

    def setup(self, task: Task, rng: np.random.Generator) -> None:
        self.plan, self.bottlenecks = Schedule.for_task(task), np.zeros(BOTTLENECKS, np.int64)
        self.pressure, self.slack = np.zeros(MAX_POOLS), np.zeros(self.plan.start.size)

    def look(self, obs: Observation) -> None:
        plan, pressure, slack = self.plan, self.pressure, self.slack
        plan.read(obs)
        for pool in range(plan.pools):
            pressure[pool] = 0.0
        for need in range(plan.needs):
            pressure[plan.pool[need]] += (
                plan.amount[need] / plan.capacity[plan.pool[need]] * plan.duration[plan.owner[need]]
            )
        for rank in range(BOTTLENECKS):
            busiest = 0
            for pool in range(plan.pools):
                busiest = pool if pressure[pool] > pressure[busiest] else busiest
            self.bottlenecks[rank] = busiest if rank < plan.pools else self.bottlenecks[rank - plan.pools]
            pressure[busiest] = -1.0
        for task in range(plan.tasks):
            slack[task] = (plan.times[plan.blocks] - plan.end(task)) / plan.length()
        for link in range(plan.links):
            before = plan.before[link]
            slack[before] = min(slack[before], (plan.start[plan.after[link]] - plan.end(before)) / plan.length())

    def spare(self, block: int, rank: int) -> float:
        pool = self.bottlenecks[rank]
        return float(max(-self.plan.excess(block, pool), 0) / self.plan.capacity[pool])

    def first_utilisation(self, obs: Observation) -> float:
        """The mean RUI of the first schedule, less 1."""
        return float(obs[FIRST_TRUI] / (self.plan.resources() * obs[FIRST_LENGTH]) - 1.0)


def deviation(mean: float, mean_square: float) -> float:
    return math.sqrt(max(mean_square - mean * mean, 0.0))


@attrs.define
class ScheduleFeatures(ScheduleView):
    """Twenty summaries of a schedule.

    The mean and the deviation of the spare capacity in four bottleneck pools, and of the slack. The RDF, the length,
    the first schedule's utilisation and the over-allocation. The violations for each task; the shares of the time and
    of the blocks that have one; the share of that time that a change of pools could mend; and where the first and the
    last are.
    """

    example = "schedule_features()"

    def size(self, task: Task) -> int:
        return 20

    def encode(self, obs: Observation, out: Sparse) -> None:
        self.look(obs)
        plan = self.plan
        for rank in range(BOTTLENECKS):
            mean = square = 0.0
            for block in range(plan.blocks):
                spare, share = self.spare(block, rank), plan.span(block) / plan.length()
                mean, square = mean + share * spare, square + share * spare * spare
            out.add(2 * rank, 4.0 * mean - 1.5)
            out.add(2 * rank + 1, 8.0 * deviation(mean, square) - 2.5)
        mean = square = 0.0
        for slack in self.slack[: plan.tasks]:
            mean, square = mean + slack / plan.tasks, square + slack * slack / plan.tasks
        out.add(8, 20.0 * mean - 1.0)
        out.add(9, 10.0 * deviation(mean, square) - 1.0)
        out.add(10, 3.0 * (obs[RDF] - 1.0))
        out.add(11, 2.0 * (plan.length() / obs[FIRST_LENGTH] - 1.0))
        out.add(12, 4.0 * self.first_utilisation(obs))
        out.add(13, obs[VIOLATIONS] / plan.tasks)
        self.add_violations(obs, out)

    def add_violations(self, obs: Observation, out: Sparse) -> None:
        plan, time, blocks, mendable, overuse = self.plan, 0, 0, 0, 0.0
        first = last = plan.times[plan.blocks]
        for block in range(plan.blocks):
            if plan.violations_in(block):
                over, span = plan.overuse(block), plan.span(block)
                first, last = min(first, plan.times[block]), plan.times[block + 1]
                time, blocks, overuse = time + span, blocks + 1, overuse + span * over
                mendable += 0 if over else span
        out.add(14, 10.0 * overuse / obs[FIRST_TRUI])
        out.add(15, 4.0 * time / plan.length() - 1.0)
        out.add(16, 4.0 * blocks / plan.blocks - 1.0)
        out.add(17, mendable / max(time, 1))
        out.add(18, 2.0 * (first - plan.times[0]) / plan.length() - 1.0)
        out.add(19, 2.0 * (last - plan.times[0]) / plan.length() - 1.0)


@attrs.define
class Kernels(ScheduleView):
    """The time-delay net's first layer: five units that slide along the blocks, averaged over each third."""

    # [inputs, kernels]. The inputs are a block's twelve, the RDF, the first utilisation and a bias.
    weights: Floats = state()
    # A row for each block.
    inputs: Floats = state()
    outputs: Floats = state()
    shares: Floats = state()
    averages: Floats = state()
    slopes: Floats = state()

    def size(self, task: Task) -> int:
        return THIRDS * KERNELS + 2

    def setup(self, task: Task, rng: np.random.Generator) -> None:
        super().setup(task, rng)
        blocks, self.weights = self.plan.times.size, rng.uniform(-1, 1, (BLOCK_INPUTS + 3) * KERNELS)
        self.inputs, self.outputs = np.zeros((blocks, BLOCK_INPUTS + 3)), np.zeros((blocks, KERNELS))
        self.shares, self.averages = np.zeros((blocks, THIRDS)), np.zeros((THIRDS, KERNELS))
        self.slopes = np.zeros(KERNELS)

    def describe_blocks(self, obs: Observation) -> None:
        """Spare capacity in the bottlenecks; length; over-allocation; violations, and whether pools could mend them;
        the tasks that start and that end, and the slack of those; and the place in time."""
        plan, inputs, utilisation = self.plan, self.inputs, self.first_utilisation(obs)
        for block in range(plan.blocks):
            x, violations = inputs[block], plan.violations_in(block)
            for rank in range(BOTTLENECKS):
                x[rank] = 2.0 * self.spare(block, rank) - 1.0
            x[4] = min(plan.span(block) * plan.blocks / plan.length(), 4.0) / 2.0 - 0.5
            x[5] = 8.0 * plan.overuse(block) / plan.resources() if violations else 0.0
            x[6], x[7] = 4.0 * violations / plan.pools, 1.0 if violations and not x[5] else 0.0
            x[8] = x[9] = x[10] = 0.0
            x[11] = 2.0 * (plan.times[block] - plan.times[0]) / plan.length() - 1.0
            x[12], x[13], x[14] = 3.0 * (obs[RDF] - 1.0), 4.0 * utilisation, 1.0
        for task in range(plan.tasks):
            if plan.duration[task]:
                last = plan.block_of[2 * task + 1] - 1
                inputs[plan.block_of[2 * task], 8] += 0.5
                inputs[last, 9] += 0.5
                inputs[last, 10] += 5.0 * self.slack[task]

    def encode(self, obs: Observation, out: Sparse) -> None:
        self.look(obs)
        self.describe_blocks(obs)
        plan, averages, third_length = self.plan, self.averages, self.plan.length() / THIRDS
        averages.fill(0.0)
        for block in range(plan.blocks):
            outputs = self.outputs[block]
            outputs.fill(0.0)
            add_rows(outputs, self.weights, self.inputs[block], None)
            for kernel in range(KERNELS):
                outputs[kernel] = sigmoid(outputs[kernel])
            start = (plan.times[block] - plan.times[0]) / third_length
            for third in range(THIRDS):
                overlap = min(start + plan.span(block) / third_length, third + 1.0) - max(start, 1.0 * third)
                self.shares[block, third] = max(overlap, 0.0)
                if overlap > 0.0:
                    add_scaled(averages[third], overlap, outputs)
        for i in range(THIRDS * KERNELS):
            out.add(i, 6.0 * averages[i // KERNELS, i % KERNELS] - 3.0)
        out.add(THIRDS * KERNELS, self.inputs[0, 12])
        out.add(THIRDS * KERNELS + 1, self.inputs[0, 13])

    def learn(self, wanted: Floats) -> None:
        """After `encode`: backpropagate a step that is wanted of each feature."""
        slopes = self.slopes
        for block in range(self.plan.blocks):
            for kernel in range(KERNELS):
                output, slopes[kernel] = self.outputs[block, kernel], 0.0
                for third in range(THIRDS):
                    slopes[kernel] += 6.0 * self.shares[block, third] * wanted[third * KERNELS + kernel]
                slopes[kernel] *= output * (1.0 - output)
            for i in range(BLOCK_INPUTS + 3):
                add_scaled(self.weights[i * KERNELS : (i + 1) * KERNELS], self.inputs[block, i], slopes)
