import csv
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from ortools.sat.python import cp_model

from helpers import cli, errors, evaluate, make, write
from rlframe.api import Transition
from rlframe_job_shop.gantt import Timetable
from rlframe_job_shop.layout import EARLIER, LATER, RDF, TO_POOL, parts_of

SMALL = "payload_problems(4, jobs = (2, 2), tasks = (4, 6), spacing = (0, 4))"
UNDATED = "payload_problems(4, jobs = (1, 1), tasks = (9, 9), order = 0.2, pools = [[7], [6], [9]], launches = false)"


def faults(problem, starts, pools):
    """It knows nothing of blocks or repairs, and counts every unit of time."""
    begin, use = {task.name: start for task, start in zip(problem.tasks, starts, strict=True)}, Counter()
    end = {task.name: begin[task.name] + task.duration for task in problem.tasks}
    found = [task.name for task in problem.tasks for other in task.after if end[other] > begin[task.name]]
    found += [task.name for task in problem.tasks if task.release is not None and begin[task.name] < task.release]
    found += [task.name for task in problem.tasks if task.deadline is not None and end[task.name] > task.deadline]
    for task, chosen in zip(problem.tasks, pools, strict=True):
        for time in range(begin[task.name], end[task.name]):
            use.update({(name, chosen[name], time): amount for name, amount in task.needs.items() if amount})
    return found + [key for key, amount in use.items() if amount > problem.resources[key[0]][key[1] - 1]]


def optimum(problem):
    model, reach = cp_model.CpModel(), 100 + sum(task.duration for task in problem.tasks)
    first, last, *begins = (model.new_int_var(-reach, reach, "") for _ in range(len(problem.tasks) + 2))
    begin, pools = dict(zip((task.name for task in problem.tasks), begins, strict=True)), {}
    end = {task.name: begin[task.name] + task.duration for task in problem.tasks}
    for task in problem.tasks:
        for earlier in (first, *(end[other] for other in task.after), -reach if task.release is None else task.release):
            model.add(begin[task.name] >= earlier)
        for later in (last, reach if task.deadline is None else task.deadline):
            model.add(end[task.name] <= later)
        for name, amount in task.needs.items():
            chosen = [model.new_bool_var("") for _ in problem.resources[name]]
            model.add_exactly_one(chosen)
            for pool, flag in enumerate(chosen):
                span = model.new_optional_fixed_size_interval_var(begin[task.name], task.duration, flag, "")
                pools.setdefault((name, pool), []).append((span, amount))
    for (name, pool), users in pools.items():
        model.add_cumulative(*zip(*users, strict=True), problem.resources[name][pool])
    model.minimize(last - first)
    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1
    assert solver.solve(model) == cp_model.OPTIMAL
    return solver.objective_value


def shop(problems, options=""):
    env = make(f"job_shop({problems}, max_tasks = 20, {options})")
    task = env.describe()
    return env, task.replace(rules=env.rules(task)), task.situation()


def timetable(env, obs):
    env.best[env.problem] = obs[: env.best.shape[1]]
    return Timetable.best_of(env, env.problems.load()[env.problem], env.problem)


def trui(table):
    times = range(min(table.starts), min(table.starts) + table.length)
    rows = list(zip(table.problem.tasks, table.starts, strict=True))
    return sum(
        max(1, sum(task.needs[name] for task, start in rows if start <= time < start + task.duration) / sum(sizes))
        for name, sizes in table.problem.resources.items()
        for time in times
    )


