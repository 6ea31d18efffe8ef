"""The examples in the README and the docs work, and the generated pages are current."""

import itertools
import re
import shlex
import shutil
import sys
import tomllib
from unittest import mock

import pytest

from helpers import ROOT, cli, registry, run_native, write
from rlframe.cli.examples import shipped, title_of
from rlframe.registry.manual import reference

DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", *sorted(DOCS.glob("*.md"))]
# These are run as a reader would, with their commands.
LESSONS = {"first-experiment": "first", "tutorial": "mine"}


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.S | re.M)


def commands(page):
    lines = (line for block in blocks(page, "sh") for line in block.splitlines())
    return [shlex.split(line)[1:] for line in lines if line.startswith("rlframe ")]


def test_the_readme_shows_the_example():
    assert blocks(PAGES[0], "rl")[0] in (ROOT / "specs" / "cliff.rl").read_text()


@pytest.mark.parametrize(
    "text",
    [
        pytest.param(text, id=f"{page.stem}-{n}")
        for page in PAGES[1:]
        for n, text in enumerate(blocks(page, "rl"))
        if page.stem not in LESSONS
    ],
)
def test_a_spec(text):
    results = run_native(text)
    assert results.passed
    assert all(answer.holds for answer in results.answers)


@pytest.mark.parametrize("name", [*LESSONS, "command-line"])
def test_a_page_of_commands(name):
    page = DOCS / f"{name}.md"
    shutil.copytree(ROOT / "specs", "specs")
    if name in LESSONS:
        write(f"{LESSONS[name]}.rl", *blocks(page, "rl"))
        write(f"{LESSONS[name]}.py", "\n\n".join(blocks(page, "python")))
    for arguments in commands(page):
        done = cli(*arguments)
        assert (done.status == 0 or "FAILS" in done.out, done.err) == (True, ""), arguments
        assert done.status == 0 or name not in LESSONS
    assert all(len(block.splitlines()) <= 40 for block in blocks(page, "python"))


def test_the_python_example(capsys):
    shutil.copytree(ROOT / "specs", "specs")
    exec(*blocks(DOCS / "results.md", "python"), {})
    assert capsys.readouterr().out == "(20, 500) True\n"


def test_the_slurm_script_calls_run_as_it_can_be_called():
    with (
        mock.patch.dict(sys.modules, dask_jobqueue=mock.MagicMock()),
        mock.patch("rlframe.workflow.run", autospec=True) as run,
    ):
        exec(*blocks(DOCS / "clusters.md", "python"), {})
    assert run.call_args.kwargs.keys() == {"cluster", "jobs"}


def test_the_entry_point_example():
    assert tomllib.loads(*blocks(DOCS / "plugins.md", "toml"))["project"]["entry-points"]["rlframe"]


def test_no_page_has_python_that_is_not_run():
    assert {page.stem for page in PAGES if blocks(page, "python")} <= {"tutorial", "results", "clusters", "own-tasks"}


def spec_index():
    lines = ["# The shipped specs", "", "Each checks its finding with `expect`. `rlframe examples NAME` copies one."]
    headings = {"": "The first example", "dp": "Dynamic programming", "mc": "Monte Carlo", "td": "Temporal difference"}
    for folder, group in itertools.groupby(shipped().items(), lambda item: item[0].rpartition("/")[0]):
        lines += [
            "",
            f"## {headings.get(folder) or folder.replace('_', ' ').capitalize()}",
            "",
            "| Spec | Experiment |",
            "|---|---|",
        ]
        lines += [f"| [{name}](../specs/{name}.rl) | {title_of(path)} |" for name, path in group]
    return "\n".join([*lines, ""])


@pytest.mark.parametrize("name", ["reference", "specs"])
def test_a_generated_page_is_current(name, request):
    built_in = [one for one in registry().installed() if one.package == "rlframe"]
    page, text = DOCS / f"{name}.md", reference(built_in) if name == "reference" else spec_index()
    if request.config.getoption("--update-snapshots"):
        page.write_text(text, "utf-8")
    assert page.read_text("utf-8") == text, "`pytest --update-snapshots` writes it again"


def test_the_map_of_the_book_names_components_that_exist():
    names = re.findall(r"`(\w+)`", (DOCS / "book.md").read_text("utf-8"))
    assert len(names) > 80
    assert set(names) <= registry().by_name.keys()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\(([^)#:]*)#?([^):]*)\)", page.read_text(encoding="utf-8")):
        file = page.parent / target if target else page
        assert file.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", file.read_text("utf-8"), re.M)
            assert anchor in (re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings)
