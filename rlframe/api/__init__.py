"""Everything that a plugin imports."""

from rlframe.api.algorithm import Algorithm, Learner, Planner, Player
from rlframe.api.arrays import Bools, Floats, Ints, Observation
from rlframe.api.component import Component, ParameterError, code_of, descendants, parameter, parts, set_up, state
from rlframe.api.drawing import Shape
from rlframe.api.environment import Environment, Game
from rlframe.api.executor import Executor, Link
from rlframe.api.experience import NO_ACTION, Clock, Diverged, Situation, Transition
from rlframe.api.features import Features, Sparse
from rlframe.api.hooks import API_VERSION, hookimpl
from rlframe.api.labels import label_text, labelled
from rlframe.api.learners import ActionValueLearner, StateValueLearner, ValueLearner
from rlframe.api.model import Model, ModelError
from rlframe.api.model_environment import ModelEnvironment
from rlframe.api.policy import ImportanceRatio, Policy, Rate
from rlframe.api.reporting import (
    CONFIDENCE,
    Agent,
    Agents,
    Curve,
    Curves,
    Figure,
    Metric,
    Score,
    Scores,
    Solution,
    Solutions,
    Sweep,
    Trained,
    Watched,
    by_rows,
    half_width,
)
from rlframe.api.rules import Afterstate, Rules
from rlframe.api.sampling import pick, sample
from rlframe.api.spaces import Box, Discrete, Space
from rlframe.api.task import (
    ACTION_VALUES,
    BINARY,
    CHOSEN_STARTS,
    DRAWING,
    FINITE_STATES,
    LINEAR,
    MODEL,
    PLAYABLE,
    PROBABILITIES,
    RULES,
    TRACES,
    VISITS,
    WEIGHTS,
    Capability,
    Signal,
    Task,
)
from rlframe.api.values import Approximator, SparseTrace, Trace
from rlframe.api.vectors import add_rows, add_scaled, copy_into, dot
from rlframe.api.wrapper import Wrapper
from rlframe.errors import RlframeError, printable, suggest

__all__ = [
    "ACTION_VALUES",
    "API_VERSION",
    "BINARY",
    "CHOSEN_STARTS",
    "CONFIDENCE",
    "DRAWING",
    "FINITE_STATES",
    "LINEAR",
    "MODEL",
    "NO_ACTION",
    "PLAYABLE",
    "PROBABILITIES",
    "RULES",
    "TRACES",
    "VISITS",
    "WEIGHTS",
    "ActionValueLearner",
    "Afterstate",
    "Agent",
    "Agents",
    "Algorithm",
    "Approximator",
    "Bools",
    "Box",
    "Capability",
    "Clock",
    "Component",
    "Curve",
    "Curves",
    "Discrete",
    "Diverged",
    "Environment",
    "Executor",
    "Features",
    "Figure",
    "Floats",
    "Game",
    "ImportanceRatio",
    "Ints",
    "Learner",
    "Link",
    "Metric",
    "Model",
    "ModelEnvironment",
    "ModelError",
    "Observation",
    "ParameterError",
    "Planner",
    "Player",
    "Policy",
    "Rate",
    "RlframeError",
    "Rules",
    "Score",
    "Scores",
    "Shape",
    "Signal",
    "Situation",
    "Solution",
    "Solutions",
    "Space",
    "Sparse",
    "SparseTrace",
    "StateValueLearner",
    "Sweep",
    "Task",
    "Trace",
    "Trained",
    "Transition",
    "ValueLearner",
    "Watched",
    "Wrapper",
    "add_rows",
    "add_scaled",
    "by_rows",
    "code_of",
    "copy_into",
    "descendants",
    "dot",
    "half_width",
    "hookimpl",
    "label_text",
    "labelled",
    "parameter",
    "parts",
    "pick",
    "printable",
    "sample",
    "set_up",
    "state",
    "suggest",
]
