"""The command line."""

from rlframe.cli import authoring, playing
from rlframe.cli.commands import main

__all__ = ["authoring", "main", "playing"]
