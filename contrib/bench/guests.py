"""What the plugin and the library cost the programs that they run in."""

from __future__ import annotations

import os
import statistics
import subprocess
from pathlib import Path

from timing import FAT_TREES, Cost, output_of, race, routed_snapshot, target

LOADS_PER_ROUND = 100
ROUTES = 2_000_000


def write_sysroot() -> str:
    """A machine with one CPU and generate.py's first adapter, as Linux shows them."""
    cpu, device = "sys/devices/system/cpu", "sys/devices/fake/infiniband/mlx5_0"
    files = {
        "proc/cpuinfo": "",
        f"{cpu}/online": "0",
        f"{cpu}/cpu0/topology/core_cpus": "1",
        f"{cpu}/cpu0/topology/package_cpus": "1",
        f"{device}/node_guid": "0200:0000:0100:0000",
        f"{device}/ports/1/state": "4: ACTIVE",
        f"{device}/ports/1/gids/0": "fe80:0000:0000:0000:0200:0000:0100:0001",
    }
    for name, text in files.items():
        Path("root", name).parent.mkdir(parents=True, exist_ok=True)
        Path("root", name).write_text(text + "\n")
    link = Path("root/sys/class/infiniband/mlx5_0")
    link.parent.mkdir(parents=True, exist_ok=True)
    link.unlink(missing_ok=True)
    link.symlink_to("../../devices/fake/infiniband/mlx5_0")
    return os.path.abspath("root")


def added_cost(loads: int, expected_leaf: str, **settings: str) -> Cost:
    """Load hwloc in fresh processes, in turn without the plugin and with it."""
    Path("no-plugins").mkdir(exist_ok=True)
    env = os.environ | settings | {"HWLOC_FSROOT": write_sysroot()}
    medians = []
    runs: dict[str, list[list[str]]] = {"no-plugins": [], os.environ["PLUGINS"]: []}
    for _ in range(loads):
        for plugins, results in runs.items():
            env["HWLOC_PLUGINS_PATH"] = plugins
            results.append(subprocess.check_output("time-hwloc", env=env, text=True).split())
    for results, leaf in zip(runs.values(), ("-", expected_leaf), strict=True):
        if any(result[2] != leaf for result in results):
            raise RuntimeError(f"the leaf switch is not {leaf}")
        medians.append([statistics.median(float(run[i]) for run in results) for i in (0, 1)])
    without, within = medians
    print(f"  {without[0] * 1e3:.2f} ms without the plugin, {within[0] * 1e3:.2f} ms with it")
    return Cost(within[0] - without[0], (within[1] - without[1]) / 1024)


def bench_plugin(rounds: int) -> list[bool]:
    loads = rounds * LOADS_PER_ROUND
    results = [
        target("ms added with no snapshot", added_cost(loads, "-").seconds * 1e3, at_most=0.2)
    ]
    for adapters in FAT_TREES:
        cost = added_cost(loads, "leaf1", NETLOC_SOURCE=routed_snapshot(adapters))
        results.append(
            target(f"ms added at {adapters:,} adapters", cost.seconds * 1e3, at_most=0.5)
        )
        results.append(target(f"MB added at {adapters:,} adapters", cost.megabytes, at_most=1))
    largest = routed_snapshot(max(FAT_TREES))
    cost = added_cost(loads // 10, "leaf1", NETLOC_SOURCE=largest, NETLOC_SCOPE="summary")
    results.append(target("ms added by scope summary there", cost.seconds * 1e3, at_most=20))
    arguments = ["-i", write_sysroot(), "--force", "picture.png"]
    plain, ours = race(
        {
            "lstopo": ["lstopo", *arguments],
            "lstopo-netloc": ["lstopo-netloc", f"--netloc={largest}", *arguments],
        },
        rounds,
    )
    results.append(target("s more for its picture", ours.seconds - plain.seconds, at_most=1))
    cost = added_cost(rounds, "leaf1", NETLOC_SOURCE="fat-tree-11664", NETLOC_SCOPE="fabric")
    return [*results, target("s added by scope fabric at 11,664 hosts", cost.seconds, at_most=0.3)]


def bench_library(rounds: int) -> list[bool]:
    results = []
    for adapters in FAT_TREES:
        command = ["time-library", routed_snapshot(adapters), str(ROUTES)]
        runs = [output_of(*command).split() for _ in range(rounds)]
        opening, in_turn, at_random = (
            statistics.median(float(run[i]) for run in runs) for i in range(3)
        )
        results.append(target(f"ms to open {adapters:,} adapters", opening * 1e3, at_most=1))
        results.append(
            target("million routes a second, to hosts in turn", ROUTES / in_turn / 1e6, 2)
        )
        results.append(target("million routes a second, at random", ROUTES / at_random / 1e6, 2))
    return results
