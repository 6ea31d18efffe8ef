import itertools

import gnubg_nn
import numpy as np
import pyspiel
import pytest

from helpers import dense_features, errors, make, random_play, run
from rlframe_backgammon import features
from rlframe_backgammon.board import BAR, DICE, OPPONENT, ROLLS, START, next_source, take_step

GAME = make("backgammon()")
TASK = GAME.describe()
RULES = GAME.rules(TASK)


def facing_roll(own, theirs, high, low):
    """Each side is counts, or a map of points from 0 to counts."""
    sides = [
        np.bincount(list(side), list(side.values()), 25) if isinstance(side, dict) else side for side in (own, theirs)
    ]
    after, out = TASK.afterstate(), TASK.situation()
    after.obs[:DICE] = np.concatenate(sides[::-1])
    RULES.resolve(after, ROLLS.tolist().index([high, low]), out)
    return out


def results(situation):
    found, after = [], TASK.afterstate()
    for action in situation.legal[: situation.n].tolist():
        RULES.after(situation.obs, action, after)
        found.append(tuple(after.obs[:DICE].astype(int).tolist()))
    return found


def spiel_board(state, player):
    """From the text, which alone shows the bar."""
    bar = next(line for line in str(state).splitlines() if line.startswith("Bar:"))
    sides = [
        [*(state.board(p, i if p else 23 - i) for i in range(24)), bar.count("xo"[p])] for p in (player, 1 - player)
    ]
    return tuple(sides[0] + sides[1])


def spiel_turns(state, player):
    """A double takes two actions there."""
    if state.current_player() != player:
        return {spiel_board(state, player): state}
    return {
        board: end
        for action in state.legal_actions()
        for board, end in spiel_turns(state.child(action), player).items()
    }


def test_the_moves_and_the_points_are_open_spiels():
    game, rng, turns, scores = (
        pyspiel.load_game("backgammon(scoring_type=full_scoring)"),
        np.random.default_rng(1),
        0,
        set(),
    )
    while turns < 3000:
        state = game.new_initial_state()
        while not state.is_terminal():
            state.apply_action(rng.choice([outcome for outcome, _ in state.chance_outcomes()]))
            player = state.current_player()
            dice = next(line for line in str(state).splitlines() if line.startswith("Dice:"))
            board, ends = spiel_board(state, player), spiel_turns(state, player)
            now = facing_roll(board[:OPPONENT], board[OPPONENT:], *sorted(map(int, dice.split()[1][:2]), reverse=True))
            ours = results(now)
            assert sorted(ours) == sorted(ends)
            chosen, after, turns = rng.integers(now.n), TASK.afterstate(), turns + 1
            state, reward = ends[ours[chosen]], RULES.after(now.obs, now.legal[chosen], after)
            assert (reward, after.terminal) == (state.returns()[player], state.is_terminal())
        scores.add(reward)
    assert scores == {1, 2, 3}


def test_the_openings_have_as_many_moves_as_in_gnu_backgammon():
    for high, low in ROLLS.tolist():
        assert facing_roll(START, START, high, low).n == len(
            gnubg_nn.moves([START.astype(int).tolist()] * 2, high, low)
        )


def test_the_position_with_the_most_moves_fits():
    spread = dict.fromkeys((23, 21, 19, 17, 15, 13, 11, 10, 9, 8, 7, 6, 5, 4, 3), 1)
    assert 2000 < len(set(results(facing_roll(spread, {BAR: 1}, 1, 1)))) <= TASK.max_legal


def test_the_dice_are_fair_and_no_game_opens_with_a_double():
    env, now, chances = make("backgammon()"), TASK.situation(), np.zeros(21)
    RULES.chances(TASK.afterstate(), chances)
    opening, later = np.zeros((2, 7, 7))
    for _ in range(1500):
        env.reset(now)
        opening[tuple(now.obs[DICE:-1].astype(int))] += 1
        env.step(int(now.legal[0]), now)
        later[tuple(now.obs[DICE:-1].astype(int))] += 1
    assert chances.sum() == pytest.approx(1)
    assert later[*ROLLS.T] / 1500 == pytest.approx(chances, abs=0.022)
    assert opening[*ROLLS.T] / 1500 == pytest.approx((ROLLS[:, 0] != ROLLS[:, 1]) / 15, abs=0.024)
    assert opening.trace() == 0


def test_tesauros_inputs_follow_the_book():
    for now in random_play(make("backgammon()"), 300):
        sides = now.obs[:DICE].reshape(2, 25)
        n = sides[:, :BAR]
        units = np.stack([n >= 1, n >= 2, n >= 3, np.maximum(n - 3, 0) / 2], axis=-1)
        wanted = [*units.ravel(), *sides[:, BAR] / 2, *(15 - sides.sum(axis=1)) / 15, 1, 0]
        assert dense_features("tesauro_inputs()", TASK, now.obs).tolist() == wanted


