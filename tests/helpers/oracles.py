#!/usr/bin/env python3
"""Compare a snapshot with what the stock tools say. Run it on the simulated fabric.

oracles.py tables SNAPSHOT          every assigned LID in every table, against dump_fts
oracles.py routes SNAPSHOT COUNT    seeded random routes, against ibtracert
oracles.py upstream-paths FILE       print the paths of a -nodes.txt as walk-all prints routes
"""

import json
import random
import re
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree


def output(*command):
    done = subprocess.run(command, check=True, capture_output=True, timeout=600)
    return done.stdout.decode(errors="replace")


def addressed_ports(snapshot):
    ports = json.loads(output("netloc", "list", "ports", "--json", "-i", snapshot))
    return [port for port in ports if port["lid"]]


def lids_of(port):
    return range(port["lid"], port["lid"] + 2 ** port["lmc"])


def compare_tables(snapshot):
    (path,) = Path(snapshot).glob("*-nodes.xml")
    ours = {
        int(device.get("guid").replace(":", ""), 16): device.findtext("lft")
        for device in ElementTree.parse(path).findall("ibfabric/device[@kind='SW']")
    }
    lids = [lid for port in addressed_ports(snapshot) for lid in lids_of(port)]
    entries = 0
    for block in output("dump_fts", "-n").split("Unicast lids ")[1:]:
        top, guid = re.match(r"\[0x0-(\w+)\].* guid (\w+)", block).groups()
        theirs = dict(re.findall(r"^0x(\w{4}) (\d{3})", block, re.MULTILINE))
        table = ours.pop(int(guid, 16))
        for lid in lids:
            if lid == int(top, 16) and lid % 64 == 0:
                continue  # dump_fts misses it
            expected = int(theirs.get(f"{lid:04x}", 255))
            assert table[2 * lid : 2 * lid + 2] == f"{expected:02x}", (guid, lid)
            entries += 1
    assert not ours, "dump_fts lacks some of our tables"
    print(f"{entries} entries are equal")


def compare_routes(snapshot, count):
    ports = [port for port in addressed_ports(snapshot) if port["kind"] == "adapter"]
    chance = random.Random(2)
    for _ in range(int(count)):
        lids = [chance.choice(lids_of(port)) for port in chance.sample(ports, 2)]
        ends = [f"lid:{lid}" for lid in lids]
        (route,) = json.loads(output("netloc", "route", "--json", "-i", snapshot, *ends))["routes"]
        trace = output("ibtracert", *map(str, lids))
        steps = re.findall(r"^\[(\d+)\] -> (\w+) port \{(\w+)\}\[(\d+)\]", trace, re.MULTILINE)
        theirs = [
            (int(guid, 16), int(in_port), int(following[0]))
            for (_, _, guid, in_port), following in zip(steps, steps[1:], strict=False)
        ]
        ours = [(int(hop["guid"], 16), hop["in_port"], hop["out_port"]) for hop in route["hops"]]
        assert route["status"] == "ok" and ours and ours == theirs, (ours, trace)
    print(f"{count} routes are equal")


def print_upstream_paths(path):
    lines = Path(path).read_text().splitlines()
    count = int(lines[3])
    hops = {}
    for line in lines[4 + count : 4 + 2 * count]:
        node, *fields = line.split(",")
        while fields:
            links, fields = int(fields[3]), fields[4:]
            for _ in range(links):
                hops[fields[0]] = f"{node}:{fields[1]}"
                fields = fields[9:]
    for line in lines[5 + 2 * count :]:
        source, target, _, *links = line.split(",")
        print(source, target, "ok", *(hops[link] for link in links))


COMMANDS = {
    "tables": compare_tables,
    "routes": compare_routes,
    "upstream-paths": print_upstream_paths,
}
COMMANDS[sys.argv[1]](*sys.argv[2:])
