"""Job-shop scheduling by repairs."""

from rlframe.api import Component, hookimpl
from rlframe_job_shop.environment import JobShop
from rlframe_job_shop.features import ScheduleFeatures
from rlframe_job_shop.files import OrLibrary, Psplib
from rlframe_job_shop.gantt import Gantt
from rlframe_job_shop.generated import PayloadProblems, Project
from rlframe_job_shop.iterative_repair import IterativeRepair
from rlframe_job_shop.learner import RepairTd
from rlframe_job_shop.nets import FeatureNet, TimeDelayNet

__all__ = [
    "FeatureNet",
    "Gantt",
    "IterativeRepair",
    "JobShop",
    "OrLibrary",
    "PayloadProblems",
    "Project",
    "Psplib",
    "RepairTd",
    "ScheduleFeatures",
    "TimeDelayNet",
]


@hookimpl
def rlframe_components() -> list[type[Component]]:
    return [globals()[name] for name in __all__]
