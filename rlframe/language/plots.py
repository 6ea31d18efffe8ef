"""Turns `plot` into a figure's description, in which metrics and agents are references to particular points."""

from typing import Any

import attrs

from rlframe.api import Agents, Component, Curves, Figure, Scores, Solutions, Sweep, Task
from rlframe.language.components import Site, blaming
from rlframe.language.diagnostics import Mistake
from rlframe.language.parser import one_line
from rlframe.language.references import AGENT, References, Row
from rlframe.language.requests import Requests, Term
from rlframe.language.source import Span
from rlframe.language.syntax import Call, List, Name, Node, Statement
from rlframe.registry.descriptions import DataFile, Reference, data_files, encoded
from rlframe.registry.parameters import Parameter, options
from rlframe.results.manifest import Plot


class Plots:
    def __init__(self, references: References) -> None:
        self.references, self.evaluator = references, references.evaluator
        self.components = self.evaluator.components
        self.tasks: dict[str, Task] = {}
        self.files: list[DataFile] = []
        self.sweeps: list[Node] = []
        self.scored: list[Row[Term]] = []

    def plot(self, statement: Statement) -> Plot:
        assert statement.value is not None
        self.tasks, self.sweeps, self.scored = {}, [], []
        node = self.references.expanded(statement.value)
        cls = self.components.find(node.name) if isinstance(node, Call) else Component
        if not (isinstance(node, Call) and issubclass(cls, Figure)):
            raise Mistake(
                "`plot` needs a figure, as in `curve(return)`", node.span, self.components.alternatives(Figure)
            )
        figure = self.components.call(
            cls, node, lambda inner: self.evaluator.constant(inner, "a figure"), self.reference
        )
        for sweep in self.sweeps:
            if not any(self.references.sweep(sweep) in row.axes for row in self.scored):
                raise Mistake("the numbers do not depend on this sweep", sweep.span)
        with blaming(figure.data, self.components.sites[figure.data]):
            for task in self.tasks.values():
                if lacking := [capability.name for capability in cls.needs if not task.has(capability)]:
                    message = f"`{node.name.text}` needs {lacking[0]}, which the environment does not provide"
                    raise Mistake(message, node.span)
                figure.data.build().check(task)
        self.files += data_files(figure.data)
        return Plot(one_line(statement.value.span), encoded(figure.data))

    def reference(self, parameter: Parameter, node: Node) -> Reference | None:
        view = next(
            (view for view in (Curves, Solutions, Agents, Scores, Sweep) if view in options(parameter.type)), None
        )
        if view is None:
            return None
        if view is Sweep:
            self.sweeps.append(node)
            self.references.sweep(node)
            return Reference(Sweep, node.span.text)
        references, each = self.references, self.evaluator.diagnostics.each
        node = node if isinstance(node, Name) and node.text in references.outline.agents else references.expanded(node)
        listed = node.children if isinstance(node, List) and node.children else (node,)
        if view is Scores:
            return self.scores(listed, node)
        if view is Curves:
            found = [row.item for rows in each(listed, references.series) for row in rows]
            return Reference(Curves, [[one.placed.index, one.metric, one.cumulative] for one in found])
        agents = each(listed, references.learners if view is Agents else references.with_table)
        self.tasks |= {row.item.point.entry.task: row.item.point.task for rows in agents for row in rows}
        return Reference(view, [row.item.index for rows in agents for row in rows])

    def scores(self, listed: tuple[Node, ...], whole: Node) -> Reference:
        items, requests = [], Requests(self.references)
        for node, rows in zip(listed, requests.all_terms(listed, 0), strict=True):
            self.scored += rows
            for row in rows:
                sweeps = {axis: index for axis, index in row.axes.items() if isinstance(axis, Statement)}
                name = row.axes.get(AGENT, one_line(node.span) if listed[1:] else "")
                items.append([name, row.labels, self.numbers(sweeps), attrs.asdict(row.item.query)])
        return Reference(Scores, [one_line(whole.span) if len(listed) == 1 else "", items])

    def numbers(self, assignment: dict[Statement, Any]) -> dict[str, float]:
        found: dict[str, float] = {}
        for sweep in assignment:
            if all(other in assignment for other in self.evaluator.dependencies.swept[sweep]):
                values = self.evaluator.items(sweep, assignment)[assignment[sweep]].values
                found |= {name: float(value.data) for name, value in values.items() if value.is_number}
        return found

    def automatic(self, span: Span) -> list[Plot]:
        """A curve for each metric, smoothed over a hundredth of the run."""
        curve = self.evaluator.registry.by_name.get("curve", [])
        plots = []
        for metric in self.references.metrics if len(curve) == 1 else ():
            having = [row.item for row in self.references.everyone() if metric in row.item.point.entry.metrics]
            smooth = max(1, min(one.point.entry.metrics[metric].bins for one in having) // 100)
            curves = Reference(Curves, [[one.index, metric, False] for one in having])
            arguments: dict[str, Any] = {"metric": curves, "smooth": smooth}
            figure = self.components.finish(curve[0].cls, arguments, Site(span))
            plots.append(Plot(f"curve({metric}, smooth = {smooth})", encoded(figure), automatic=True))
        return plots
