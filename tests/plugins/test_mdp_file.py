import csv
import io
from pathlib import Path
from unittest import mock

import attrs
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from helpers import describe, errors, run
from rlframe.engine.fingerprint import fingerprint
from rlframe_envs import mdp, sheet
from rlframe_envs.cells import readings

HEAD = "state,action,next_state,probability,reward\n"
SEMI = HEAD.replace(",", ";")
BODY = "high,search,high,0.7,2\nhigh,search,low,0.3,1250.5\nlow,charge,high,1,-3\n"
CLEAN = HEAD + BODY
INLINE = (
    '[("high", "search", "high", 0.7, 2), ("high", "search", "low", 0.3, 1250.5), ("low", "charge", "high", 1, -3)]'
)
GERMAN = CLEAN.replace(",", ";").replace(".", ",")


def save(content):
    Path("t.csv").write_bytes(content if isinstance(content, bytes) else content.encode())


def task_of(content, more=""):
    save(content)
    return describe(f'mdp(file = "t.csv", {more})')


def refusal(content, more=""):
    save(content)
    return errors(f'env = mdp(file = "t.csv", {more})\nagent v = sweeps()')


def each_line(change):
    return "".join(f"{change(line)}\n" for line in CLEAN.splitlines())


FORMS = {
    "clean": CLEAN,
    "BOM and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "no last line break": CLEAN.strip(),
    "decimal commas": GERMAN,
    "thousands points": GERMAN.replace("1250", "1.250"),
    "thousands spaces": GERMAN.replace("1250", "1\xa0250"),
    "thousands commas": CLEAN.replace("1250.5", '"1,250.50"'),
    "quoted decimal commas": CLEAN.replace("0.7", '"0,7"').replace("0.3", '"0,3"').replace("1250.5", '"1250,5"'),
    "Excel's hint": "sep=;\n" + GERMAN,
    "tabs": CLEAN.replace(",", "\t"),
    "header": " State ,ACTION,Next State,Probability,Reward\n" + BODY,
    "order": each_line(lambda line: ",".join(reversed(line.split(",")))),
    "spaces": CLEAN.replace(",", " ,\xa0"),
    "quotes": each_line(lambda line: ", ".join(f'"{cell}"' for cell in line.split(","))),
    "extra columns": each_line(lambda line: f',{line},"a, b\nc",'),
    "trailing delimiters": HEAD + BODY.replace("\n", ",,\n"),
    "blank rows": "\n" + CLEAN.replace("\n", "\n\n,,,,\n  \n"),
    "title": '"Robot" model, by state; 2024;;;;\n;;;;\n' + GERMAN,
    "repeated header": CLEAN.replace("low,charge", HEAD + "low,charge"),
    "percentages": CLEAN.replace("0.7", "70%").replace("0.3", "30.0 %"),
    "fractions": CLEAN.replace("0.7", "7/10"),
    "exponents": CLEAN.replace("0.7", "7.00E-01").replace("0.3", ".3").replace(",2\n", ",+2.\n"),
    "minus": CLEAN.replace("-", "\u2212"),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_file_as_spreadsheets_save_it_is_the_inline_process(form):
    found, expected = task_of(FORMS[form]), describe(f"mdp({INLINE})")
    assert (found.states, found.actions) == (expected.states, expected.actions)
    np.testing.assert_equal(attrs.asdict(found.model), attrs.asdict(expected.model))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "`t.csv`: there is no header"),
        (BODY, "there is no header"),
        (HEAD, "row 1: there are no rows below the header"),
        (CLEAN.replace("probability", "probabilty"), "rename `probabilty` to `probability`"),
        ("Title\n" + CLEAN.replace(",reward", ""), "row 2: the header has no column `reward`"),
        (CLEAN.replace("reward", "reward,Reward"), "row 1: the header has more than one column `reward`"),
        ("low,wait,low,1,0\n" + CLEAN, "row 1: there is data above the header"),
        (CLEAN.replace("low,charge", ",charge"), "row 4: `state` is empty"),
        (CLEAN + "Total,,,2,1249.5\n", "row 5: `action` is empty"),
        (CLEAN.replace(",-3", ""), "row 4: `reward` is empty"),
        (CLEAN.replace("1250.5", "1250,5"), "row 3: it has 6 cells, and the header has 5"),
        (CLEAN.replace("\n", ",\n").replace("1250.5", "1250,5"), "row 3: it has 7 cells, and the header has 6"),
        (CLEAN.replace("reward", "reward,note").replace(",2\n", ',2,"open\n'), "row 2: it is not valid CSV"),
        (CLEAN.replace("0.3", "NaN"), "row 3: the probability `NaN` is not a number"),
        (CLEAN.replace("-3", "1/3/2024"), "row 4: the reward `1/3/2024` is not a number"),
        (CLEAN.replace("-3", "1_0"), "row 4: the reward `1_0` is not a number"),
        (CLEAN.replace("-3", "1e999"), "row 4: state `low`, action `charge`: the reward inf is not finite"),
        (SEMI + "a;go;a;1;1,500\n", "row 2: the reward `1,500` may be 1.5 or 1500"),
        (SEMI + "a;go;a;1;1.500\n", "row 2: the reward `1.500` may be 1.5 or 1500"),
        (HEAD + 'a,go,a,1,"1,500"\n', "row 2: the reward `1,500` may be 1.5 or 1500"),
        (SEMI + "a;go;a;0,5;2.5\na;go;a;0,5;1.500\n", "row 3: the reward `1.500` may be"),
        (HEAD + "1,go,1,1,0\n01,go,1,1,0\n", "row 3: `01` and `1` in row 2 are the same number"),
        (
            "Title\n\n" + CLEAN.replace("0.3", "0.4"),
            "row 4: state `high`, action `search`: the probabilities sum to 1.1",
        ),
        (HEAD + "a,go,a,0.333,0\n" * 3, "row 2: state `a`, action `go`: the probabilities sum to 0.999,"),
        (CLEAN.replace("0.7", "70"), "row 2: state `high`, action `search`: the probability 70 is not between"),
        (CLEAN.replace("charge,high", "charge,hihg"), "row 4: no transition leaves the state `hihg`"),
        (CLEAN + "Low,wait,low,1,0\n", "row 5: no transition enters the state `Low`"),
        (CLEAN.replace("low", "l\xf6w").encode("cp1252"), "not UTF-8 text: line 3 has the byte 0xf6"),
        (CLEAN.encode("utf-16"), 'save it as "CSV UTF-8"'),
        (HEAD + "x" * 200_000, "row 2: it is not valid CSV: field larger"),
    ],
    ids=lambda value: repr(value)[-30:],
)
def test_a_faulty_or_ambiguous_file_is_refused_with_row_and_cause(content, message):
    assert message in refusal(content)


