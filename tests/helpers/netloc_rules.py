#!/usr/bin/env python3
"""Check XML files against what upstream netloc's two XML 2.0 readers need (docs/xml.md)."""

import re
import sys
from pathlib import Path
from xml.etree import ElementTree

LINK_ATTRIBUTES = {
    "srcport",
    "destport",
    "speed",
    "width",
    "bandwidth",
    "logical_id",
    "reverse_logical_id",
}


def check_spelling(raw):
    assert raw.startswith(b"<?xml "), "no declaration, or a byte-order mark"
    assert b"\r" not in raw, "a CR"
    assert not re.search(rb"<[!?]", raw[1:]), "a comment, CDATA or processing instruction"
    tags = re.findall(rb"<[a-z][^<>]*>", raw)
    for tag in tags:
        assert re.fullmatch(rb'<\w+( \w+="[^"\s>]*")*/?>', tag), f"upstream cannot parse {tag}"


def check_node(node, defined, partition):
    assert node[0].tag == "description" and node[0].text, "a node needs a description first"
    assert not re.search(r'["\\<\x00-\x1f]', node[0].text), "it would break the JSON"
    assert node.get("type") == "SW" or not partition.startswith("/"), "a host in no partition"
    defined.add(node.get("mac_addr"))
    members = node.findall("subnodes/node")
    assert len(members) == int(node.get("size", 0)) != 1
    for member in members:
        assert member.get("type") == "SW" and member.get("virtual") is None
        check_node(member, defined, partition)


def check_connexion(connexion, defined, links):
    ends = connexion.findtext("src"), connexion.findtext("dest")
    assert set(ends) <= defined, f"{ends} are not defined yet"
    assert any(end.startswith("virtual") for end in ends) == (connexion.get("virtual") == "yes")
    inner = connexion.find("subconnexions")
    if inner is not None:
        assert int(inner.get("size")) == len(inner)
        for real in inner:
            check_connexion(real, defined, links)
    for link in connexion.findall("links/link"):
        assert set(link.attrib) == LINK_ATTRIBUTES
        record = (*ends, link.get("srcport"), link.get("destport"), link.get("reverse_logical_id"))
        assert links.setdefault(link.get("logical_id"), record) == record, "a link id is reused"
    inside = list(connexion.iter("link"))
    total = sum(float(link.get("bandwidth")) for link in inside)
    assert len(inside) == int(connexion.get("nblinks"))
    assert abs(total - float(connexion.get("bandwidth"))) < 0.001
    return ends


def check_merging(network, links):
    """Upstream's viewer hangs on a fat tree whose spines are not merged."""
    neighbours = {}
    for source, target, *_ in links.values():
        neighbours.setdefault(source, set()).add(target)
    seen = {}
    for node in network.findall("partition/explicit/nodes/node[@type='SW']"):
        members = [member.get("mac_addr") for member in node.findall("subnodes/node") or [node]]
        sets = {frozenset(neighbours.get(member, ())) for member in members}
        assert len(sets) == 1, "merged switches have different neighbours"
        near = sets.pop()
        if near and members[0] not in near:
            assert seen.setdefault(near, members) == members, "alike switches are not merged"


def check_coverage(fabric, defined, links):
    kinds = {device.get("guid"): device.get("kind") for device in fabric.findall("device")}
    shown = {"CA", "SW"}
    cabled = [
        kinds[device.get("guid")]
        for device in fabric.findall("device")
        for port in device.findall("port[@peer]")
        if device.get("kind") in shown and kinds[port.get("peer")] in shown
    ]
    real = [name for name in defined if not name.startswith("virtual")]
    assert len(links) == len(cabled), "a cable is missing"
    assert len(real) == cabled.count("CA") + list(kinds.values()).count("SW"), "a node is missing"


def check(path):
    check_spelling(path.read_bytes())
    machine = ElementTree.parse(path).getroot()
    assert machine.get("version") == "2.0"
    assert [child.tag for child in machine] == ["hwloc_path", "network", "ibfabric"]
    assert (path.parent / machine[0].text).is_dir()
    network, defined, links = machine[1], set(), {}
    names = [partition.get("name") for partition in network[1:]]
    assert network[0].tag == "subnet" and names and len(set(names)) == len(names)
    assert not any(name.startswith("/") for name in names[:-1])
    for partition in network[1:]:
        for node in partition.findall("explicit/nodes/node"):
            check_node(node, defined, partition.get("name"))
        connexions = partition.findall("explicit/connexions/connexion")
        edges = {check_connexion(connexion, defined, links) for connexion in connexions}
        assert len(edges) == len(connexions) and all(edge[::-1] in edges for edge in edges)
    for name, (source, target, source_port, target_port, reverse) in links.items():
        assert links[reverse] == (target, source, target_port, source_port, name)
    check_merging(network, links)
    check_coverage(machine[2], defined, links)


for argument in sys.argv[1:]:
    print(argument)
    check(Path(argument))
