"""Gathers what consecutive runs leave into arrays with a row for each run."""

import attrs
import numpy as np

from rlframe.results.store import Records
from rlframe.scheduler.runs import Record


@attrs.define
class Batch:
    """A run's metrics are copied in at once, so that the next run reuses its memory. Fresh memory is slow."""

    runs: range
    sums: dict[str, np.ndarray] = attrs.Factory(dict)
    counts: dict[str, np.ndarray] = attrs.Factory(dict)
    records: list[Record] = attrs.Factory(list)

    def add(self, record: Record) -> None:
        for tables, rows in ((self.sums, record.sums), (self.counts, record.counts)):
            for name, row in rows.items():
                if name not in tables:
                    tables[name] = np.empty((len(self.runs), row.size), row.dtype)
                tables[name][len(self.records)] = row
        self.records.append(Record({}, {}, record.state, record.learned))

    def stacked(self) -> Records:
        records, n = self.records, len(self.records)
        sums, counts = ({name: table[:n] for name, table in tables.items()} for tables in (self.sums, self.counts))
        state = {name: padded([record.state[name] for record in records]) for name in records[0].state}
        return Records(self.runs[:n], sums, counts, state | learned_rows(records))


def learned_rows(records: list[Record]) -> dict[str, np.ndarray]:
    arrays = {}
    for name in dict.fromkeys(name for record in records for name in record.learned):
        rows = {row: record.learned[name] for row, record in enumerate(records) if name in record.learned}
        if len(rows) == len(records) and len({(one.shape, one.dtype.kind) for one in rows.values()}) == 1:
            arrays[name] = np.array(list(rows.values()))
        else:
            arrays |= {f"{name}@{row}": one for row, one in rows.items()}
    return arrays


def padded(rows: list[np.ndarray | float]) -> np.ndarray:
    """Lists of single episodes differ in length, and end in NaN."""
    if np.ndim(rows[0]) != 1:
        return np.array(rows)
    table = np.full((len(rows), max(map(np.size, rows))), np.nan)
    for target, row in zip(table, rows, strict=True):
        target[: np.size(row)] = row
    return table
