import io
import itertools

import pytest

from helpers import cli, run


def play(monkeypatch, lines, *options):
    monkeypatch.setattr("sys.stdin", io.StringIO("".join(f"{line}\n" for line in lines)))
    return cli("play", "out", *options)


CELLS = [column + row for row, column in itertools.product("123", "abc")]
PERFECT = 'env = tic_tac_toe("self")\nepisodes = 1\nsweep depth in [1, 6]\nagent a = play(policy = alpha_beta(depth))'


@pytest.mark.parametrize(("seat", "mark"), [("first", "x"), ("second", "o")])
def test_a_careless_person_loses_in_either_seat(monkeypatch, seat, mark):
    run(PERFECT)
    done = play(monkeypatch, ["?", "z9", *CELLS], "--where", "depth=6", "--seat", seat)
    assert done.status == 0
    assert done.out.endswith("the agent wins\n")
    assert all(text in done.out for text in (f"{mark} is to move", "it may be:", "not a legal move", "the agent plays"))


def test_an_agent_keeps_what_it_learned_and_its_seat(monkeypatch):
    run("env = tic_tac_toe()\nepisodes = 1500\nagent q = q_learning(0.3, values = afterstates())")
    out = play(monkeypatch, [cell[::-1].upper() for cell in CELLS], "--interpret").out
    assert out.index("the agent plays") < out.index("you play")
    assert out.endswith("the agent wins\n")


@pytest.mark.parametrize(
    ("env", "typed", "played"),
    [
        ("against(checkers(opening = 3))", "11-15", "you play 11-15"),
        ("backgammon()", "?", "it may be:\n  24/"),
    ],
)
def test_a_person_may_leave(monkeypatch, env, typed, played):
    run(f"env = {env}\nsteps = 1\nagent a = play(policy = uniform())")
    done = play(monkeypatch, [typed], "--interpret", "--seed", "1")
    assert (done.status, played in done.out, done.out.endswith("you left the game\n")) == (0, True, True)


@pytest.mark.parametrize(
    ("spec", "options", "message"),
    [
        ("env = cliff_walking()\nepisodes = 1\nagent a = sarsa()", (), "`cliff_walking` is not a game"),
        ("env = tic_tac_toe()\nagent a = value_iteration()", (), "is a planner"),
        (PERFECT, (), "has 2 such points"),
        (PERFECT, ("--where", "depth"), "has no value"),
        (PERFECT, ("--where", "depth=1", "--run", "3"), "no stored run 3"),
    ],
)
def test_what_cannot_be_played_is_refused(monkeypatch, spec, options, message):
    run(spec)
    done = play(monkeypatch, [], *options)
    assert (done.status, message in done.err) == (2, True)
