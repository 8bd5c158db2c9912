"""Gathering and importing."""

from __future__ import annotations

import os
import re
import shutil
from pathlib import Path

from timing import fat_tree, on_lab, output_of, race, target, tell_lab

SUBNET = "fe80:0000:0000:0000"
SAMPLED_SWITCHES = 10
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
            "netloc_ib_gather_raw": on_lab("netloc_ib_gather_raw", "--force", "raw"),
            "ibnetdiscover": on_lab("ibnetdiscover", "-p"),
            f"ibroute on {SAMPLED_SWITCHES} of {len(switches)} switches": on_lab(
                "sh", "-ec", f"for lid in {sample}; do ibroute $lid; done"
            ),
        }
        quick, raw, walk, routes = race(commands, rounds)
    old = walk.seconds + routes.seconds * len(switches) / SAMPLED_SWITCHES
    return [
        target("times as fast as ibnetdiscover and dump_fts", stock.seconds / ours.seconds, 3.5),
        target("times the probe", ours.seconds / probe.seconds, at_most=1.15),
        target("times as fast as one ibroute per switch", old / quick.seconds, 100),
        target("the same for netloc_ib_gather_raw", old / raw.seconds, 10),
    ]


def bench_silent(rounds: int) -> list[bool]:
    wire = {"SHIM_RTT_US": "200", "SHIM_RETRY": "1", "SHIM_WAIT": "1"}
    costs = []
    with fat_tree(20):
        print("With a round trip of 200 us, and the kernel's time-outs and retries")
        for count in 0, 1, 100:
            for host in range(count):
                tell_lab("Error", f"node{15 + 20 * host:04}", " 100")
            commands = {f"netloc gather, {count} silent HCAs": GATHER}
            costs += race(commands, rounds, LAB_PRELOAD=os.environ["SHIM"], **wire)
    gaps = sum(path.read_text().count("nothing answers") for path in Path("snapshot").glob("*.xml"))
    healthy, one, hundred = (cost.seconds for cost in costs)
    return [
        target("s more for one silent HCA", one - healthy, at_most=6),
        target("s in all with a hundred", hundred, at_most=30),
        target("gaps stored", gaps, 100, 100),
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