@pytest.mark.parametrize("problems", [SMALL, UNDATED])
def test_repairs_keep_the_order_and_the_dates_and_end_in_a_valid_schedule(problems):
    (env, _, now), rng, options = shop(problems), np.random.default_rng(0), set()
    for _ in range(12):
        env.reset(now)
        first = trui(timetable(env, now.obs))
        while not now.terminal:
            action = int(now.legal[rng.integers(now.n)])
            reward, table = env.step(action, now), timetable(env, now.obs)
            broken = faults(table.problem, table.starts, table.pools)
            assert (all(isinstance(fault, tuple) for fault in broken), not broken) == (True, now.terminal)
            assert now.obs[RDF] == pytest.approx(trui(table) / first)
            assert reward == (-now.obs[RDF] if now.terminal else -0.001)
            options.add(min(parts_of(action)[1], TO_POOL))
        assert [env.signal(i) for i in range(3)] == [now.obs[RDF], table.length, 1]
    assert options == {EARLIER, LATER, *[TO_POOL] * (problems == SMALL)}


@pytest.mark.parametrize("problems", [SMALL, UNDATED])
def test_a_budget_of_repairs_comes_near_the_optimum_and_never_below(problems):
    env, task, now = shop(problems, "repairs = 150")
    policy, ratios = make("iterative_repair(temperature = 0.02)", task), []
    for number, problem in enumerate(env.problems.load()):
        env.reset(now)
        while not now.terminal:
            env.step(policy.choose(None, now), now)
        best = Timetable.best_of(env, problem, number)
        assert (faults(problem, best.starts, best.pools), best.length, env.spent) == ([], env.signal(1), 150)
        ratios.append(best.length / optimum(problem))
    assert 1 <= min(ratios) <= np.mean(ratios) < 1.05


def test_the_start_is_the_critical_path_around_the_launch():
    env, _, now = shop("payload_problems(1, jobs = (1, 1), tasks = (9, 9), after_launch = 0.5, spacing = (40, 40))")
    env.reset(now)
    table = timetable(env, now.obs)
    begin = {task.name: start for task, start in zip(table.problem.tasks, table.starts, strict=True)}
    end = {task.name: begin[task.name] + task.duration for task in table.problem.tasks}
    for task in table.problem.tasks:
        if task.deadline:
            assert end[task.name] == min([40, *(begin[t.name] for t in table.problem.tasks if task.name in t.after)])
        else:
            assert begin[task.name] == max([40, *(end[other] for other in task.after)])
    assert min(begin.values()) < 40 < max(end.values())


def test_a_move_goes_to_the_nearest_fit_and_pushes_what_depends_on_it():
    rows = '("a", 2, {"r": 3}, []), ("b", 5, {"r": 2}, []), ("c", 4, {"r": 2}, ["a"]), ("d", 1, {}, ["c"])'
    env, task, now = shop(f'project([{rows}], resources = {{"r": [4]}})')
    env.reset(now)
    found, after = [], task.afterstate()
    for action in now.legal[: now.n].tolist():
        task.rules.after(now.obs, action, after)
        found.append(timetable(env, after.obs).starts)
    assert found == [[0, 2, 4, 8], [5, 0, 7, 11], [5, 0, 7, 11], [0, 2, 2, 6]]


def test_an_attempt_does_not_repeat_a_repair_and_a_sound_start_is_accepted():
    env, _, now = shop(UNDATED)
    env.reset(now)
    first, action, choices = now.obs.copy(), int(now.legal[0]), now.n
    env.step(action, now)
    env.after.obs[:], env.after.terminal = first, False
    env.show(now)
    assert (now.position(action), now.n) == (-1, choices - 1)
    env, _, now = shop('project([("a", 2, {"r": 1}, [])], resources = {"r": [1]})')
    env.reset(now)
    assert (now.n, env.step(int(now.legal[0]), now), now.terminal) == (1, -1, True)


