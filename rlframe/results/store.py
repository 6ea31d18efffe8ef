"""The files of a results folder. Each appears whole or not at all."""

import contextlib
import filecmp
import hashlib
import json
import math
import re
import shutil
import uuid
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import attrs
import filelock
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from rlframe.api import Discrete, Floats, Ints, Model, Task
from rlframe.errors import RlframeError, listing
from rlframe.registry.descriptions import DataFile, Description, encoded
from rlframe.results.manifest import Damaged, Entry, Layout, Manifest

MANIFEST, REPORT, POINTS = "manifest.json", "report.html", "points.parquet"
FIGURES, TABLES = "figures", "tables"
OWN_NAMES = (MANIFEST, REPORT, POINTS, FIGURES, TABLES, "metrics", "state", "tasks", "data", "checkpoints", "earlier")
CHECKSUM = "metrics_crc32"
REPORT_MARK = b'<meta name="generator" content="rlframe">'
COLUMNS = {
    "run": pa.int32(),
    "metric": pa.dictionary(pa.int8(), pa.string()),
    "x": pa.int64(),
    "value": pa.float64(),
    "count": pa.int64(),
}
SCHEMA = pa.schema([pa.field(name, kind, nullable=False) for name, kind in COLUMNS.items()])
ROWS_AT_ONCE = 2**18
# Looking whole numbers up in a dictionary would take longer than a tabular run takes to make them.
ENCODING = {
    "use_dictionary": ["metric"],
    "column_encoding": dict.fromkeys(("run", "x", "count"), "DELTA_BINARY_PACKED"),
    "write_statistics": ["metric"],
    "write_batch_size": 2**16,
    "write_page_checksum": True,
}


@attrs.frozen
class Records:
    """What consecutive runs leave. Every array has a row for each run."""

    runs: range
    sums: dict[str, Floats]
    counts: dict[str, Ints]
    state: dict[str, np.ndarray]


def axis(layout: Layout) -> Ints:
    """Where each bin ends, in the budget's unit."""
    return layout.every * np.minimum(layout.width * np.arange(1, layout.bins + 1), layout.ticks)


def long_table(metric: str, layout: Layout, runs: range, sums: Floats, counts: Ints) -> Any:
    """A row for each bin that has samples."""
    sampled = slice(None) if counts.all() else np.flatnonzero(counts)
    grids = np.array(runs, np.int32).repeat(layout.bins), np.tile(axis(layout), len(runs)), sums, counts
    run, x, total, count = (grid.ravel()[sampled] for grid in grids)
    name = pa.DictionaryArray.from_arrays(np.zeros(count.size, np.int8), [metric], safe=False)
    return pa.Table.from_arrays([run, name, x, total / count, count], schema=SCHEMA)