@pytest.mark.parametrize(
    ("content", "reward"),
    [
        (HEAD + "a,go,a,1,1.500\n", 1.5),
        (SEMI + "a;go;a;1,0;1,500\n", 1.5),
        (SEMI + "a;go;a;1,000;1.500\n", 1500),
        (SEMI + "a;go;a;1.0;1.500\n", 1.5),
        (HEAD + 'a,go,a,1.0,"1,500"\n', 1500),
        (SEMI + "a;go;a;1;0,500\n", 0.5),
    ],
)
def test_the_other_cells_say_what_a_mark_before_three_digits_is(content, reward):
    assert task_of(content).model.reward.tolist() == [reward]


def test_probabilities_that_a_spreadsheet_has_rounded_are_rescaled():
    assert task_of(HEAD + "a,go,a,0.142857143,0\n" * 7).model.probability == pytest.approx([1 / 7] * 7, abs=1e-15)


@pytest.mark.parametrize(
    ("cells", "labels"),
    [
        (["2", "\u22121", "007", "3.0", "s1"], (2, -1, 7, 3, "s1")),
        (["1.0", "1.1", "1.10", "1"], ("1.0", "1.1", "1.10", 1)),
        (["cafe\u0301"], ("caf\xe9",)),
        (["(0, 1)", "(1,0)", "1,0,0"], ((0, 1), (1, 0), "1,0,0")),
    ],
)
def test_labels_are_what_a_spec_writes(cells, labels):
    assert task_of(SEMI + "".join(f"{cell};go;{cell};1;0\n" for cell in cells)).states.labels == labels


def test_a_spec_names_states_by_the_numbers_in_the_file_and_reads_it_once():
    save(HEAD + "2,1,1.0,1,10\n1,5,0.0,1,1\n")
    # It is remembered, so it must not be taken while the reader is a mock.
    fingerprint(mdp.Mdp)
    with mock.patch.object(mdp, "read_transitions", wraps=mdp.read_transitions) as reader:
        assert run("""
            env = mdp(file = "t.csv", start = 2, terminal = [0])
            episodes = 2
            runs = 3
            agent q = q_learning(alpha = 1)
            expect value(q, 2) == 11
            expect value(q, 1, 5) == 1
        """).passed
    assert reader.call_count == 1
    assert "without quotes" in refusal(HEAD + "1,go,1,1,0\n", 'start = "1"')


def test_a_terminal_with_a_row_names_that_row():
    assert "row 4: the terminal state `low` has a transition" in refusal(CLEAN, 'terminal = ["low"]')


def test_exactly_one_source_is_needed():
    assert "not both" in refusal(CLEAN, f"transitions = {INLINE}")
    assert "needs `transitions` or `file`" in errors("env = mdp()\nagent v = sweeps()")


def test_a_file_past_the_limit_is_refused_unread():
    with Path("t.csv").open("wb") as file:
        file.truncate(sheet.MAX_BYTES + 1)
    with mock.patch.object(Path, "read_bytes", side_effect=AssertionError), pytest.raises(ValueError, match="50 MB"):
        mdp.Mdp(file=Path("t.csv")).describe()


@given(st.floats(allow_nan=False, allow_infinity=False), st.sampled_from(["{!r}", "{:.17E}", "{:,.2f}"]))
def test_a_number_reads_as_python_reads_it_under_either_mark(number, form):
    text = form.format(number)
    swapped = text.translate(str.maketrans(".,", ",."))
    assert readings(text)["."] == readings(swapped)[","] == float(text.replace(",", ""))


@given(
    st.lists(st.text('ab\xe9 ,;\t"\n', max_size=5).map(lambda text: f"<{text}>"), min_size=1, max_size=4, unique=True),
    st.sampled_from(",;\t"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_any_label_survives_pythons_writer(names, delimiter, quoting):
    text = io.StringIO()
    rows = [HEAD.strip().split(","), *([name, "go", name, 1, 0.5] for name in names)]
    csv.writer(text, delimiter=delimiter, quoting=quoting).writerows(rows)
    assert task_of(text.getvalue()).states.labels == tuple(names)
