#!/usr/bin/env python3
"""Adaptive routing by brute force, from the cables and the switches' names alone.

adaptive.py compare SOURCE FROM,TO...: `netloc route` has just the shortest up-down paths.
adaptive.py groups SOURCE SWITCH,DESTINATION,PORT[+PORT]...: the XML with groups of those paths,
but for the ones given.
adaptive.py loads SOURCE FROM,TO...: the most that one cable between switches carries of such flows.
"""

import collections
import json
import subprocess
import sys
from xml.etree import ElementTree

HEIGHTS = {"leaf": 1, "spine": 2, "core": 3}


def netloc(*arguments):
    command = ["netloc", *arguments, "-i", sys.argv[2]]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout


cables = collections.defaultdict(dict)
for link in json.loads(netloc("list", "links", "--json")):
    for near, far in (link["a"], link["b"]), (link["b"], link["a"]):
        cables[near["name"]][near["port"]] = far["name"]


def height(name):
    return HEIGHTS.get(name.rstrip("0123456789"), 0)


def up_down_paths(at, goal, may_rise=True):
    if at == goal:
        yield ()
    for port, peer in cables[at].items():
        rises = height(peer) > height(at)
        if at != goal and (may_rise or not rises) and (height(peer) or peer == goal):
            for rest in up_down_paths(peer, goal, rises):
                yield ((at, port), *rest)


def shortest(start, goal):
    paths = list(up_down_paths(start, goal))
    return {path for path in paths if len(path) == min(map(len, paths))}


def told_paths(next_hops, at, goal):
    if at == goal:
        return {()}
    return {
        ((at, port), *rest)
        for port in next_hops[at]
        for rest in told_paths(next_hops, cables[at][port], goal)
    }


def compare(pairs):
    for start, goal in pairs:
        (route,) = json.loads(netloc("route", "--json", "--routing", "adaptive", start, goal))[
            "routes"
        ]
        next_hops = {hop["name"]: hop["out_ports"] for hop in route["next_hops"]}
        expected = shortest(cables[start][1], goal)
        assert told_paths(next_hops, cables[start][1], goal) == expected, (start, goal)
        assert route["path_count"] == len(expected)
        print(len(expected))


def loads(pairs):
    carried = collections.Counter()

    def send(at, goal, share):
        ports = {path[0][1] for path in shortest(at, goal)}
        for port in ports:
            if cables[at][port] != goal:
                carried[at, port] += share / len(ports)
                send(cables[at][port], goal, share / len(ports))

    for start, goal in pairs:
        send(cables[start][1], goal, 1)
    print(f"{max(carried.values()):.4f}")


def groups(changes):
    lids = {row["name"]: row["lid"] for row in json.loads(netloc("list", "adapters", "--json"))}
    given = {(name, goal): tuple(map(int, ports.split("+"))) for name, goal, ports in changes}
    root = ElementTree.fromstring(netloc("export", "xml"))
    for device in root.iterfind("ibfabric/device[lft]"):
        name, count = device.get("name"), device.find("lft").get("count")
        numbers, of_lids = {}, [0xFFFF] * int(count)
        for goal, lid in lids.items():
            ports = given.get((name, goal)) or sorted({path[0][1] for path in shortest(name, goal)})
            of_lids[lid] = numbers.setdefault(",".join(map(str, ports)), len(numbers))
        for ports, number in numbers.items():
            ElementTree.SubElement(device, "group", num=str(number), ports=ports)
        table = ElementTree.SubElement(device, "lid_groups", first="0", count=count)
        table.text = "".join(f"{number:04x}" for number in of_lids)
    ElementTree.ElementTree(root).write(sys.stdout.buffer)


{"compare": compare, "groups": groups, "loads": loads}[sys.argv[1]](
    [argument.split(",") for argument in sys.argv[3:]]
)
