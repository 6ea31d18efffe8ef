"""A person against a stored agent."""

import enum
from typing import TYPE_CHECKING, Annotated

import typer

from rlframe.cli.commands import INTERRUPTED, Folder, Plugins, app, registry_with
from rlframe.cli.console import complain, say
from rlframe.errors import RlframeError

if TYPE_CHECKING:
    from rlframe.scheduler.match import Match


class Seat(enum.StrEnum):
    FIRST = "first"
    SECOND = "second"


def ask(match: "Match") -> int | None:
    """None if the person leaves."""
    game, situation = match.game, match.situation
    legal: list[int] = situation.legal[: situation.n].tolist()
    while True:
        try:
            typed = input("your move: ").strip()
        except EOFError:
            return None
        if typed.lower() in ("q", "quit", "exit"):
            return None
        meant = legal if typed in ("", "?") else game.meant(situation, typed)
        if len(meant) == 1 and typed != "?":
            return meant[0]
        if meant:
            say("\n".join(["it may be:", *(f"  {game.notation(situation, action)}" for action in meant)]))
        else:
            say("that is not a legal move; `?` lists them")


def play_out(match: "Match") -> None:
    game, situation = match.game, match.situation
    say("Type a move, `?` for the legal ones, or `quit`. Enter alone makes a forced move.")
    while not situation.terminal:
        if situation.seat == match.seat:
            action: int | None = match.agents_choice()
        else:
            say(f"\n{game.board(situation)}")
            action = ask(match)
        if action is None:
            return say("\nyou left the game")
        say(f"{'the agent plays' if situation.seat == match.seat else 'you play'} {game.notation(situation, action)}")
        match.move(action)
    points = f" {abs(match.total):g} points" * (abs(match.total) != 1)
    result = "a draw" if match.total == 0 else f"the agent wins{points}" if match.total > 0 else f"you win{points}"
    return say(f"\n{game.board(situation)}\n\n{result}")


@app.command()
def play(
    folder: Folder,
    agent: Annotated[str | None, typer.Option(metavar="NAME", help="The agent, if there are several.")] = None,
    where: Annotated[list[str] | None, typer.Option(metavar="NAME=VALUE", help="A sweep's point.")] = None,
    run: Annotated[int, typer.Option(metavar="N", min=0, help="The run whose final values play.")] = 0,
    seat: Annotated[Seat | None, typer.Option(help="Your seat. By default, the one that the agent leaves.")] = None,
    seed: Annotated[int | None, typer.Option(metavar="N", min=0, help="Fixes the dice.")] = None,
    interpret: Annotated[bool, typer.Option("--interpret", help="Do not compile the agent.")] = False,
    plugins: Plugins = None,
) -> None:
    """Play a game against a stored agent."""
    from rlframe.language import standalone
    from rlframe.scheduler.match import Match
    from rlframe.workflow import load

    registry, point = registry_with(plugins), {}
    for name, equals, text in (item.partition("=") for item in where or ()):
        if not equals:
            raise RlframeError(f"`--where {name}` has no value", "write `--where NAME=VALUE`")
        point[name.strip()] = standalone.value(text, registry)
    stored = load(folder).find(agent, point)
    match = Match.start(registry, stored, run, None if seat is None else int(seat == Seat.FIRST), seed)
    try:
        if not interpret:
            complain("getting the agent ready")
            match.compile(registry, stored, run)
        play_out(match)
    except KeyboardInterrupt:
        raise typer.Exit(INTERRUPTED) from None
