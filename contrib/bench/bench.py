#!/usr/bin/env python3
"""Measure against the speed targets, side by side in one run. contrib/bench/run prepares it."""

import argparse
import sys

from checking import bench_check
from drawing import bench_draw
from gathering import bench_gather, bench_import, bench_large, bench_silent
from gpu_jobs import bench_exec, bench_gpu, bench_simgrid
from guests import bench_library, bench_plugin
from monitoring import bench_health, bench_history, bench_metrics
from placing import bench_jobs
from scaling import bench_growth, bench_scale

BENCHES = {
    "gather": bench_gather,
    "silent": bench_silent,
    "import": bench_import,
    "large": bench_large,
    "plugin": bench_plugin,
    "library": bench_library,
    "check": bench_check,
    "jobs": bench_jobs,
    "gpu": bench_gpu,
    "simgrid": bench_simgrid,
    "exec": bench_exec,
    "draw": bench_draw,
    "metrics": bench_metrics,
    "history": bench_history,
    "health": bench_health,
    "scale": bench_scale,
    "growth": bench_growth,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="contrib/bench/run", description=__doc__)
    parser.add_argument("names", nargs="+", choices=BENCHES)
    parser.add_argument("--rounds", type=int, default=5)
    args = parser.parse_args()
    results = [holds for name in args.names for holds in BENCHES[name](args.rounds)]
    sys.exit(0 if all(results) else 1)


if __name__ == "__main__":
    main()
