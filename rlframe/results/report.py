"""One HTML page that needs no other file, and beside it each figure and table for a paper."""

import re
from typing import Any

import jinja2

from rlframe.errors import printable
from rlframe.results.export import export, export_latex
from rlframe.results.pictures import Painter, address
from rlframe.results.results import Results
from rlframe.results.store import FIGURES, REPORT, TABLES, writing
from rlframe.results.summary import as_text, caption

FIGURE_FILE = re.compile(r"\d\d+-\w+\.(csv|pdf|png|svg)")


def filled(template: str, results: Results, **more: Any) -> str:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, "."),
        autoescape=True,
        finalize=lambda value: printable(str(value)),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    table = as_text(results.summaries)
    return templates.get_template(template).render(
        results=results, table=table, caption=caption(results.summaries), address=address, **more
    )


def write_report(painter: Painter) -> list[str]:
    """Returns a line for each figure that could not be drawn."""
    results, folder = painter.results, painter.results.folder
    results.store.refuse_foreign_report()
    pictures = [picture for plot in results.manifest.plots if (picture := painter.draw(plot))]
    stems = [f"{number:02}-{picture.name}" for number, picture in enumerate(pictures, 1)]
    files = {
        folder / FIGURES / f"{stem}.{kind}": content
        for stem, picture in zip(stems, pictures, strict=True)
        for kind, content in picture.files.items()
        if kind != "runs"
    }
    for path, content in files.items():
        with writing(path) as draft:
            draft.write_bytes(content)
    for path in (folder / FIGURES).glob("*"):
        if FIGURE_FILE.fullmatch(path.name) and path not in files:
            path.unlink()
    export(results, folder / TABLES / "summary.csv", "summary")
    export_latex(results, folder / TABLES / "summary.tex")
    with writing(folder / REPORT) as draft:
        draft.write_text(filled("report.html.j2", results, figures=list(zip(stems, pictures, strict=True))), "utf-8")
    return [f"`plot {one.text}` could not be drawn: {one.problem}" for one in pictures if one.problem]


def notebook_view(results: Results) -> str:
    files = (path for path in sorted((results.folder / FIGURES).glob("*.svg")) if FIGURE_FILE.fullmatch(path.name))
    return filled("notebook.html.j2", results, images=[path.read_bytes() for path in files])
