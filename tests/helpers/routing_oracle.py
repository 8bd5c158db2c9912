#!/usr/bin/env python3
"""routing_oracle.py DIR SEED: compare `netloc check` with ibdmchk and with a walk of every pair.

DIR has opensm's dumps. They are tried as they are, with holes, and with holes and loops.
"""

import graphlib
import itertools
import json
import random
import re
import subprocess
import sys

directory, dice = sys.argv[1], random.Random(int(sys.argv[2]))
topology = f"{directory}/opensm-subnet.lst"


def output_of(*command):
    return subprocess.run(command, capture_output=True, text=True, timeout=300).stdout


def netloc(*arguments):
    return output_of("netloc", *arguments, "-i", topology, "-i", "planted.fdbs")


def ibdmchk():
    """Its pairs, missing paths and credit loop. It crashes after its verdict."""
    files = f"-s {topology} -f planted.fdbs -m {directory}/opensm.mcfdbs"
    said = output_of("sh", "-c", f"ulimit -c 0; stdbuf -oL ibdmchk {files}")
    missing = re.search(r"Found (\d+) missing paths out of:(\d+)", said)
    if missing:
        return int(missing[2]), int(missing[1]), None
    assert "credit loops" in said, said
    return int(re.search(r"Scanned:(\d+) CA to CA", said)[1]), 0, "credit loops in routing" in said


def brute_force():
    with open("planted.xml", "w") as xml:
        xml.write(netloc("export", "xml"))
    walks = [line.split() for line in output_of("walk-all", "planted.xml").splitlines()]
    channels = graphlib.TopologicalSorter()
    for walk in walks:
        for before, after in itertools.pairwise(walk[3:] if walk[2] == "ok" else []):
            channels.add(after, before)
    try:
        channels.prepare()
        has_cycle = False
    except graphlib.CycleError:
        has_cycle = True
    return len(walks), sum(walk[2] != "ok" for walk in walks), has_cycle


def compare():
    report = json.loads(netloc("check", "--json"))
    ours = report["pairs"], report["unreachable"], report["credit_loop"]
    theirs = ibdmchk()
    assert ours == brute_force(), (ours, brute_force())
    assert ours[:2] == theirs[:2] and theirs[2] in (None, ours[2]), (ours, theirs)
    errors = [finding for finding in report["findings"] if finding["severity"] == "error"]
    assert sum(finding["route_count"] for finding in errors) == ours[1], report
    print(*ours, *sorted({finding["kind"] for finding in errors}))


def plant(guid, lid, entry):
    global tables
    pattern = rf"(?s)(Switch {guid}\n.*?0x{lid:04X} : )[^\n]*"
    tables, count = re.subn(pattern, rf"\g<1>{entry}", tables, count=1)
    assert count
    with open("planted.fdbs", "w") as file:
        file.write(tables)


with open(f"{directory}/opensm.fdbs") as dump, open("planted.fdbs", "w") as copy:
    tables = dump.read()
    copy.write(tables)
compare()
adapters = json.loads(netloc("list", "adapters", "--json"))
for kind in "hole", "loop":
    planted = 0
    while planted < 3:
        source, target = dice.sample(adapters, 2)
        route = json.loads(netloc("route", source["guid"], target["guid"], "--json"))["routes"][0]
        if route["status"] != "ok" or len(route["hops"]) < 2:
            continue
        hop = dice.choice(route["hops"][1:])
        back = f"{hop['in_port']:03}  : 03   : yes"
        plant(hop["guid"], target["lid"], "UNREACHABLE" if kind == "hole" else back)
        planted += 1
    compare()
