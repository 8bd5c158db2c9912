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
# A Q3400's chips have 149 ports, of which two make the management ring.
CHIP_PORTS = 149
RING_PORT = 145


@dataclass
class Node:
    guid: int
    description: str
    is_switch: bool
    peers: dict[int, tuple[Node, int]] = field(default_factory=dict)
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
    join(a, len(a.peers) + 1, b, len(b.peers) + 1)


def join(a: Node, a_port: int, b: Node, b_port: int) -> None:
    a.peers[a_port] = b, b_port
    b.peers[b_port] = a, a_port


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


def split_into_planes(fabric: Fabric, planes: int) -> None:
    """Give each switch a chip for each plane, and each adapter a port."""
    chips = {
        switch.guid: [
            Node(
                switch.guid + plane,
                f"{switch.description.split(':')[0]}:Q3400_RA/U{plane + 1}",
                True,
                chassis=switch.guid,
            )
            for plane in range(planes)
        ]
        for switch in fabric.switches
    }
    for switch, plane in itertools.product(fabric.switches, range(planes)):
        chip = chips[switch.guid][plane]
        for number, (peer, peer_port) in switch.peers.items():
            if peer.is_switch:
                join(chip, number, chips[peer.guid][plane], peer_port)
            else:
                join(chip, number, peer, plane + 1)
        join(chip, RING_PORT, chips[switch.guid][(plane + 1) % planes], RING_PORT + 1)
    fabric.switches = list(itertools.chain(*chips.values()))


def record(node: Node, args: argparse.Namespace) -> str:
    has_planes = args.planes > 1
    rate = args.rate or ("1xXDR" if has_planes else "4xHDR")
    if node.is_switch:
        ports = CHIP_PORTS if has_planes else min(len(node.peers) + args.spare_ports, PORTS_MAX)
        device = 0xD2F4 if has_planes else 0xD2F0
        head = f"devid={device:#x}\nswitchguid={node.guid:#x}\nSwitch\t{ports}"
    else:
        device = 0x1023 if has_planes else 0x101B
        head = f"devid={device:#x}\ncaguid={node.guid:#x}\nCa\t{args.planes}"
    lines = [
        f'sysimgguid={node.chassis or node.guid:#x}\n{head} "{node.id}"\t# "{node.description}"'
    ]
    own_address = "" if node.is_switch else "lid 0 lmc 0 "
    for number, (peer, peer_port) in sorted(node.peers.items()):
        comment = f'{own_address}"{peer.description}" lid 0 {rate}'
        lines.append(f'[{number}]\t"{peer.id}"[{peer_port}]\t# {comment}')
    return "\n".join(lines) + "\n\n"


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rate", help="of every cable (4xHDR), or of each plane (1xXDR)")
    parser.add_argument("--planes", type=int, choices=(1, 2, 4), help="of any shape (1)")
    parser.add_argument("--spare-ports", type=int, default=2, help="uncabled, per switch (2)")
    parser.add_argument("--first-guid", type=int, default=0, help="to keep two fabrics apart")
    shapes = parser.add_subparsers(required=True, metavar="SHAPE")

    shape = shapes.add_parser("fat-tree", help="RADIX^3/4 hosts, or RADIX^2/2 with two tiers")
    shape.add_argument("radix", type=int, choices=range(2, PORTS_MAX + 1, 2), metavar="RADIX")
    shape.add_argument("--tiers", type=int, choices=(2, 3), default=3)
    shape.add_argument("--hosts", type=positive, help="per leaf (RADIX/2)")
    shape.set_defaults(build=fat_tree)

    for kind, planes, about in (
        ("gpu-pod", 1, "groups of hosts with one leaf per rail"),
        ("xdr", 4, "the same with four planes"),
    ):
        shape = shapes.add_parser(kind, help=about)
        for name, default in ("groups", 2), ("hosts", 4), ("rails", 4), ("spines", 2):
            shape.add_argument(f"--{name}", type=positive, default=default, help=f"({default})")
        shape.add_argument("--alternate", action="store_true", help="deal hosts out to the groups")
        shape.set_defaults(build=gpu_pod, usual_planes=planes)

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

    args = parser.parse_args()
    args.planes = args.planes or getattr(args, "usual_planes", 1)
    return args


def main() -> None:
    args = parse_arguments()
    fabric = Fabric(args.first_guid)
    args.build(fabric, args)
    most = RING_PORT - 1 if args.planes > 1 else PORTS_MAX
    if any(len(switch.peers) > most for switch in fabric.switches):
        sys.exit(f"generate.py: that needs switches of more than {most} ports")
    if args.planes > 1:
        if any(switch.chassis for switch in fabric.switches):
            sys.exit("generate.py: a director has no planes")
        split_into_planes(fabric, args.planes)
    # Adapters first: ibsim attaches a client to the first node unless it is told otherwise.
    sys.stdout.write("vendid=0x2c9\n")
    for node in fabric.adapters + fabric.switches:
        sys.stdout.write(record(node, args))


if __name__ == "__main__":
    main()