def test_the_time_delay_net_has_the_published_size_and_descends_the_gradient():
    env, task, now = shop(SMALL)
    env.reset(now)
    net, rng = make("time_delay_net(rate = 1e-3)", task.without_actions()), np.random.default_rng(0)
    arrays = net.features.weights, net.net.weights[0]
    arrays[1][:] = rng.uniform(-0.5, 0.5, arrays[1].size)
    assert [array.size for array in arrays] == [75, 1123 - 75]
    pattern = np.exp(-(((net.centres - (net.value(now.obs, 0) + now.obs[RDF] + 0.1)) / 0.2) ** 2))

    def loss(array, i, shift):
        array[i] += shift
        net.value(now.obs, 0)
        array[i] -= shift
        y = net.net.outputs[1, :8]
        return -np.sum(pattern * np.log(y) + (1 - pattern) * np.log(1 - y))

    places = [(array, i) for array in arrays for i in rng.choice(array.size, 12)]
    wanted = [array[i] - 1e-3 * (loss(array, i, 1e-5) - loss(array, i, -1e-5)) / 2e-5 for array, i in places]
    net.move(now.obs, 0, 0.1)
    assert [array[i] for array, i in places] == pytest.approx(wanted, abs=1e-10)


@pytest.mark.parametrize(("replay_every", "sweeps"), [(0, 1), (1, 2)])
def test_the_learner_sweeps_backward_and_replays_its_best(replay_every, sweeps):
    (env, task, now), path = shop(UNDATED), []
    values = "afterstates(linear(schedule_features()))"
    learner = make(
        f"repair_td(0.7, alpha = 0.01, replay_every = {replay_every}, policy = uniform(), values = {values})", task
    )
    twin, before = make(values, task), task.situation()
    env.reset(now)
    action = learner.act(now)
    while not now.terminal:
        before.copy_from(now)
        path.append((now.obs.copy(), action))
        reward = env.step(action, now)
        action = learner.learn(Transition(before, now, action, reward, 1.0, 1.0, now.terminal))
        learner.grow()
    for _ in range(sweeps):
        target = following = reward
        for step in path[-2::-1]:
            target = -0.001 + 0.3 * following + 0.7 * target
            twin.move(*step, 0.01 * (target - twin.value(*step)))
            following = twin.value(*step)
    assert len(path) > 2
    assert learner.values.inner.weights == pytest.approx(twin.inner.weights)


JOBS = "# two jobs\n2 2\n0 3 1 2\n1 4 0 1\n"
PROJECT = """\
************
PRECEDENCE RELATIONS:
jobnr.    #modes  #successors   successors
   1        1          2           2   3
   2        1          1           4
   3        1          1           4
   4        1          0
************
REQUESTS/DURATIONS:
jobnr. mode duration  R 1  R 2
------------
  1      1     0       0    0
  2      1     8       4    0
  3      1     4       9    2
  4      1     0       0    0
************
RESOURCEAVAILABILITIES:
  R 1  R 2
   12    3
************
"""


@pytest.mark.parametrize(
    "save",
    [
        str,
        lambda t: t.replace("\n", "\r\n"),
        lambda t: "\ufeff" + t,
        lambda t: t.replace("\n", " \n\n").replace("   ", "\t"),
    ],
)
def test_files_are_read_however_they_were_saved(save):
    Path("a.txt").write_bytes(save(JOBS).encode())
    Path("a.sm").write_bytes(save(PROJECT).encode())
    (jobs,), (project,) = (evaluate(text).build().load() for text in ('or_library("a.txt")', 'psplib(["a.sm"])'))
    assert {(t.name, t.duration, *t.needs, t.after) for t in jobs.tasks} == {
        *(("1.1", 3, "machine 0", ()), ("1.2", 2, "machine 1", ("1.1",))),
        *(("2.1", 4, "machine 1", ()), ("2.2", 1, "machine 0", ("2.1",))),
    }
    assert [(t.duration, *t.needs.values(), t.after) for t in project.tasks] == [
        *((0, 0, 0, ()), (8, 4, 0, ("1",)), (4, 9, 2, ("1",)), (0, 0, 0, ("2", "3"))),
    ]
    assert (project.resources, optimum(project), optimum(jobs)) == ({"R1": [12], "R2": [3]}, 12, 6)


