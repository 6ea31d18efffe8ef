"""Results as CSV and LaTeX."""

import io
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.csv

from rlframe.errors import RlframeError, printable
from rlframe.results.results import Results
from rlframe.results.store import axis, writing
from rlframe.results.stored import Stored, binned
from rlframe.results.summary import as_text as summary_text
from rlframe.results.summary import caption, label_columns

COLUMNS = {
    "metrics": {"metric": pa.string(), "x": pa.int64(), "value": pa.float64(), "count": pa.int64()},
    "values": {"state": pa.string(), "action": pa.string(), "value": pa.float64()},
}
FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
LATEX = str.maketrans(
    {symbol: f"\\{symbol}" for symbol in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "[": "{[}", "*": "{*}", "±": r"$\pm$", "\n": " "}
)


def as_text(column: Any) -> Any:
    """A spreadsheet would run a cell that starts like a formula, so such a cell gets an apostrophe."""
    if not pa.types.is_string(column.type):
        return column
    return pa.array([f"'{text}" if text and FORMULA.match(text) else text for text in column.to_pylist()], pa.string())


def safe(table: Any) -> Any:
    return pa.table([as_text(column) for column in table.columns], table.column_names)


def csv_of(rows: list[dict[str, Any]]) -> bytes:
    pyarrow.csv.write_csv(safe(pa.Table.from_pylist(rows)), file := io.BytesIO())
    return file.getvalue()


def metric_rows(stored: Stored) -> Iterator[tuple[np.ndarray, list[Any]]]:
    for name, layout in stored.entry.metrics.items():
        values, counts = binned(stored, name)
        rows, bins = np.nonzero(counts)
        yield rows, [pa.repeat(name, rows.size), axis(layout)[bins], values[rows, bins], counts[rows, bins]]


def value_rows(stored: Stored) -> Iterator[tuple[np.ndarray, list[Any]]]:
    for table in stored.entry.tables if stored.runs.size else ():
        values = stored.state(table)
        rows, *codes = cells = np.nonzero(values != -np.inf)
        columns = [pa.nulls(rows.size, pa.string())] * 2
        for index, (name, taken) in enumerate(zip(("states", "actions"), codes, strict=False)):
            space = stored.store.read_task(stored.entry)[name]
            labels = [space.label(code) for code in range(space.n)]
            texts = pa.array(map(str, labels))
            columns[index] = (as_text(texts) if any(isinstance(label, str) for label in labels) else texts).take(taken)
        yield rows, [*columns, values[cells]]


def long_tables(results: Results, table: str) -> Iterator[Any]:
    own = {"run": pa.int64(), **COLUMNS[table], "diverged": pa.bool_()}
    labels = {name: as_text(column) for name, column in label_columns(results.entries, own).items()}
    schema = pa.schema({name: column.type for name, column in labels.items()} | own)
    for index, stored in enumerate(results.stored):
        for rows, columns in (metric_rows if table == "metrics" else value_rows)(stored):
            repeated = [pa.repeat(column[index], rows.size) for column in labels.values()]
            yield pa.Table.from_arrays([*repeated, stored.runs[rows], *columns, stored.diverged[rows]], schema=schema)


def refuse_other_file(path: Path, suffix: str) -> None:
    if path.exists() and not (path.is_file() and path.suffix.lower() == suffix):
        raise RlframeError(f"`{path}` exists and is not a {suffix} file, so it will not be overwritten")


def export_latex(results: Results, path: Path) -> None:
    """The summary, for the package booktabs."""
    refuse_other_file(path, ".tex")
    table = summary_text(results.summaries)

    def row(cells: Sequence[str]) -> str:
        return " & ".join(printable(cell).translate(LATEX) for cell in cells) + r" \\"

    columns = "l" * table.labels + "r" * (len(table.header) - table.labels)
    lines = [f"% {caption(results.summaries)}", rf"\begin{{tabular}}{{{columns}}}", r"\toprule"]
    lines += [*map(row, table.header_rows()), r"\midrule", *map(row, table.rows), r"\bottomrule", r"\end{tabular}", ""]
    with writing(path) as draft:
        draft.write_text("\n".join(lines), "utf-8")


def export(results: Results, path: Path, table: str | None = None) -> None:
    """`table` is "metrics", "summary" or "values". By default it is the metrics, if there are any."""
    refuse_other_file(path, ".csv")
    table = table or ("metrics" if any(entry.metrics for entry in results.manifest.entries) else "values")
    pieces = iter([safe(results.table())]) if table == "summary" else long_tables(results, table)
    if (first := next(pieces, None)) is None:
        raise RlframeError(f"the results in `{results.folder}` hold no {table}")
    with writing(path) as draft, pyarrow.csv.CSVWriter(draft, first.schema) as writer:
        writer.write(first)
        for piece in pieces:
            writer.write(piece)
