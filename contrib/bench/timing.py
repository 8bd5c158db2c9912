"""What the benchmarks share: timing commands, judging a figure, and making fabrics."""

from __future__ import annotations

import os
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from math import inf
from pathlib import Path

# generate.py's arguments, by the number of adapters.
FAT_TREES = {128: "8", 2000: "20", 11664: "36", 45198: "54 --hosts=31"}


@dataclass
class Cost:
    seconds: float
    megabytes: float  # the peak of the largest process


def measure(command: Sequence[str], env: dict[str, str]) -> Cost:
    start = time.perf_counter()
    with open("output", "wb") as output:
        timed = ["/usr/bin/time", "-q", "-f", "%M", "-o", "peak", *command]
        done = subprocess.run(timed, stdout=output, stderr=output, env=os.environ | env)
    # Status 1 is for findings, differences and silent ports.
    may_find = "SHIM_WAIT" in env or any(word in command for word in ("check", "diff"))
    if done.returncode > may_find:
        sys.exit(f"{' '.join(command)} failed:\n{Path('output').read_text()}")
    return Cost(time.perf_counter() - start, int(Path("peak").read_text()) / 1024)


def race(commands: dict[str, list[str]], rounds: int, **env: str) -> list[Cost]:
    """Run the commands in turn, so that a busy moment hits all alike, and take the medians."""
    costs: dict[str, list[Cost]] = {name: [] for name in commands}
    for _ in range(rounds):
        for name, command in commands.items():
            shutil.rmtree("snapshot", ignore_errors=True)
            costs[name].append(measure(command, env))
    medians = []
    for name, runs in costs.items():
        seconds = statistics.median(run.seconds for run in runs)
        medians.append(Cost(seconds, max(run.megabytes for run in runs)))
        print(f"  {name:<34} {seconds:8.2f} s {medians[-1].megabytes:6.0f} MB", flush=True)
    return medians


def target(what: str, value: float, at_least: float = -inf, at_most: float = inf) -> bool:
    holds = at_least <= value <= at_most
    bound = f"at least {at_least}" if at_least > -inf else f"at most {at_most}"
    print(f"{'ok    ' if holds else 'MISSED'} {what}: {value:.2f} ({bound})", flush=True)
    return holds


def on_lab(*command: str) -> list[str]:
    return ["lab", "run", "lab", *command]


def output_of(*command: str) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def tell_lab(verb: str, name: str, rest: str = "") -> None:
    node = output_of("lab", "id", "lab", name).strip()
    output_of("lab", "console", "lab", f'{verb} "{node}"{rest}')


@contextmanager
def fat_tree(radix: int) -> Iterator[None]:
    print(f"A fat tree of {radix**3 // 4:,} hosts", flush=True)
    Path("net").write_text(output_of("generate.py", "--spare-ports=0", "fat-tree", str(radix)))
    try:
        output_of("lab", "up", "lab", "net")
        output_of("lab", "route", "lab")
        yield
    finally:
        output_of("lab", "down", "lab")


def selene() -> str:
    """A real supercomputer's cabling, routed by opensm, whose dumps are left in selene-lab/."""
    if "REAL_FABRICS" not in os.environ:
        sys.exit("this benchmark needs REAL_FABRICS; see docs/development.md")
    if Path("selene").is_dir():
        output_of("netloc", "index", "selene")
        return "selene"
    try:
        net = Path(os.environ["REAL_FABRICS"], "fabrics/selene-compute-2021.ibnd")
        output_of("lab", "up", "selene-lab", str(net))
        os.environ["SIM_HOST"] = output_of("lab", "id", "selene-lab", "luna-0001").strip()
        output_of("lab", "route", "selene-lab", "-D", "0x43", "--dump_files_dir", ".")
        output_of("lab", "run", "selene-lab", "netloc", "gather", "-o", "selene")
    finally:
        os.environ.pop("SIM_HOST", None)
        output_of("lab", "down", "selene-lab")
    return "selene"


def routed_pod(groups: int, hosts: int, spines: int) -> str:
    """A GPU pod of eight rails with its hosts' XML, routed by opensm, and kept for later runs."""
    name = f"pod-{groups}-{hosts}-{spines}"
    if Path(name).is_dir():
        output_of("netloc", "index", name)
        return name
    sizes = f"--groups={groups}", f"--hosts={hosts}", f"--spines={spines}"
    Path("net").write_text(output_of("generate.py", "gpu-pod", "--rails=8", *sizes))
    try:
        output_of("lab", "up", "lab", "net")
        output_of("lab", "route", "lab")
        output_of("lab", "hosts", "lab")
        output_of(*on_lab("netloc", "gather", "-o", name, "--hwloc-dir", "lab/hosts"))
    finally:
        output_of("lab", "down", "lab")
    return name


def routed_snapshot(adapters: int) -> str:
    """A fat tree with tables, made without the simulator, and kept for later runs."""
    name = f"fat-tree-{adapters}"
    if Path(name).is_dir():
        output_of("netloc", "index", name)
    else:
        Path("net").write_text(output_of("generate.py", "fat-tree", *FAT_TREES[adapters].split()))
        output_of("fill-tables", "net", name)
    return name
