#!/usr/bin/env python3
"""Usage: each-allocation.py PRELOAD COMMAND...

Run the command once for each of its allocations, with that one failing. It must then print what it
usually does, or exit with status 2.
"""

import itertools
import os
import subprocess
import sys

TRIED_ALL = 99  # from fail-malloc.c

preload, *command = sys.argv[1:]
usual = subprocess.run(command, capture_output=True, timeout=60)
assert usual.returncode < 2 and usual.stdout, usual
failures = 0
for nth in itertools.count(1):
    env = os.environ | {"LD_PRELOAD": preload, "FAIL_AT": str(nth)}
    done = subprocess.run(command, capture_output=True, env=env, timeout=60)
    if done.returncode == TRIED_ALL:
        break
    if done.returncode == 2 and done.stderr:
        failures += 1
    elif (done.returncode, done.stdout) != (usual.returncode, usual.stdout):
        sys.exit(f"with allocation {nth} failing: {done}")
assert failures, "no allocation failed"
