"""How each command's time and memory grow with a fabric of ten times the size."""

from __future__ import annotations

import gzip
import os
import re
from pathlib import Path

from timing import Cost, output_of, race, routed_snapshot, target

# generate.py's arguments for about 1,460 hosts, and for 14,440 to 16,000.
SHAPES = {
    "tree": ("fat-tree 18", "fat-tree 40"),
    "torus": ("torus 9 9 9", "torus 19 19 20"),
    "dragonfly": (
        "dragonfly --groups=23 --switches=8 --hosts=8",
        "dragonfly --groups=57 --switches=16 --hosts=16",
    ),
}
GROWTH_MAX = 15
QUICK_S = 0.5

# {} is the snapshot. Beside it are its dump, its plan, and snapshots with tables and with faults.
ON_TORUS = [
    "info -i {}",
    "draw -i {} -o out.html",
    "draw -i {} -o out.svg",
    "score -i {} --pattern ring --hostfile {}.hosts",
    "check -i {}",
    "export slurm -i {}",
]
ON_TREE = [
    "info -i {}.net.gz",
    "import {}.net -o snapshot",
    "check -i {} --plan {}.csv",
    "check -i {} --without spine1",
    "check -i {}-faulty",
    "check -i {}-faulty --drain",
    "diff {} {}-faulty",
    "forget -i {} --all",
    "history -i {}-faulty",
    "metrics -i {}-faulty",
    "list -i {} hosts --csv",
    "route -i {} --routing adaptive {first} {last}",
    "where -i {} {last}",
    "score -i {}-routed --pattern ring --hostfile {}.hosts --rails pinned",
    "score -i {}-routed --pattern ring --hostfile {}.hosts --routing adaptive",
    "place -i {}-routed --parallel pp=2 --hostfile {}.hosts",
    "draw -i {}-faulty -o out.html",
    "draw -i {}-faulty -o out.svg",
    "export -i {} plan",
    "export -i {}-faulty slurm",
    "export -i {}-faulty kubernetes",
    "export -i {} volcano",
    "export -i {} graphml-ports",
]


def without_some_cables(net: str) -> str:
    """Every tenth host is off, and spine1 is dead."""
    gone = re.findall(r'(?m)^(?:Ca|Switch)\t\d+ ("\S+")\t# "(?:node\d*0 |MF0;spine1:)', net)
    absent = set(gone)
    records = [r for r in net.split("\n\n") if not absent & set(re.findall(r'"\S+"', r)[:1])]
    lines = "\n\n".join(records).splitlines(keepends=True)
    return "".join(line for line in lines if not absent & set(re.findall(r'"\S+"', line)[:1]))


def snapshot_of(shape: str) -> str:
    """It is kept for later runs."""
    name = re.sub(r"\W+", "-", shape)
    if Path(f"{name}.hosts").exists():
        for snapshot in name, f"{name}-faulty", f"{name}-routed":
            if Path(snapshot).is_dir():
                output_of("netloc", "index", snapshot)
        return name
    net = output_of("generate.py", *shape.split())
    Path(f"{name}.net").write_text(net)
    output_of("netloc", "import", f"{name}.net", "-o", name)
    if shape.startswith("fat-tree"):
        Path(f"{name}.net.gz").write_bytes(gzip.compress(net.encode()))
        Path("net").write_text(without_some_cables(net))
        for dump in f"{name}.net", "net":
            output_of("netloc", "import", dump, "-o", f"{name}-faulty")
        output_of("fill-tables", f"{name}.net", f"{name}-routed")
        output_of("netloc", "export", "plan", "-i", name, "-o", f"{name}.csv")
    hosts = output_of("netloc", "list", "hosts", "--columns", "name", "--no-header", "-i", name)
    Path(f"{name}.hosts").write_text(hosts)
    return name


def costs(snapshots: list[str], arguments: str, rounds: int) -> list[Cost]:
    commands = {}
    for name in snapshots:
        hosts = Path(f"{name}.hosts").read_text().split()
        words = arguments.replace("{}", name).format(first=hosts[0], last=hosts[-1]).split()
        commands[" ".join(words)] = ["netloc", *words]
    small, large = race(commands, rounds)
    print(f"  {large.seconds / small.seconds:.1f} times the time", flush=True)
    return [small, large]


def grows_in_step(snapshots: list[str], arguments: str, rounds: int) -> bool:
    small, large = costs(snapshots, arguments, rounds)
    if large.seconds < QUICK_S:
        return target("s", large.seconds, at_most=QUICK_S)
    return target("times the small one's time", large.seconds / small.seconds, at_most=GROWTH_MAX)


def bench_growth(rounds: int) -> list[bool]:
    trees, tori = ([snapshot_of(shape) for shape in SHAPES[kind]] for kind in ("tree", "torus"))
    results = [grows_in_step(tori, arguments, rounds) for arguments in ON_TORUS]
    return results + [grows_in_step(trees, arguments, rounds) for arguments in ON_TREE]


def bench_scale(rounds: int) -> list[bool]:
    trees, tori, dragonflies = ([snapshot_of(shape) for shape in pair] for pair in SHAPES.values())
    results = []
    for arguments in "list ports", "list ports --json", "export json", "export draw-json":
        _, large = costs(trees, arguments + " -i {}", rounds)
        results.append(target("MB", large.megabytes, at_most=60))
    for snapshots, arguments, seconds in (
        (trees, "export hwloc -i {}", 2.4),
        (tori, "place -i {} --pattern ring --hostfile {}.hosts", 3),
        (tori, "place -i {} --pattern halo --hostfile {}.hosts", 3),
        (dragonflies, "place -i {} --choose 64 --hostfile {}.hosts", 3),
        (trees, "score -i {} --pattern all-to-all --hostfile {}.hosts", 1),
    ):
        _, large = costs(snapshots, arguments, rounds)
        results.append(target("s", large.seconds, at_most=seconds))
    costs(trees, "score -i {}-routed --pattern all-to-all --hostfile {}.hosts", rounds)
    if "OLD_NETLOC" in os.environ:
        export = ["export", "hwloc", "-i", f"{trees[1]}.net"]
        commands = {
            "export hwloc": ["netloc", *export],
            "in 1.0": [os.environ["OLD_NETLOC"], *export],
        }
        now, old = race(commands, rounds)
        results.append(target("times as fast as 1.0", old.seconds / now.seconds, 10))
    largest = routed_snapshot(45198)
    (check,) = race({f"check -i {largest}": ["netloc", "check", "-i", largest]}, rounds)
    return [*results, target("s", check.seconds, at_most=4)]
