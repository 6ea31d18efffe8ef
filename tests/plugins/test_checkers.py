import itertools

import attrs
import numpy as np
import pyspiel
import pytest

from helpers import evaluate, make, random_play, run
from rlframe.api import Clock, Rules, Sparse, Transition, set_up
from rlframe.engine.program import Program
from rlframe_checkers import terms
from rlframe_checkers.board import IDLE, SQUARES, squares, turned
from rlframe_checkers.drawing import as_black_sees

GAME = make("checkers(draw_after = 1000)")
RULES = GAME.rules(GAME.describe())
TASK = GAME.describe().replace(rules=RULES)
POSITIONS = TASK.without_actions()


def position(own=(), other=(), kings=()):
    """Black is to move."""
    out = TASK.situation()
    for sign, numbers in ((1, own), (-1, other)):
        for number in numbers:
            out.obs[number - 1] = sign * (1 + (number in kings))
    RULES.allow_moves(out)
    return out


def moves(now):
    return {GAME.playable().notation(now, action): action for action in now.legal[: now.n].tolist()}


def following(now, action, rules=RULES):
    after, out = TASK.afterstate(), TASK.situation()
    reward = rules.after(now.obs, action, after)
    rules.resolve(after, 0, out)
    return out, reward


def spiel_moves(state, path=()):
    """Each hop is an action there."""
    found = {}
    for action in state.legal_actions():
        text, child = state.action_to_string(action), state.child(action)
        source, target = (4 * (int(text[i + 1]) - 1) + (7 - "abcdefgh".index(text[i])) // 2 + 1 for i in (0, 2))
        visited, jumps = (*(path or [source]), target), abs(int(text[1]) - int(text[3])) == 2
        if child.current_player() == state.current_player():
            found |= spiel_moves(child, visited)
        else:
            found["-x"[jumps].join(map(str, visited))] = child
    return found


def test_the_moves_are_open_spiels():
    rng, seen, king_jumps, wins = np.random.default_rng(0), 0, 0, 0
    while seen < 5000:
        state, now, reward = pyspiel.load_game("checkers").new_initial_state(), position(range(1, 13), range(21, 33)), 0
        while not state.is_terminal():
            theirs, ours, mover = spiel_moves(state), moves(now), now.seat
            assert (sorted(ours), len(ours)) == (sorted(theirs), now.n)
            name = sorted(ours)[rng.integers(now.n)]
            king_jumps += name.count("x") > 1 and abs(as_black_sees(now.obs)[int(name.partition("x")[0]) - 1]) == 2
            state, (now, reward), seen = theirs[name], following(now, ours[name]), seen + 1
        # Its draws come sooner than ours.
        assert (reward, now.terminal) == (state.returns()[mover], any(state.returns()))
        wins += reward
    assert min(king_jumps, wins) > 10


@attrs.define
class Perft:
    rules: Rules
    after: object
    stack: tuple
    nodes: np.ndarray
    clock: Clock

    def advance(self, depth):
        ply, self.nodes[0] = 0, self.stack[0].n
        while ply >= 0:
            now = self.stack[ply]
            if now.n == 0 or ply + 1 == depth:
                ply -= 1
            else:
                now.n -= 1
                self.rules.after(now.obs, now.legal[now.n], self.after)
                ply += 1
                self.rules.resolve(self.after, 0, self.stack[ply])
                self.nodes[ply] += self.stack[ply].n
        return True


def test_perft():
    stack = (position(range(1, 13), range(21, 33)), *(TASK.situation() for _ in range(7)))
    counter, program = Perft(RULES, TASK.afterstate(), stack, np.zeros(8, np.int64), TASK.clock), Program()
    program.advance(counter, 8)
    assert program.notes == []
    assert counter.nodes.tolist() == [7, 49, 302, 1_469, 7_361, 36_768, 179_740, 845_931]


def test_a_king_may_go_round_and_a_new_king_stops():
    assert sorted(moves(position([10], [14, 15, 22, 23], kings=[10]))) == ["10x17x26x19x10", "10x19x26x17x10"]
    now = position([22], [26, 27])
    assert list(moves(now)) == ["22x31"]
    assert as_black_sees(following(now, now.legal[0])[0].obs)[30] == 2


def test_only_idle_king_moves_count_towards_the_draw():
    rules, now = attrs.evolve(RULES, draw_after=5), position([1, 3], [32], kings=[1, 32])
    now.obs[IDLE] = 4
    (drawn, reward), (going_on, _) = (following(now, moves(now)[name], rules) for name in ("1-5", "3-7"))
    assert (drawn.terminal, reward, going_on.terminal, going_on.obs[IDLE]) == (True, 0, False, 0)


def test_openings_vary_and_leave_the_right_seat_to_move():
    env, now, starts = make("checkers(opening = 3)"), TASK.situation(), set()
    for _ in range(200):
        env.reset(now)
        starts.add((now.seat, now.obs.tobytes()))
    assert ({seat for seat, _ in starts}, len(starts) > 100) == ({1}, True)


@pytest.mark.parametrize(
    ("passive", "active", "kings", "wanted"),
    [
        (
            range(1, 13),
            range(21, 33),
            (),
            {"ADV": -4, "BACK": 1, "CENT": 2, "OREO": 1, "GUARD": 1, "MOB": 4, "CNTR": 4},
        ),
        ([1, 3, 2, 7], [32], [32], {"BACK": 0, "GUARD": 0, "OREO": 1, "APEX": 0}),
        ([14, 15], [26], [15], {"CENT": 1, "KCENT": 1, "FORK": 2, "EXPOS": 2, "NODE": 2, "POLE": 1}),
        ([5], [26], (), {"APEX": -1, "DIA": 1, "DIAV": 1.5, "EXPOS": 0, "NODE": 0}),
        ([13, 9], [17, 21, 22, 25], (), {"CRAMP": 2}),
        ([6, 10, 15, 19], [30], (), {"DYKE": 2, "DIA": 4}),
        # Square 10 is a hole and a gap, and 1, 2 and 3 are gaps at the edge.
        ([6, 7, 14], [30], (), {"HOLE": 1, "GAP": 4}),
        ([14, 15, 16], [24], [24], {"CORN": 1}),
        # 22-18 is taken for nothing and attacks both men; 22-17 is taken too, as square 21 is empty.
        ([14, 15], [22], (), {"MOB": 2, "DENY": 2, "MOBIL": 0, "EXCH": 0, "THRET": 2}),
        ([15], [22, 25], (), {"DENY": 0, "EXCH": 1, "THRET": 1}),
    ],
)
def test_terms_in_small_positions(passive, active, kings, wanted):
    found = np.zeros(terms.MOVE)
    terms.measure(squares(passive), squares(active), squares(kings), found)
    assert {name: found[terms.NAMES.index(name)] for name in wanted} == wanted


def test_the_terms_change_sign_with_the_sides_and_all_occur():
    features, out, met = make("samuel_terms()", POSITIONS), Sparse.of(37), np.zeros(37, bool)

    def dense(obs):
        out.clear()
        features.encode(obs, out)
        return np.bincount(out.indices[: out.n], out.levels[: out.n], 37)

    for now in random_play(make("checkers()"), 3000):
        ours, theirs = dense(now.obs), dense(np.append(-now.obs[SQUARES - 1 :: -1], [0, 0]))
        assert np.delete(ours + theirs, terms.MOVE).tolist() == [0] * 36
        met |= ours != 0
    assert np.array(terms.NAMES)[~met].tolist() == []
    assert turned(squares([1, 9, 20, 27])) == squares([32, 24, 13, 6])


def test_piece_advantage_counts_kings_higher_and_favours_trades_when_ahead():
    score = make("scoring_polynomial(zeros())", POSITIONS)
    crowded, traded, king = position(range(1, 9), range(26, 33)), position([1, 2], [32]), position([1, 2], [32], [1])
    assert 0 < score.value(crowded.obs, 0) < score.value(traded.obs, 0) < score.value(king.obs, 0) < 1


def minimax(values, now, depth, direction):
    worth, after = [], TASK.afterstate()
    for action in now.legal[: now.n].tolist():
        RULES.after(now.obs, action, after)
        child = following(now, action)[0]
        stops = after.terminal or (depth <= 1 and "x" not in "".join(moves(child)))
        worth.append(
            direction * (values.value(now.obs, action) if stops else -max(minimax(values, child, depth - 1, direction)))
        )
    return worth


@pytest.mark.parametrize(("depth", "direction"), [(1, 1), (2, 0.9), (3, 1), (3, 0.9)])
def test_alpha_beta_equals_minimax(depth, direction):
    values = make(
        f"afterstates(scoring_polynomial(linear(inputs(), weights = {np.linspace(-0.3, 0.3, 34).tolist()})))", TASK
    )
    search = make(f"alpha_beta({depth}, direction = {direction})", TASK)
    for number, now in enumerate(random_play(make("checkers()"), 240, seed=depth)):
        if number % 12 == 0:
            worth, action = minimax(values, now, depth, direction), search.choose(values, now)
            assert (search.backed_up, worth[now.position(action)]) == pytest.approx((max(worth),) * 2, abs=1e-12)


def test_the_memory_keeps_every_position_as_it_grows():
    memory, taught = make("rote(zeros())", POSITIONS), {}
    for number, now in enumerate(random_play(make("checkers()"), 3000)):
        memory.move(now.obs, 0, number - memory.value(now.obs, 0))
        taught[now.obs[:SQUARES].tobytes()] = now.obs.copy(), number
        if memory.clock.paused:
            memory.clock.paused = False
            memory.grow()
    assert memory.count == len(taught) > 2 * memory.FIRST_ROOM
    assert all(memory.value(obs, 0) == number for obs, number in taught.values())
    assert memory.value(position([1], [2]).obs, 0) == 0


@pytest.mark.parametrize("delay", [0, 2])
def test_a_score_moves_to_the_minimax_value_so_many_decisions_later(delay):
    weights = np.linspace(-0.3, 0.3, 34).tolist()
    values = f"afterstates(rote(scoring_polynomial(linear(inputs(), weights = {weights}))))"
    learner = evaluate(f"samuel_generalization(1, delay = {delay}, policy = alpha_beta(2), values = {values})").build()
    set_up([learner], TASK, np.random.default_rng(0))
    line = [position([1, 2], [31, 32])]
    for _ in range(delay + 1):
        line.append(following(line[-1], line[-1].legal[0])[0])
    wanted = -max(minimax(learner.values, line[-1], 2, 1))
    for now, then in itertools.pairwise(line):
        assert learner.values.inner.count == 0
        learner.learn(Transition(now, then, now.legal[0], 0.0, -1.0))
    assert learner.values.value(line[0].obs, line[0].legal[0]) == pytest.approx(wanted)


def test_a_jump_can_be_typed_by_its_ends_unless_that_is_ambiguous():
    game, now = GAME.playable(), position([10], [14, 15, 22, 23], kings=[10])
    assert (len(game.meant(now, "10x10")), len(game.meant(now, "10 17 26 19 10")), game.meant(now, "10-14")) == (
        2,
        1,
        [],
    )


def test_a_general_learner_plays_it():
    assert run("env = checkers()\nepisodes = 1\nagent q = q_learning(0.01, values = afterstates(mlp(2)))").passed