def can_hit(board, dice):
    """By trying every order of steps."""
    for i, die in enumerate(dice):
        source = BAR + 1
        while (source := next_source(board, die, source)) >= 0:
            if take_step(moved := board.copy(), source, die) or can_hit(moved, dice[:i] + dice[i + 1 :]):
                return True
        if len(set(dice)) == 1:
            break
    return False


def test_the_chance_to_hit_is_that_of_trying_every_roll():
    for now in itertools.islice(random_play(make("backgammon()"), 600), 0, None, 10):
        rolls = [(a, b) * (1 + (a == b)) for a in range(1, 7) for b in range(1, 7)]
        held, blocked, blots = features.masks(now.obs, 0)
        assert features.shots(held, int(now.obs[BAR]), blocked, blots)[0] == np.mean(
            [can_hit(now.obs, r) for r in rolls]
        )


def test_the_expert_features_of_the_start():
    # A back checker is stuck with 5-5, and with the rolls that add up to 5, 7 or 12.
    side = [1, 24 / 25, 0, 0, (1 + 4 + 6 + 1) / 36, 1 / 6, 1 / 6, 0, 1 / 2, 0]
    assert dense_features("backgammon_features()", TASK, facing_roll(START, START, 2, 1).obs) == pytest.approx(
        [1, 0, 0, *side, *side]
    )


def test_the_outputs_add_up_to_sarsa_lambda_when_they_are_linear():
    spec = """
        env = backgammon()
        steps = 400
        let x = linear(tesauro_inputs())
        agent split = td_gammon(0.01, lambda = 0.7, values = afterstates(tiers(x)), policy = uniform())
        agent whole = sarsa_lambda(0.01, lambda = 0.7, values = afterstates(x), policy = uniform())
    """
    split, whole = (stored.of_run(0) for stored in run(spec).stored)
    tiers = split["learned.0.values.inner.inner.weights"]
    assert np.all(np.abs(tiers[:, :2]).max(axis=0) > 1e-3)
    assert tiers.sum(axis=1) == pytest.approx(whole["learned.0.values.inner.weights"][:, 0], abs=1e-12)


@pytest.mark.parametrize(("points", "shares"), [(1, [1, 0, 0]), (-2, [-1, -1, 0]), (3, [1, 1, 1]), (5, [1, 1, 3])])
def test_each_output_gets_its_point(points, shares):
    learner = make("td_gammon()", TASK.replace(rules=RULES))
    assert [rules.share(points) for rules in learner.tier_rules] == shares


@pytest.mark.parametrize("player", ["pubeval()", "gnubg()", "backgammon_heuristic()"])
def test_a_player_beats_random_moves(player):
    results = run(
        f"env = against(backgammon(), opponent = uniform())\nepisodes = 10\nagent a = play(policy = {player})"
    )
    assert results.metric("won").mean() >= 0.9


@pytest.mark.parametrize("player", ["pubeval()", "gnubg()"])
def test_a_foreign_player_opens_as_the_books_do(player):
    now = facing_roll(START, START, 3, 1)
    action = make(player, TASK.replace(rules=RULES)).choose(None, now)
    assert GAME.playable().notation(now, action) == "8/5 6/5 with 3-1"


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setattr("importlib.util.find_spec", lambda name: None)
    assert "the extra `gnubg`" in errors(
        "env = against(backgammon(), opponent = pubeval())\nepisodes = 1\nagent a = play()"
    )


def test_a_move_can_be_typed_as_players_write_it():
    game = GAME.playable()

    def read(now, typed):
        return [game.notation(now, action).partition(" with")[0] for action in game.meant(now, typed)]

    start, blot = facing_roll(START, START, 6, 5), facing_roll({12: 1, 5: 2}, {14: 1, 0: 2}, 3, 1)
    assert read(start, "24/13") == read(start, "18-13, 24-18") == read(start, "24/18/13") == ["24/18 18/13"]
    assert read(facing_roll(START, START, 3, 3), "6/3(2) 8/5(2)") == ["8/5 8/5 6/3 6/3"]
    assert (read(blot, "13/9"), read(blot, "13/10*/9")) == (["13/12 12/9"], ["13/10* 10/9"])
    assert read(facing_roll({BAR: 1, 5: 1}, START, 2, 1), "Bar/23 6/5") == ["bar/23 6/5"]
    assert read(start, "24/12") == read(start, "99/1") == read(start, "hello") == read(start, "") == []
    for now in random_play(make("backgammon()"), 60):
        for action in now.legal[: min(now.n, 5)].tolist():
            assert now.n == 1 or game.meant(now, game.notation(now, action)) == [action]
