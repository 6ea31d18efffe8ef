"""How a contender is called: `python SCRIPT TASK ARGUMENT...`. Its last line of output is JSON.

`scores` has a list for each agent, with a number for each run or, from a planner, for each state. `seconds` is the time
of the work itself, with no importing or compiling.
"""

import json
import sys
import time

import numpy as np


def serve(*tasks):
    """A task takes the arguments, prepares, and returns the function that is timed."""
    name, *arguments = sys.argv[1:]
    work = {task.__name__: task for task in tasks}[name](*(int(x) if x.isdecimal() else x for x in arguments))
    started = time.perf_counter()
    scores = work()
    seconds = time.perf_counter() - started
    print(json.dumps({"seconds": seconds, "scores": np.array(scores, float, ndmin=2).tolist()}))
