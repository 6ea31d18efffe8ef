"""Where the cars go."""

from typing import TYPE_CHECKING

import attrs
import numpy as np

from rlframe.api import Player, Trained, parameter
from rlframe_elevator.building import Building
from rlframe_elevator.environment import Elevator
from rlframe_elevator.layout import ELEVATORS
from rlframe_reports import AgentFigure

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure as Canvas


def simulate(one: Trained, until: float) -> Building:
    env, situation, players = one.env, one.task.situation(), [Player.of(learner, one.task) for learner in one.learners]
    assert isinstance(env, Elevator)
    env.building.track = []
    env.reset(situation)
    while not (situation.terminal or env.cut_off() or env.building.now > until):
        env.step(players[situation.seat].choose(situation), situation)
    return env.building


@attrs.define
class SpaceTime(AgentFigure):
    """Each car's floor over time, with a grey bar for each wait. All the agents meet the same passengers."""

    example = "space_time(a, start = 1200, seconds = 300)"
    needs = (ELEVATORS,)

    start: float = parameter(1200.0, at_least=0, help="The first second that is shown.")
    seconds: float = parameter(300.0, above=0, at_most=86_400, help="How many are shown.")

    def draw_building(self, axes: "Axes", building: Building) -> None:
        traffic, seen, track = building.traffic, slice(building.arrived), np.array(building.track)
        ends = np.minimum(building.boarded[seen], building.now)
        axes.hlines(traffic.origin[seen] + 1, traffic.arrival[seen], ends, color="black", alpha=0.2, linewidth=5)
        for car in range(building.floor.size):
            _, times, heights = track[track[:, 0] == car].T
            axes.plot(
                np.append(times, max(times[-1], building.now)), np.append(heights, heights[-1]) + 1, linewidth=1.2
            )
        axes.set(xlim=(self.start, self.start + self.seconds), ylim=(0.5, traffic.floors + 0.5), ylabel="floor")
        axes.locator_params("y", integer=True)

    def draw(self, canvas: "Canvas") -> None:
        agents = self.trained()
        canvas.set_size_inches(8, 0.8 + 2.2 * len(agents))
        canvas.suptitle(self.heading())
        for axes, (caption, one) in zip(canvas.subplots(len(agents), squeeze=False)[:, 0], agents, strict=True):
            axes.set_title(caption, fontsize="small")
            if one:
                self.draw_building(axes, simulate(one, self.start + self.seconds))
        canvas.supxlabel("seconds", fontsize="medium")
