"""Small experiments in which a component takes part."""

from pathlib import Path

from rlframe.api import Component
from rlframe.api.component import spec_name
from rlframe.errors import RlframeError
from rlframe.language.checker import check
from rlframe.language.experiment import Point
from rlframe.registry.discovery import Registry

# The first has states with different legal actions.
TASKS = (
    "gambler(goal = 8)",
    "recycling_robot()",
    "mountain_car()",
    "binary_bandit()",
    'tic_tac_toe("self")',
    "random_walk()",
    "blackjack()",
)
ROLES = {
    "algorithm": ("agent a = @",),
    "approximator": ("agent a = q_learning(0.01, values = @)",),
    "features": (
        "agent a = q_learning(0.01, values = afterstates(linear(@)))",
        "agent a = q_learning(0.01, values = linear(@))",
    ),
    "policy": (
        "agent a = q_learning(policy = @)",
        "agent a = q_learning(policy = @, values = afterstates(zeros()))",
        "agent a = q_learning(0.01, policy = @, values = mlp(2))",
    ),
    "schedule": ("agent a = q_learning(@)", "agent a = q_learning(policy = softmax(@))"),
    "metric": ("agent a = q_learning()\nmeasure m = @", "agent a = td()\nmeasure m = @"),
}
BUDGET = "steps = 10_000\nmax_steps = 40\npoints = 10"


def hosts(cls: type[Component], text: str, env: str, registry: Registry) -> list[Point]:
    """A point for each of the usual tasks that the component fits. Raises `RlframeError` if there is none."""
    if cls.kind == "environment":
        candidates = [[f"env = {text}\nagent a = play(policy = uniform())"]]
    else:
        tasks = [env] if env else TASKS
        candidates = [[f"env = {task}\n{role.replace('@', text)}" for role in ROLES[cls.kind]] for task in tasks]
    points, refusals = [], []
    for specs in candidates:
        for spec in specs:
            try:
                (point,) = check(Path("example.rl"), registry, text=f"{spec}\n{BUDGET}").points
            except RlframeError as error:
                refusals.append(error.render())
                continue
            if cls in point.classes:
                points.append(point)
                break
    if not points:
        help = "give the class an `example`, and an `example_env` that it fits"
        raise RlframeError("\n".join([f"`{spec_name(cls)}` runs on none of the usual tasks", *refusals[:1]]), help)
    return points
