#!/usr/bin/env python3
"""Write an hwloc XML for each host in `ibnetdiscover`'s output, with a GPU beside each adapter."""

from __future__ import annotations

import argparse
import re
import sys
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

PACKAGES = 2
CORES_EACH = 2
PROLOGUE = '<?xml version="1.0" encoding="UTF-8"?>\n<!DOCTYPE topology SYSTEM "hwloc2.dtd">\n'
ADAPTER = re.compile(
    r'^Ca\s+\d+ "H-(?P<node>\w+)"\s+# "(?P<host>[\w.-]+) (?P<device>[\w.-]+)"\n'
    r"\[(?P<number>\d+)\]\((?P<port>\w+)\).*?# lid (?P<lid>\d+)",
    re.MULTILINE,
)


@dataclass
class Adapter:
    device: str
    node_guid: int
    number: int
    port_guid: int
    lid: int


def colons(guid: int) -> str:
    return ":".join(f"{guid >> shift & 0xFFFF:04x}" for shift in (48, 32, 16, 0))


def add(parent: Element, kind: str, **attributes: str) -> Element:
    return ElementTree.SubElement(parent, "object", {"type": kind, **attributes})


def add_infos(element: Element, infos: dict[str, str]) -> None:
    for name, value in infos.items():
        ElementTree.SubElement(element, "info", name=name, value=value)


def add_with_cpus(parent: Element, kind: str, index: int, cpus: int, nodes: int) -> Element:
    sets = {"cpuset": hex(cpus), "nodeset": hex(nodes)}
    complete = {f"complete_{name}": value for name, value in sets.items()}
    return add(parent, kind, os_index=str(index), **sets, **complete)


def add_pci(parent: Element, kind: str, address: str, ids: str, **attributes: str) -> Element:
    pci_type = f"{ids} [0000:0000] 00"
    return add(parent, kind, pci_busid=f"0000:{address}.0", pci_type=pci_type, **attributes)


def add_rail(package: Element, rail: int, adapter: Adapter) -> None:
    """A PCI switch with one GPU and one adapter, as in a GPU server."""
    bus = 2 * rail + 2
    root = add(package, "Bridge", bridge_type="0-1", bridge_pci=f"0000:[{bus:02x}-{bus + 1:02x}]")
    below = f"0000:[{bus + 1:02x}-{bus + 1:02x}]"
    switch = add_pci(
        root, "Bridge", f"{bus:02x}:00", "0604 [1000:c030]", bridge_type="1-1", bridge_pci=below
    )
    gpu = add_pci(switch, "PCIDev", f"{bus + 1:02x}:00", "0302 [10de:20b0]")
    add(gpu, "OSDev", name=f"nvml{rail}", subtype="NVML", osdev_type="1")
    card = add_pci(switch, "PCIDev", f"{bus + 1:02x}:01", "0207 [15b3:101b]")
    port = f"Port{adapter.number}"
    infos = {
        "NodeGUID": colons(adapter.node_guid),
        f"{port}State": "4",
        f"{port}LID": hex(adapter.lid),
        f"{port}GID0": f"fe80:0000:0000:0000:{colons(adapter.port_guid)}",
    }
    add_infos(add(card, "OSDev", name=adapter.device, osdev_type="3"), infos)


def topology(host: str, adapters: list[Adapter]) -> Element:
    root = Element("topology", version="2.0")
    machine = add_with_cpus(root, "Machine", 0, 2 ** (PACKAGES * CORES_EACH) - 1, 2**PACKAGES - 1)
    add_infos(machine, {"HostName": host})
    for index in range(PACKAGES):
        cpus, node = (2**CORES_EACH - 1) << index * CORES_EACH, 1 << index
        package = add_with_cpus(machine, "Package", index, cpus, node)
        add_with_cpus(package, "NUMANode", index, cpus, node).set("local_memory", str(256 << 30))
        for cpu in range(index * CORES_EACH, (index + 1) * CORES_EACH):
            core = add_with_cpus(package, "Core", cpu, 1 << cpu, node)
            add_with_cpus(core, "PU", cpu, 1 << cpu, node)
        for rail, adapter in enumerate(adapters):
            if rail * PACKAGES // len(adapters) == index:
                add_rail(package, rail, adapter)
    ElementTree.indent(root)
    return root


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("directory", type=Path)
    directory = parser.parse_args().directory
    hosts: dict[str, list[Adapter]] = defaultdict(list)
    for found in ADAPTER.finditer(sys.stdin.buffer.read().decode(errors="replace")):
        node, port = int(found["node"], 16), int(found["port"], 16)
        adapter = Adapter(found["device"], node, int(found["number"]), port, int(found["lid"]))
        hosts[found["host"]].append(adapter)
    directory.mkdir(parents=True, exist_ok=True)
    for host, adapters in hosts.items():
        adapters.sort(key=lambda adapter: (len(adapter.device), adapter.device))
        text = ElementTree.tostring(topology(host, adapters), encoding="unicode")
        (directory / f"{host}.xml").write_text(f"{PROLOGUE}{text}\n")


if __name__ == "__main__":
    main()
