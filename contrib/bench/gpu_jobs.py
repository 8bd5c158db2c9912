"""Placing GPU jobs, the model against SimGrid's, and what `netloc exec` adds to a rank's start."""

from __future__ import annotations

import json
import os
import random
import statistics
import subprocess
import time
from pathlib import Path
from typing import Any

from guests import write_sysroot
from timing import FAT_TREES, output_of, race, routed_pod, routed_snapshot, selene, target

ROUTINGS = "tables", "adaptive"
STARTS_PER_ROUND = 40
FLOWS = 200
FLOW_BYTES = 10**9
# Debian's SimGrid is built for Debian's Python.
SIMGRID = ["/usr/bin/python3", str(Path(__file__).with_name("simgrid_time.py"))]


def ask(*arguments: str) -> Any:
    return json.loads(output_of("netloc", *arguments, "--json"))


def write_hosts(name: str, hosts: list[str]) -> list[str]:
    Path(name).write_text("\n".join(hosts))
    return ["--hostfile", name]


def shuffled_hosts(source: str, prefix: str, count: int) -> list[str]:
    names = [host["name"] for host in ask("list", "hosts", "-i", source)]
    return random.Random(1).sample([name for name in names if name.startswith(prefix)], count)


def compare_orders(source: str, hosts: list[str], title: str, traffic: list[str]) -> list[bool]:
    """One placement, made without knowing the routing, is scored under both."""
    job = ["-i", source, *traffic]
    shuffled = write_hosts("shuffled", hosts)
    output_of("netloc", "place", *job, *shuffled, "-o", "placed")
    in_turn = sorted(hosts, key=lambda name: (len(name), name))
    results = []
    for routing in ROUTINGS:
        shares = [
            ask("score", *job, *order, "--routing", routing)["share"]
            for order in (shuffled, write_hosts("sorted", in_turn), ["--hostfile", "placed"])
        ]
        print(f"  {title:<44} {routing:<9}", *(f"{share:8.2f}" for share in shares), flush=True)
        results.append(shares[2] >= max(shares) - 1e-9)
    return results


def bench_gpu(rounds: int) -> list[bool]:
    sources = [
        ("Selene", selene(), "luna-", 448),
        ("Selene", selene(), "luna-", 128),
        ("2:1 pod", routed_pod(groups=16, hosts=32, spines=16), "gpu", 512),
        ("2:1 pod", routed_pod(groups=16, hosts=32, spines=16), "gpu", 128),
    ]
    jobs = {
        "ring": ["--pattern", "ring"],
        "tp=8,pp=4": ["--parallel", "tp=8,pp=4"],
        "tp=8,pp=8,ep=8": ["--parallel", "tp=8,pp=8,ep=8"],
    }
    print(f"  {'Share of full bandwidth':<54} shuffled   sorted     ours")
    holds = [
        holds
        for name, source, prefix, count in sources
        for title, traffic in jobs.items()
        for holds in compare_orders(
            source,
            shuffled_hosts(source, prefix, count),
            f"{name}, {count} hosts, {title}",
            traffic,
        )
    ]
    pod = sources[2][1]
    place = ["netloc", "place", "-i", pod, *write_hosts("pod", shuffled_hosts(pod, "gpu", 512))]
    costs = race(
        {
            sizes: [*place, "--parallel", sizes, "--format", "rankfile"]
            for sizes in ("tp=8,pp=4,dp=128", "tp=8,pp=16,dp=32", "tp=2,cp=2,ep=64,pp=8,dp=128")
        },
        rounds,
    )
    return [
        target("rows in which ours is below another order", holds.count(False), at_most=0),
        target("s to place 4,096 GPUs", max(cost.seconds for cost in costs), at_most=2),
    ]


def times_of(source: str, hosts: list[str], flows: list[tuple[int, int, int]]) -> list[float]:
    """Our busiest cable's seconds and SimGrid's, which gets its routes from `netloc route`."""
    lines = "".join(f"{a} {b} {size}\n" for a, b, size in flows)
    Path("flows").write_text(f"from to bytes\n{lines}")
    job = ["--slots", "8", "--matrix", "flows", "--rails", "pinned", "--routing", "tables"]
    busiest = ask("score", "-i", source, *write_hosts("hosts", hosts), *job)["busiest_cable"]
    routed = []
    for a, b, size in flows:
        ends = [f"{hosts[rank // 8]}:mlx5_{rank % 8}" for rank in (a, b)]
        cables = ask("route", "-i", source, "--routing", "tables", *ends)["routes"][0]["cables"]
        path = {f"{c['from']['guid']}:{c['from']['port']}": c["gbps"] * 1e9 / 8 for c in cables}
        routed.append((size, path))
    theirs = subprocess.check_output(
        SIMGRID, input=json.dumps(routed), text=True, stderr=subprocess.DEVNULL
    )
    return [busiest["volume"] * 8 / (busiest["gbps"] * 1e9), float(theirs)]


def bench_simgrid(rounds: int) -> list[bool]:
    source = routed_pod(groups=4, hosts=4, spines=2)
    hosts = [f"gpu{number:02}" for number in range(1, 17)]
    pairs = [(a, b) for a in range(128) for b in range(128) if a // 8 != b // 8]
    equal, unequal = [], []
    for seed in range(2 * rounds):
        dice = random.Random(seed)
        chosen = dice.sample(pairs, FLOWS)
        ours, theirs = times_of(source, hosts, [(a, b, FLOW_BYTES) for a, b in chosen])
        equal.append(theirs / ours)
        sized = [(a, b, dice.randint(1, 9) * FLOW_BYTES) for a, b in chosen]
        ours, theirs = times_of(source, hosts, sized)
        unequal.append(theirs / ours)
    print(f"  unequal flows take SimGrid {min(unequal):.3f} to {max(unequal):.3f} times as long")
    # Two large flows into one port, each held up at its sender by eight small ones.
    held_up = [(0, 16, 10), (8, 16, 10), *((a, b, 1) for a in (0, 8) for b in range(24, 32))]
    ours, theirs = times_of(source, hosts, [(a, b, size * FLOW_BYTES) for a, b, size in held_up])
    print(f"  flows that are held up elsewhere take it {theirs / ours:.2f} times as long")
    apart = max(abs(ratio - 1) for ratio in equal)
    return [
        target("millionths apart from SimGrid, for equal flows", apart * 1e6, at_most=1),
        target("SimGrid's time over ours, for unequal flows", min(unequal), at_least=1 - 1e-6),
    ]


def bench_exec(rounds: int) -> list[bool]:
    """The other program only loads the same topology."""
    Path("no-plugins").mkdir(exist_ok=True)
    settings = {
        "HWLOC_FSROOT": write_sysroot(),
        "HWLOC_PLUGINS_PATH": "no-plugins",
        "NETLOC_SOURCE": routed_snapshot(max(FAT_TREES)),
        "LOCAL_RANK": "0",
    }
    commands = ["time-hwloc"], ["netloc", "exec", "--", "printenv", "UCX_NET_DEVICES"]
    runs: list[list[float]] = [[], []]
    for _ in range(rounds * STARTS_PER_ROUND):
        for command, seconds in zip(commands, runs, strict=True):
            start = time.perf_counter()
            subprocess.run(command, env=os.environ | settings, check=True, capture_output=True)
            seconds.append(time.perf_counter() - start)
    plain, ours = (statistics.median(seconds) * 1e3 for seconds in runs)
    print(f"  {plain:.1f} ms to load the topology, {ours:.1f} ms for netloc exec and its command")
    return [target("ms added by exec at 45,198 adapters", ours - plain, at_most=20)]
