#!/usr/bin/env python3
"""Recompute what `place` claims from its printed assignment and `netloc route` alone.

job_oracle.py shares SOURCE SEEDS   seeded pinned jobs: every share is the assignment's own
job_oracle.py swaps SOURCE SEEDS    the same, and no swap of two hosts raises the share
"""

import json
import math
import random
import subprocess
import sys
from collections import Counter, defaultdict
from functools import cache
from itertools import combinations
from pathlib import Path

SOURCE = sys.argv[2]


def netloc(*arguments):
    command = ["netloc", *arguments, "-i", SOURCE, "--json"]
    return json.loads(subprocess.run(command, check=True, capture_output=True).stdout)


@cache
def both_routes(a, b):
    found = netloc("route", a, b)
    return found["routes"][0]["cables"], found["return_routes"][0]["cables"]


def cables(a, b):
    return both_routes(*sorted((a, b)))[a > b]


def share(flows, places):
    """The busiest port's time over the busiest cable's. A place is a host and a device."""
    at_ports, on_cables = Counter(), Counter()
    for source, target, volume in flows:
        if places[source][0] == places[target][0]:
            continue
        path = cables(":".join(places[source]), ":".join(places[target]))
        for number, cable in enumerate(path):
            key = cable["from"]["guid"], cable["from"]["port"]
            on_cables[key] += volume / cable["gbps"]
            if number in (0, len(path) - 1):
                at_ports[key] += volume / cable["gbps"]
    return max(at_ports.values()) / max(on_cables.values()) if on_cables else 1


def groups(coordinates, axes):
    """The ranks that differ only along some axes."""
    found = defaultdict(list)
    for rank, place in enumerate(coordinates):
        found[tuple(value for axis, value in place.items() if axis not in axes)].append(rank)
    return [group for group in found.values() if len(group) > 1]


def cut(ranks, **sizes):
    """Megatron's order: the first axis varies fastest."""
    strides = {axis: math.prod(list(sizes.values())[:i]) for i, axis in enumerate(sizes)}
    return [{a: rank // strides[a] % sizes[a] for a in sizes} for rank in range(ranks)]


def rings(group, slots):
    hosts = sorted({rank // slots for rank in group})
    on = {host: [rank for rank in group if rank // slots == host] for host in hosts}
    for here, there in zip(hosts, hosts[1:] + hosts[:1], strict=True):
        pairs = list(zip(on[here], on[there], strict=False))
        yield from ((a, b, 1 / len(pairs)) for a, b in pairs)


def sends(pairs, group, slots):
    for a, b in pairs:
        relay = a - a % slots + b % slots
        yield relay if relay in group else a, b, 1


def parallel_phases(sizes, slots):
    tp, cp, ep, dp, pp = (sizes[axis] for axis in ("tp", "cp", "ep", "dp", "pp"))
    dense = cut(tp * cp * dp * pp, tp=tp, cp=cp, dp=dp, pp=pp)
    expert = cut(len(dense), tp=tp, ep=ep, edp=cp * dp // ep, pp=pp)
    phases = defaultdict(list)
    for name, axes in ("tp", ["tp"]), ("dp", ["cp", "dp"]):
        for group in groups(dense, axes):
            phases[name] += rings(group, slots)
    for group in groups(dense, ["cp"]):
        phases["cp"] += sends(zip(group, group[1:] + group[:1], strict=True), group, slots)
    for group in groups(dense, ["pp"]):
        steps = list(zip(group, group[1:], strict=False))
        phases["pp"] += sends(steps + [(b, a) for a, b in steps], group, slots)
    for group in groups(expert, ["ep"]):
        phases["ep"] += sends([(a, b) for a in group for b in group], group, slots)
    for group in groups(expert, ["edp"]) if ep > 1 else []:
        phases["edp"] += rings(group, slots)
    return phases


def choose_traffic(dice, seed, ranks, slots):
    if seed % 2:
        flows = [(r, dice.randrange(ranks), dice.randint(1, 3)) for r in range(ranks)]
        Path("flows").write_text("from to bytes\n" + "".join(f"{a} {b} {v}\n" for a, b, v in flows))
        return ["--matrix", "flows", "--ranks", str(ranks), "--rails", "pinned"], {"": flows}
    sizes, left = {}, ranks
    for axis in "tp", "pp", "cp":
        sizes[axis] = dice.choice([n for n in range(1, 5) if left % n == 0])
        left //= sizes[axis]
    sizes["dp"] = left
    sizes["ep"] = dice.choice([n for n in range(1, 5) if sizes["cp"] * left % n == 0])
    text = ",".join(f"{axis}={size}" for axis, size in sizes.items())
    return ["--parallel", text], parallel_phases(sizes, slots)


def worst(phases, places):
    return min(share(flows, places) for flows in phases.values())


def check_swaps(phases, places, claimed):
    for a, b in combinations(sorted({host for host, _ in places}), 2):
        swapped = [({a: b, b: a}.get(host, host), device) for host, device in places]
        assert worst(phases, swapped) < claimed + 1e-9, f"swapping {a} and {b} is better"


def check_job(seed, hosts):
    dice = random.Random(seed)
    chosen = [host["name"] for host in dice.sample(hosts, 12)]
    slots = hosts[0]["adapters"] * dice.choice([1, 1, 2])
    traffic, phases = choose_traffic(dice, seed, len(chosen) * slots, slots)
    job = ["--hosts", ",".join(chosen), "--slots", str(slots), "--routing", "tables", *traffic]
    result = netloc("place", *job)
    places = [(rank["host"], rank["device"]) for rank in result["ranks"]]
    given = [(chosen[rank // slots], device) for rank, (_, device) in enumerate(places)]
    print(*job, result["before"]["share"], result["after"]["share"])

    for rank, (_, device) in enumerate(places):
        assert device == f"mlx5_{rank % slots % hosts[0]['adapters']}"
    assert math.isclose(result["before"]["share"], worst(phases, given))
    assert math.isclose(result["after"]["share"], worst(phases, places))
    printed = {phase["name"]: phase["share"] for phase in result["after"]["phases"]}
    assert printed.keys() == phases.keys() - {""}
    assert all(math.isclose(printed[name], share(phases[name], places)) for name in printed)
    assert result["after"]["share"] >= result["before"]["share"]
    assert not result["ran_out_of_time"]
    if sys.argv[1] == "swaps" and result["after"]["share"] < 1:
        check_swaps(phases, places, result["after"]["share"])
    return result["after"]["share"]


def main():
    hosts = netloc("list", "hosts")
    shares = [check_job(seed, hosts) for seed in range(int(sys.argv[3]))]
    print(f"{sum(share < 1 for share in shares)} of {len(shares)} are below a full share")


main()
