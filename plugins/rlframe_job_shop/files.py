"""Problems from the usual benchmark files."""

import re
from collections.abc import Iterator
from pathlib import Path

import attrs

from rlframe.api import ParameterError, parameter
from rlframe_job_shop.problem import Problem, ProblemError, Problems, Work

MAX_BYTES = 5_000_000


@attrs.define
class ProblemFiles(Problems):
    files: Path | list[Path] = parameter(help="A file, or a list of them.")

    def read(self, path: Path, lines: list[str]) -> Iterator[Problem]:
        raise NotImplementedError

    def load(self) -> list[Problem]:
        problems: list[Problem] = []
        if not self.files:
            raise ParameterError("files", "`files` lists no file")
        for index, path in enumerate(self.files if isinstance(self.files, list) else [self.files]):
            try:
                if path.stat().st_size > MAX_BYTES:
                    raise ProblemError(f"it is larger than the limit of {MAX_BYTES // 10**6} MB")
                problems += self.read(path, path.read_text("utf-8-sig").splitlines())
            except (ProblemError, UnicodeDecodeError) as error:
                reason, help = (error, error.help) if isinstance(error, ProblemError) else ("it is not UTF-8 text", "")
                where = [index] * isinstance(self.files, list)
                raise ParameterError("files", f"`{path.name}`: {reason}", *where, help=help) from None
        return problems


def numbers_in(line: str) -> list[int] | None:
    """None for a line that has anything else."""
    words = line.partition("#")[0].replace(",", " ").replace(";", " ").split()
    return list(map(int, words)) if all(re.fullmatch(r"-?[0-9]{1,18}", word) for word in words) else None


@attrs.define
class OrLibrary(ProblemFiles):
    """Classic job shops in OR-Library's format. A file may hold several, with any text between them.

    A line has the numbers of jobs and of machines. Then each job has a line of pairs: a machine and a duration.
    """

    example = 'or_library("ft06.txt")'

    def read(self, path: Path, lines: list[str]) -> Iterator[Problem]:
        rows = iter([(number, row) for number, row in enumerate(map(numbers_in, lines), 1) if row != []])
        found = 0
        for number, header in rows:
            if header is None:
                continue
            if len(header) != 2 or min(header) < 1:
                raise ProblemError(f"line {number} should have just the numbers of jobs and of machines")
            tasks = [task for job in range(1, header[0] + 1) for task in self.job(job, header, *next(rows, (0, None)))]
            machines = sorted({machine for task in tasks for machine in task.needs}, key=lambda name: (len(name), name))
            if len(machines) > header[1]:
                raise ProblemError(f"line {number} says {header[1]:,} machines, and the jobs use {len(machines):,}")
            found += 1
            yield Problem.checked(path.name + f", line {number}" * (found > 1), {name: [1] for name in machines}, tasks)
        if not found:
            raise ProblemError("no line has just the numbers of jobs and of machines")

    def job(self, job: int, header: list[int], number: int, row: list[int] | None) -> Iterator[Work]:
        if not number:
            raise ProblemError(f"it ends before job {job:,} of {header[0]:,}")
        if row is None or len(row) != 2 * header[1]:
            raise ProblemError(
                f"line {number} should have {header[1]:,} pairs of whole numbers: a machine and a duration"
            )
        for step, (machine, duration) in enumerate(zip(row[::2], row[1::2], strict=True), 1):
            yield Work(f"{job}.{step}", duration, {f"machine {machine}": 1}, (f"{job}.{step - 1}",) * (step > 1))


@attrs.define
class Psplib(ProblemFiles):
    """Single-mode projects in PSPLIB's format, with renewable resources."""

    example = 'psplib("j301_1.sm")'

    def read(self, path: Path, lines: list[str]) -> Iterator[Problem]:
        import psplib

        try:
            instance = psplib.parse_psplib(path)
        except (ValueError, IndexError) as error:
            raise ProblemError(f"it is not in PSPLIB's format, or is cut short: {error}") from None
        activities, names = instance.activities, [f"R{index}" for index in range(1, instance.num_resources + 1)]
        if any(one.num_modes != 1 for one in activities) or not all(one.renewable for one in instance.resources):
            raise ProblemError("only single-mode projects with renewable resources can be scheduled")
        self.check_rows(lines, len(activities), len(names))
        before: list[list[str]] = [[] for _ in activities]
        for number, activity in enumerate(activities, 1):
            for successor in activity.successors:
                if not 0 <= successor < len(activities):
                    raise ProblemError(f"task `{number}` comes before `{successor + 1}`, which is not a task")
                before[successor].append(str(number))
        tasks = [
            Work(
                str(index + 1), one.modes[0].duration, dict(zip(names, one.modes[0].demands, strict=True)), tuple(after)
            )
            for index, (one, after) in enumerate(zip(activities, before, strict=True))
        ]
        resources = {name: [one.capacity] for name, one in zip(names, instance.resources, strict=True)}
        yield Problem.checked(path.name, resources, tasks)

    def check_rows(self, lines: list[str], tasks: int, resources: int) -> None:
        """The parser goes by position alone, so it would misread a row that is missing, short or out of order."""
        first = next(number for number, line in enumerate(lines) if "PRECEDENCE RELATIONS" in line)
        rows = [(number, row) for number, row in enumerate(map(numbers_in, lines), 1) if row and number > first]
        for index, (number, row) in enumerate(rows[: 2 * tasks]):
            length = 3 + (sum(row[2:3]) if index < tasks else resources)
            if row[0] != index % tasks + 1 or len(row) != length:
                raise ProblemError(
                    f"line {number} should be the row of task {index % tasks + 1}, with {length} numbers"
                )
