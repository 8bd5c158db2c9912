#!/usr/bin/env python3
"""Write a fabric of a well-known shape as an ibsim net file, on standard output."""

from __future__ import annotations

import argparse
import itertools
import random
import sys
from dataclasses import dataclass, field

# Locally administered, so that they are no vendor's. ibsim numbers an adapter's ports from its
# GUID upward, so GUIDs are spaced out.
ADAPTER_GUIDS = 0x0200_0000_0100_0000
SWITCH_GUIDS = 0x0200_0000_0200_0000
GUID_STEP = 0x10
PORTS_MAX = 254


@dataclass
class Node:
    guid: int
    description: str
    is_switch: bool
    peers: list[tuple[Node, int]] = field(default_factory=list)
    chassis: int = 0  # the GUID of its first chip

    @property
    def id(self) -> str:
        return f"{'S' if self.is_switch else 'H'}-{self.guid:016x}"


class Fabric:
    def __init__(self, first_guid: int) -> None:
        self.first_guid = first_guid
        self.adapters: list[Node] = []
        self.switches: list[Node] = []

    def switch(self, name: str, model: str = "MQM8700") -> Node:
        guid = SWITCH_GUIDS + (self.first_guid + len(self.switches)) * GUID_STEP
        self.switches.append(Node(guid, f"MF0;{name}:{model}/U1", True))
        return self.switches[-1]

    def attach(self, leaf: Node, host: str, rail: int = 0) -> None:
        guid = ADAPTER_GUIDS + (self.first_guid + len(self.adapters)) * GUID_STEP
        self.adapters.append(Node(guid, f"{host} mlx5_{rail}", False))
        connect(self.adapters[-1], leaf)

    def populate(self, leaves: list[Node], hosts_each: int) -> None:
        digits = max(2, len(str(len(leaves) * hosts_each)))
        for number in range(len(leaves) * hosts_each):
            self.attach(leaves[number // hosts_each], f"node{number + 1:0{digits}}")


def connect(a: Node, b: Node) -> None:
    a.peers.append((b, len(b.peers) + 1))
    b.peers.append((a, len(a.peers)))


def connect_all(lower: list[Node], upper: list[Node]) -> None:
    for a, b in itertools.product(lower, upper):
        connect(a, b)


def fat_tree(fabric: Fabric, args: argparse.Namespace) -> None:
    half = args.radix // 2
    pods = args.radix if args.tiers == 3 else 1
    leaves_each = half if args.tiers == 3 else args.radix
    leaves = [fabric.switch(f"leaf{i + 1}") for i in range(pods * leaves_each)]
    spines = [fabric.switch(f"spine{i + 1}") for i in range(pods * half)]
    fabric.populate(leaves, args.hosts or half)
    for pod in range(pods):
        connect_all(
            leaves[pod * leaves_each : (pod + 1) * leaves_each],
            spines[pod * half : (pod + 1) * half],
        )
    for plane in range(half if args.tiers == 3 else 0):
        cores = [fabric.switch(f"core{plane * half + i + 1}") for i in range(half)]
        connect_all(spines[plane::half], cores)


def gpu_pod(fabric: Fabric, args: argparse.Namespace) -> None:
    leaves = [fabric.switch(f"leaf{i + 1}") for i in range(args.groups * args.rails)]
    for host, rail in itertools.product(range(args.groups * args.hosts), range(args.rails)):
        group = host % args.groups if args.alternate else host // args.hosts
        fabric.attach(leaves[group * args.rails + rail], f"gpu{host + 1:02}", rail)
    connect_all(leaves, [fabric.switch(f"spine{i + 1}") for i in range(args.spines)])


def directors(fabric: Fabric, args: argparse.Namespace) -> None:
    edges = [fabric.switch(f"edge{i + 1}") for i in range(args.edges)]
    fabric.populate(edges, args.hosts)
    for name in "dir1", "dir2":
        lines = [fabric.switch(name, f"MCS8500/L{i + 1:02}") for i in range(4)]
        spines = [fabric.switch(name, f"MCS8500/S{i + 1:02}") for i in range(2)]
        connect_all(lines, spines)
        for i, edge in enumerate(edges):
            connect_all([edge, edge], [lines[i * len(lines) // len(edges)]])
        for chip in lines + spines:
            chip.chassis = lines[0].guid


def torus(fabric: Fabric, args: argparse.Namespace) -> None:
    places = itertools.product(*map(range, args.size))
    switches = {place: fabric.switch("sw" + "-".join(map(str, place))) for place in places}
    fabric.populate(list(switches.values()), args.hosts)
    for (place, switch), (axis, size) in itertools.product(switches.items(), enumerate(args.size)):
        step = (place[axis] + 1) % size
        if step or size > 2:
            connect(switch, switches[(*place[:axis], step, *place[axis + 1 :])])


def dragonfly(fabric: Fabric, args: argparse.Namespace) -> None:
    groups = [
        [fabric.switch(f"g{group + 1}s{i + 1}") for i in range(args.switches)]
        for group in range(args.groups)
    ]
    fabric.populate(fabric.switches, args.hosts)
    for group in groups:
        for a, b in itertools.combinations(group, 2):
            connect(a, b)
    for i, j in itertools.combinations(range(args.groups), 2):
        connect(groups[i][(j - 1) % args.switches], groups[j][i % args.switches])


def irregular(fabric: Fabric, args: argparse.Namespace) -> None:
    dice = random.Random(args.seed)
    switches = [fabric.switch(f"sw{i + 1}") for i in range(args.switches)]
    for number in range(args.hosts):
        fabric.attach(dice.choice(switches), f"node{number + 1:02}")
    for i in range(1, args.switches):
        connect(switches[i], dice.choice(switches[:i]))
    for _ in range(args.switches // 2):
        connect(*dice.sample(switches, 2))


def record(node: Node, rate: str, spare_ports: int) -> str:
    if node.is_switch:
        ports = min(len(node.peers) + spare_ports, PORTS_MAX)
        head = f"devid=0xd2f0\nswitchguid={node.guid:#x}\nSwitch\t{ports}"
    else:
        head = f"devid=0x101b\ncaguid={node.guid:#x}\nCa\t1"
    lines = [
        f'sysimgguid={node.chassis or node.guid:#x}\n{head} "{node.id}"\t# "{node.description}"'
    ]
    own_address = "" if node.is_switch else "lid 0 lmc 0 "
    for number, (peer, peer_port) in enumerate(node.peers, 1):
        comment = f'{own_address}"{peer.description}" lid 0 {rate}'
        lines.append(f'[{number}]\t"{peer.id}"[{peer_port}]\t# {comment}')
    return "\n".join(lines) + "\n\n"


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rate", default="4xHDR", help="of every cable (4xHDR)")
    parser.add_argument("--spare-ports", type=int, default=2, help="uncabled, per switch (2)")
    parser.add_argument("--first-guid", type=int, default=0, help="to keep two fabrics apart")
    shapes = parser.add_subparsers(required=True, metavar="SHAPE")

    shape = shapes.add_parser("fat-tree", help="RADIX^3/4 hosts, or RADIX^2/2 with two tiers")
    shape.add_argument("radix", type=int, choices=range(2, PORTS_MAX + 1, 2), metavar="RADIX")
    shape.add_argument("--tiers", type=int, choices=(2, 3), default=3)
    shape.add_argument("--hosts", type=positive, help="per leaf (RADIX/2)")
    shape.set_defaults(build=fat_tree)

    shape = shapes.add_parser("gpu-pod", help="groups of hosts with one leaf per rail")
    for name, default in ("groups", 2), ("hosts", 4), ("rails", 4), ("spines", 2):
        shape.add_argument(f"--{name}", type=positive, default=default, help=f"({default})")
    shape.add_argument("--alternate", action="store_true", help="deal the hosts out to the groups")
    shape.set_defaults(build=gpu_pod)

    shape = shapes.add_parser("directors", help="edge switches below two directors of six chips")
    for name, default in ("edges", 8), ("hosts", 4):
        shape.add_argument(f"--{name}", type=positive, default=default, help=f"({default})")
    shape.set_defaults(build=directors)

    shape = shapes.add_parser("torus", help="one SIZE per dimension")
    shape.add_argument("size", type=positive, nargs="+", metavar="SIZE")
    shape.add_argument("--hosts", type=positive, default=2, help="per switch (2)")
    shape.set_defaults(build=torus)

    shape = shapes.add_parser("dragonfly", help="full meshes, with a cable between any two")
    for name, default in ("groups", 5), ("switches", 4), ("hosts", 2):
        shape.add_argument(f"--{name}", type=positive, default=default, help=f"({default})")
    shape.set_defaults(build=dragonfly)
    shape = shapes.add_parser("random", help="connected, and the same for the same SEED")
    shape.add_argument("seed", type=int, metavar="SEED")
    for name, default in ("switches", 8), ("hosts", 16):
        shape.add_argument(f"--{name}", type=positive, default=default, help=f"({default})")
    shape.set_defaults(build=irregular)

    return parser.parse_args()


def main() -> None:
    args = parse_arguments()
    fabric = Fabric(args.first_guid)
    args.build(fabric, args)
    if any(len(switch.peers) > PORTS_MAX for switch in fabric.switches):
        sys.exit(f"generate.py: that needs switches of more than {PORTS_MAX} ports")
    # Adapters first: ibsim attaches a client to the first node unless it is told otherwise.
    sys.stdout.write("vendid=0x2c9\n")
    for node in fabric.adapters + fabric.switches:
        sys.stdout.write(record(node, args.rate, args.spare_ports))


if __name__ == "__main__":
    main()