@contextlib.contextmanager
def writing(path: Path) -> Iterator[Path]:
    """Yields a draft, which takes the file's place once it is whole."""
    draft = path.with_name(f".draft-{uuid.uuid4().hex}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        yield draft
        draft.replace(path)
    except OSError as error:
        raise RlframeError(f"cannot write `{path}`: {error.strerror or error}") from None
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()


@contextlib.contextmanager
def reading(path: Path) -> Iterator[Path]:
    try:
        yield path
    except Exception as error:
        raise RlframeError(f"`{path}` is missing or damaged: {error}", "`rlframe run` computes it anew") from None


def labels_of(space: object) -> list[Any] | int | None:
    return (list(space.labels) or space.n) if isinstance(space, Discrete) else None


def space_of(labels: list[Any] | int | None) -> Discrete | None:
    if isinstance(labels, list):
        return Discrete(len(labels), as_tuples(labels))
    return None if labels is None else Discrete(labels)


def special_states(model: Model | None) -> dict[str, Any]:
    if model is None:
        return {"start": [], "terminal": [], "unreachable": []}
    masks = {"start": model.start > 0, "terminal": ~model.playable(), "unreachable": ~model.reachable()}
    return {name: np.flatnonzero(mask).tolist() for name, mask in masks.items()}


def read_run(path: Path, row: int) -> dict[str, np.ndarray]:
    """Everything that one run left. An array whose shape differs between runs is stored for each, as `NAME@ROW`."""
    with reading(path), np.load(path, allow_pickle=False) as arrays:
        shared = {name: np.asarray(arrays[name][row]) for name in arrays if "@" not in name and name != CHECKSUM}
        return shared | {name.partition("@")[0]: arrays[name] for name in arrays if name.endswith(f"@{row}")}


def as_tuples(label: Any) -> Any:
    return tuple(map(as_tuples, label)) if isinstance(label, list) else label


@attrs.frozen
class Store:
    folder: Path

    @classmethod
    def open(cls, path: Path) -> tuple["Store", Manifest]:
        """`path` is a results folder, or one of the manifests in its `earlier` folder."""
        is_earlier = path.parent.name == "earlier" and path.is_file()
        store = cls(path.parent.parent if is_earlier else path)
        file = path if is_earlier else path / MANIFEST
        if not file.is_file():
            raise RlframeError(
                f"there are no results in `{path}`", "`rlframe run SPEC` writes to `results/<spec name>`"
            )
        return store, Manifest.from_json(file.read_bytes(), str(file))

    def existing_manifest(self) -> Manifest | None:
        """Refuses a folder in which a file that rlframe would write is somebody else's."""
        if self.folder.exists() and not self.folder.is_dir():
            raise RlframeError(f"`{self.folder}` is a file, not a folder", "choose another `--out`")
        manifest = self.folder / MANIFEST
        # The manifest of a folder that has runs is rlframe's, whatever has become of it.
        if manifest.is_file() or self.has_runs():
            self.refuse_foreign_report()
            try:
                return Manifest.from_json(manifest.read_bytes() if manifest.is_file() else b"", str(manifest))
            except Damaged:
                if self.has_runs():
                    return None
                raise
        if foreign := [name for name in OWN_NAMES if (self.folder / name).exists()]:
            message = f"`{self.folder}` is not a results folder, and its {listing(foreign)} would be overwritten"
            raise RlframeError(message, "choose another `--out`")
        return None

    def has_runs(self) -> bool:
        return any(self.folder.glob("metrics/point=*/runs-*.parquet"))

    def refuse_foreign_report(self) -> None:
        report = self.folder / REPORT
        if report.exists() and not (report.is_file() and REPORT_MARK in report.read_bytes()):
            raise RlframeError(f"rlframe did not write `{report}`, and will not overwrite it", "move it away")

    @contextlib.contextmanager
    def locked(self) -> Iterator[None]:
        lock = filelock.FileLock(self.folder / ".rlframe.lock", blocking=False)
        try:
            self.existing_manifest()
            self.folder.mkdir(parents=True, exist_ok=True)
            lock.acquire()
        except filelock.Timeout:
            raise RlframeError(f"another `rlframe run` is working in `{self.folder}`") from None
        except OSError as error:
            raise RlframeError(f"cannot write in `{self.folder}`: {error.strerror}") from None
        try:
            yield
        finally:
            lock.release()

    def write_manifest(self, manifest: Manifest) -> None:
        """Results that the new manifest no longer names stay readable through a copy of the old one."""
        old, runs = self.existing_manifest(), {entry.key: entry.runs for entry in manifest.entries}
        if old and any(runs.get(entry.key, 0) < entry.runs and self.batches(entry) for entry in old.entries):
            text = (self.folder / MANIFEST).read_bytes()
            with writing(self.folder / "earlier" / f"{hashlib.sha256(text).hexdigest()[:12]}.json") as draft:
                draft.write_bytes(text)
        with writing(self.folder / MANIFEST) as draft:
            draft.write_text(manifest.to_json(), encoding="ascii")

    @property
    def data(self) -> Path:
        return self.folder / "data"

    def keep(self, file: DataFile) -> None:
        copy = self.data / file.copy_name
        if not (copy.is_file() and filecmp.cmp(file.path, copy, shallow=False)):
            with writing(copy) as draft:
                shutil.copyfile(file.path, draft)

    def write_task(self, entry: Entry, task: Task, env: Description) -> None:
        facts = {"states": labels_of(task.observations), "actions": labels_of(task.actions), "recipe": encoded(env)}
        facts |= special_states(task.model)
        with writing(self.folder / "tasks" / f"{entry.task}.json") as draft:
            draft.write_text(json.dumps(facts, default=lambda label: getattr(label, "item", label.__str__)()), "ascii")

    def read_task(self, entry: Entry) -> dict[str, Any]:
        """The "states" and "actions" are each a `Discrete`, or None if they are not finite."""
        with reading(self.folder / "tasks" / f"{entry.task}.json") as path:
            facts: dict[str, Any] = json.loads(path.read_bytes())
            return facts | {name: space_of(facts[name]) for name in ("states", "actions")}

    def path(self, kind: str, entry: Entry, runs: range) -> Path:
        suffix = "parquet" if kind == "metrics" else "npz"
        return self.folder / kind / f"point={entry.key}" / f"runs-{runs.start}-{runs.stop - 1}.{suffix}"

    def batches(self, entry: Entry) -> list[range]:
        """The stored batches that hold some of the entry's runs."""
        names = (path.name for path in (self.folder / "metrics" / f"point={entry.key}").glob("runs-*"))
        found = (
            range(int(m[1]), int(m[2]) + 1) for name in names if (m := re.fullmatch(r"runs-(\d+)-(\d+)\.parquet", name))
        )
        return sorted((runs for runs in found if runs.start < entry.stored_runs), key=lambda runs: runs.start)

    def missing(self, entry: Entry) -> list[range]:
        gaps, reached = [], 0
        for runs in [*self.batches(entry), range(entry.stored_runs, entry.stored_runs)]:
            gaps.append(range(reached, runs.start))
            reached = max(reached, runs.stop)
        return [gap for gap in gaps if gap]

    def made_by_other_code(self, entries: list[Entry]) -> list[Entry]:
        """The entries that have no runs yet, though the same configuration has."""
        keys = {path.name.removeprefix("point=") for path in (self.folder / "metrics").glob("point=*")}
        configurations = {key.rpartition("-")[0] for key in keys}
        return [entry for entry in entries if entry.key not in keys and entry.configuration in configurations]

    def discard(self, entry: Entry) -> None:
        for runs in self.batches(entry):
            for kind in ("metrics", "state"):
                self.path(kind, entry, runs).unlink(missing_ok=True)

    def write_records(self, entry: Entry, records: Records) -> None:
        """The metrics go last, as their file is what says that a batch exists."""
        metrics = self.as_parquet(entry, records)
        checksum = np.full(len(records.runs), zlib.crc32(metrics))
        with writing(self.path("state", entry, records.runs)) as draft, draft.open("wb") as file:
            np.savez(file, allow_pickle=False, **records.state, **{CHECKSUM: checksum})
        with writing(self.path("metrics", entry, records.runs)) as draft:
            draft.write_bytes(metrics)

    def as_parquet(self, entry: Entry, records: Records) -> memoryview:
        with pq.ParquetWriter(sink := pa.BufferOutputStream(), SCHEMA, **ENCODING) as file:
            for name, layout in entry.metrics.items():
                rows = max(1, ROWS_AT_ONCE // layout.bins)
                for first in range(0, len(records.runs), rows):
                    some = slice(first, first + rows)
                    table = long_table(
                        name, layout, records.runs[some], records.sums[name][some], records.counts[name][some]
                    )
                    if table.num_rows:
                        file.write_table(table)
        return memoryview(sink.getvalue())

    def read_metric(self, entry: Entry, runs: range, name: str) -> tuple[Floats, Ints]:
        """[runs, bins]: the mean in each bin (NaN if it is empty), and how many samples that is of."""
        layout = entry.metrics[name]
        shape = len(runs), layout.bins
        with (
            reading(self.path("metrics", entry, runs)) as path,
            pq.ParquetFile(path, page_checksum_verification=True) as file,
        ):
            # A row group holds only one metric.
            groups = [
                i for i in range(file.num_row_groups) if file.metadata.row_group(i).column(1).statistics.min == name
            ]

            def read(*columns: str) -> list[np.ndarray]:
                return [column.to_numpy() for column in file.read_row_groups(groups, columns).columns]

            value, count = read("value", "count")
            if value.size == math.prod(shape):
                return value.reshape(shape), count.reshape(shape)
            run, x = read("run", "x")
            cells = (run.astype(np.int64) - runs.start) * layout.bins + (x - 1) // (layout.every * layout.width)
            values, counts = np.full(shape, np.nan), np.zeros(shape, np.int64)
            values.ravel()[cells], counts.ravel()[cells] = value, count
            return values, counts

    def read_state(self, entry: Entry, runs: range, name: str) -> np.ndarray:
        with reading(self.path("state", entry, runs)) as path, np.load(path, allow_pickle=False) as arrays:
            return np.asarray(arrays[name])
