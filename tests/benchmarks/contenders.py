"""Installs the peers, and runs each contender as a process of its own."""

import json
import os
import shutil
import subprocess
import sys
import time
import venv
from pathlib import Path
from typing import NamedTuple

import numpy as np
import own

import rlframe

HERE = Path(__file__).parent
PEERS = HERE / "peers"
# MushroomRL holds NumPy back, and with it JAX, so it has a venv to itself.
REQUIREMENTS = {
    "current": ["jax==0.10.2", "mdpsolver==0.10.2", "quantecon==0.11.4"],
    "mushroom": ["mushroom-rl==1.10.2"],
}
SCRIPTS = {
    "NumPy loop": ("current", "numpy_loops.py"),
    "JAX scan": ("current", "jax_scans.py"),
    "MushroomRL": ("mushroom", "mushroom.py"),
    "QuantEcon": ("current", "planners.py", "quantecon"),
    "mdpsolver": ("current", "planners.py", "mdpsolver"),
}


class Timing(NamedTuple):
    process: float
    work: float = np.nan
    scores: np.ndarray | None = None


def install(venvs):
    for name, requirements in REQUIREMENTS.items():
        if not (venvs / name / "bin" / "pip").exists():
            venv.create(venvs / name, with_pip=True)
        subprocess.run([venvs / name / "bin" / "pip", "install", "--quiet", *requirements], check=True)


class Bench(NamedTuple):
    venvs: Path
    scratch: Path

    @property
    def cache(self):
        return self.scratch / "cache"

    def forget(self):
        """Whatever runs next is cold: it has no compiled code."""
        shutil.rmtree(self.cache, ignore_errors=True)

    def process(self, *command, one_core=False):
        """The seconds and the output."""
        caches = ("RLFRAME_CACHE", "NUMBA_CACHE_DIR", "JAX_COMPILATION_CACHE_DIR")
        environment = os.environ | {name: str(self.cache / name) for name in caches} | {"PYTHONDONTWRITEBYTECODE": ""}
        pin = (lambda: os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])) if one_core else None
        started = time.perf_counter()
        done = subprocess.run(list(map(str, command)), env=environment, capture_output=True, text=True, preexec_fn=pin)
        if done.returncode:
            sys.exit(f"{' '.join(done.args)} failed:\n{done.stdout}{done.stderr}")
        return time.perf_counter() - started, done.stdout

    def contender(self, name, *arguments, one_core=False):
        building = 0.0
        if name == "C loop":
            task, *arguments = arguments
            if not (command := [self.cache / task])[0].exists():
                self.cache.mkdir(exist_ok=True)
                building = self.process("cc", "-O3", "-march=native", PEERS / f"{task}.c", "-o", *command, "-lm")[0]
        elif name == "rlframe":
            command = [sys.executable, HERE / "own.py"]
        else:
            environment, script, *more = SCRIPTS[name]
            command = [self.venvs / environment / "bin" / "python", PEERS / script, *more]
        seconds, output = self.process(*command, *arguments, one_core=one_core)
        answer = json.loads(output.splitlines()[-1])
        return Timing(building + seconds, answer["seconds"], np.array(answer["scores"]))

    def command(self, spec, task=None):
        """`rlframe run`, into a new folder and with its report."""
        shutil.rmtree(out := self.scratch / "out", ignore_errors=True)
        (path := self.scratch / "spec.rl").write_text(spec)
        seconds, _ = self.process(sys.executable, "-m", "rlframe", "run", path, "--out", out)
        return Timing(seconds, scores=task and np.array(own.scores(task, rlframe.load(out))))
