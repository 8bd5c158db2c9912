#!/usr/bin/env python3
"""Measure against the speed targets, side by side in one run. contrib/bench/run prepares it."""

from __future__ import annotations

import argparse
import os
import re
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

SUBNET = "fe80:0000:0000:0000"
SAMPLED_SWITCHES = 10


@dataclass
class Cost:
    seconds: float
    megabytes: float  # the peak of the largest process


def measure(command: Sequence[str], env: dict[str, str]) -> Cost:
    start = time.perf_counter()
    with open("output", "wb") as output:
        timed = ["/usr/bin/time", "-f", "%M", "-o", "peak", *command]
        subprocess.run(timed, stdout=output, stderr=output, env=os.environ | env, check=True)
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


def target(what: str, value: float, at_least: float = 0, at_most: float = float("inf")) -> bool:
    holds = at_least <= value <= at_most
    bound = f"at least {at_least}" if at_least else f"at most {at_most}"
    print(f"{'ok    ' if holds else 'MISSED'} {what}: {value:.2f} ({bound})", flush=True)
    return holds


def on_lab(*command: str) -> list[str]:
    return ["lab", "run", "lab", *command]


def output_of(*command: str) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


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


GATHER = on_lab("netloc", "gather", "-o", "snapshot")


def bench_gather(rounds: int) -> list[bool]:
    with fat_tree(20):
        print("With a round trip of 200 us")
        commands = {
            "netloc gather": GATHER,
            "probe": on_lab("probe"),
            "ibnetdiscover; dump_fts -n": on_lab("sh", "-c", "ibnetdiscover && dump_fts -n"),
        }
        ours, probe, stock = race(
            commands, rounds, SHIM_RTT_US="200", LAB_PRELOAD=os.environ["SHIM"]
        )
        print("Without latency")
        lids = output_of(*on_lab("netloc", "list", "switches", "-i", "live", "--columns", "lid"))
        switches = lids.split()[1:]
        sample = " ".join(switches[:: len(switches) // SAMPLED_SWITCHES])
        commands = {
            "netloc gather": GATHER,
            "ibnetdiscover": on_lab("ibnetdiscover", "-p"),
            f"ibroute on {SAMPLED_SWITCHES} of {len(switches)} switches": on_lab(
                "sh", "-ec", f"for lid in {sample}; do ibroute $lid; done"
            ),
        }
        quick, walk, routes = race(commands, rounds)
    old = walk.seconds + routes.seconds * len(switches) / SAMPLED_SWITCHES
    return [
        target("times as fast as ibnetdiscover and dump_fts", stock.seconds / ours.seconds, 3.5),
        target("times the probe", ours.seconds / probe.seconds, at_most=1.15),
        target("times as fast as one ibroute per switch", old / quick.seconds, 100),
    ]


def bench_large(rounds: int) -> list[bool]:
    with fat_tree(36):
        print("With a round trip of 200 us")
        commands = {"netloc gather": GATHER, "probe": on_lab("probe")}
        ours, probe = race(commands, rounds, SHIM_RTT_US="200", LAB_PRELOAD=os.environ["SHIM"])
    return [
        target("times the probe", ours.seconds / probe.seconds, at_most=1.3),
        target("MB", ours.megabytes, at_most=200),
    ]


def write_old_directory(name: str, radix: int) -> list[str]:
    """What netloc_ib_gather_raw leaves; dump_fts prints the same rows as ibroute, much sooner."""
    routes = Path(name, "ib-raw", f"ibroutes-{SUBNET}")
    shutil.rmtree(name, ignore_errors=True)
    routes.mkdir(parents=True)
    with fat_tree(radix):
        ports = output_of(*on_lab("ibnetdiscover", "-s", "-p"))
        tables = output_of(*on_lab("dump_fts"))
    (routes.parent / f"ib-subnet-{SUBNET}.txt").write_text(ports)
    for table in re.split(r"(?m)^(?=Unicast)", tables)[1:]:
        lid = int(re.findall(r"(?m)^(0x\w+) 000", table)[0], 16)
        by_lid = re.sub(r"DR path .*? guid", f"Lid {lid} guid", table, count=1)
        (routes / f"ibroute-{SUBNET}-{lid}.txt").write_text(by_lid)
    return [str(path) for path in Path(name).rglob("*.txt")]


def bench_import(rounds: int) -> list[bool]:
    small, large = write_old_directory("small", 12), write_old_directory("large", 20)
    sizes = [sum(map(os.path.getsize, files)) / 1e6 for files in (small, large)]
    commands = {
        f"netloc import, {sizes[1]:.0f} MB": ["netloc", "import", "large", "-o", "snapshot"],
        f"wc -w, {sizes[1]:.0f} MB": ["wc", "-w", *large],
        f"netloc import, {sizes[0]:.0f} MB": ["netloc", "import", "small", "-o", "snapshot"],
    }
    ours, words, less = race(commands, rounds, LC_ALL="C.UTF-8")
    growth = ours.seconds / less.seconds / (sizes[1] / sizes[0]) * 10
    return [
        target("times wc -w", ours.seconds / words.seconds, at_most=2),
        target("MB", ours.megabytes, at_most=64),
        target("times the cost for ten times the input", growth, at_most=12),
    ]


def main() -> None:
    benches = {"gather": bench_gather, "import": bench_import, "large": bench_large}
    parser = argparse.ArgumentParser(prog="contrib/bench/run", description=__doc__)
    parser.add_argument("names", nargs="+", choices=benches)
    parser.add_argument("--rounds", type=int, default=5)
    args = parser.parse_args()
    results = [holds for name in args.names for holds in benches[name](args.rounds)]
    sys.exit(0 if all(results) else 1)


if __name__ == "__main__":
    main()