def test_a_file_may_hold_several_job_shops():
    write("a.txt", f"instance one\n+++\n{JOBS}+++\ninstance two, 2x2\n{JOBS}+++ EOF +++\n")
    assert len(evaluate('or_library("a.txt")').build().load()) == 2


@pytest.mark.parametrize(
    ("reader", "text", "message"),
    [
        ("or_library", JOBS[:-8], "ends before job 2 of 2"),
        ("or_library", JOBS + "1 1 0 1\n", "line 5 should have just the numbers"),
        ("or_library", JOBS.replace("1 4", "1 4.5"), "line 4 should have 2 pairs"),
        ("or_library", JOBS.replace("1 4", "7 4"), "the jobs use 3"),
        ("or_library", JOBS.replace("1 4", "1 -4"), "task `2.1` must be from 0"),
        ("or_library", "", "no line has"),
        ("psplib", JOBS, "not in PSPLIB's format"),
        ("psplib", PROJECT.replace("8       4", "8"), "line 13 should be the row of task 2, with 5 numbers"),
        ("psplib", PROJECT.replace("   12  ", "    8  "), "task `3` needs 9 of `R1`, whose largest pool has 8"),
        ("psplib", PROJECT.replace("1          0", "1  1  2"), "cycle: `2` before `4` before `2`"),
        ("psplib", PROJECT.replace("  R 1  R 2\n   12", "  R 1  N 1\n   12"), "renewable resources"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(reader, text, message):
    Path("file").write_text(text)
    assert message in errors(f'env = job_shop({reader}("file"))\nepisodes = 1\nagent a = play()')


@pytest.mark.parametrize(
    ("env", "message"),
    [
        ('project([("a", 1, {}, ["b"]), ("b", 1, {}, ["a"])], resources = {"r": [1]})', "`a` before `b` before `a`"),
        ('project([("a", 1, {"r": 5}, [])], resources = {"r": [3, 4]})', "no schedule exists: task `a` needs 5"),
        ('project([("dig", 1, {}, ["dug"])], resources = {"r": [1]})', "did you mean `dig`"),
        ("payload_problems(1, jobs = (40, 40))", "needs the room of"),
        ("payload_problems(1, amounts = (0, 9))", "a pool that holds the largest need"),
        ("payload_problems(1), repairs = 10", "episodes of one attempt"),
    ],
)
def test_an_impossible_problem_is_refused(env, message):
    assert message in errors(f"env = job_shop({env})\nepisodes = 1\nagent a = repair_td()")


def test_the_report_has_the_best_schedule_as_csv():
    rows = '("=a", 2, {"r": 3}, []), ("b", 5, {"r": 2}, []), ("c", 4, {"r": 2}, ["=a"]), ("d", 1, {}, ["c"])'
    env = f'job_shop(project([{rows}], resources = {{"r": [4]}}))'
    spec = write("s.rl", f"env = {env}\nepisodes = 4\nruns = 3\nagent a = play(policy = uniform())\nplot gantt(a)")
    assert cli("run", spec, "--out", "out", "--interpret", "--jobs", "1", "--executor", "threads").status == 0
    table = csv.DictReader(Path("out/figures/01-gantt.csv").read_text().splitlines())
    wanted = [("'=a", "0", "2", "1"), ("b", "2", "7", "1"), ("c", "2", "6", "1"), ("d", "6", "7", "")]
    assert [(row["task"], row["start"], row["end"], row["pool"]) for row in table] == wanted
    assert "01-gantt.csv" in Path("out/report.html").read_text()


def test_a_schedule_bears_its_files_name():
    write("mill.txt", JOBS)
    spec = write("s.rl", 'env = job_shop(or_library("mill.txt"))\nepisodes = 1\nagent a = play()\nplot gantt(a)')
    assert cli("run", spec, "--out", "out", "--interpret", "--jobs", "1", "--executor", "threads").status == 0
    assert Path("out/figures/01-gantt.csv").read_text().count('"mill.txt"') == 4
