#!/usr/bin/env python3
"""old_files.py FILE: check a -nodes.txt or a -draw.json by the rules of old netloc's readers.

It prints the facts in a fixed order, without ids and bandwidths.
"""

import json
import re
import sys
from pathlib import Path

ID = re.compile(r"([0-9a-f]{4}:){3}[0-9a-f]{4}")


def read_links(line, named, links, facts):
    source, *fields = line.split(",")
    while fields:
        target, total, parts, count, *fields = fields
        assert target != source, "the released reader crashes on a loopback"
        facts.append(f"edge {source} {target} {count} [{named(parts)}]")
        rates = []
        for _ in range(int(count)):
            link, port, far, width, speed, rate, text, reverse, parts, *fields = fields
            assert link not in links and re.fullmatch(r"'.*' - '.*' ?", text)
            links[link] = (source, port, target, far, reverse)
            rates.append(float(rate))
            facts.append(f"link {source} {port} {target} {far} {width}{speed} [{named(parts)}]")
        assert abs(sum(rates) - float(total)) < 1e-3
    return source


def read_text(path):
    text = path.read_text()
    assert text.endswith("\n") and not re.search(r'["\\<\0-\t\v-\x1f]', text)
    version, subnet, shelf, count, *lines = text.split("\n")[:-1]
    count, links, nodes, facts = int(count), {}, set(), []
    assert version == "1" and ID.fullmatch(subnet) and (path.parent / shelf).is_dir() and count
    partitions = lines[2 * count].split(",")

    def named(parts):
        return " ".join(sorted({partitions[int(part)] for part in parts.split(":") if part}))

    for line in lines[:count]:
        node, lid, kind, parts, description, host = line.split(",")
        assert ID.fullmatch(node) and node not in nodes and (parts or kind == "1")
        nodes.add(node)
        facts.append(f"node {node} {lid} {kind} [{named(parts)}] {description.strip()} {host}")
    assert {read_links(line, named, links, facts) for line in lines[count : 2 * count]} == nodes
    for link, (source, port, target, far, reverse) in links.items():
        assert links[reverse] == (target, far, source, port, link)
    for line in lines[2 * count + 1 :]:
        source, target, *way = line.split(",")
        assert [links[link][0] for link in way] + [target] == [source] + [links[i][2] for i in way]
        facts.append(f"path {source} {target} {' '.join(links[link][1] for link in way)}")
    return facts + [f"partition {name}" for name in partitions]


def by_id(items):
    found = {item["id"]: item for item in items}
    assert len(found) == len(items), "the viewer throws on a repeated id"
    return found


def peels_away(neighbours):
    """As the viewer lays out a tree: ring by ring, from the leaves inward."""
    rings = 0
    while ring := [node for node, others in neighbours.items() if len(others) <= 1]:
        neighbours = {
            node: others - {*ring} for node, others in neighbours.items() if node not in ring
        }
        rings += 1
    return not neighbours and rings > 1


def read_json(path):
    drawing = json.loads(path.read_text())
    nodes, edges, links = (by_id(drawing[key]) for key in ("nodes", "edges", "links"))
    shown = {name: set() for name, node in nodes.items() if not node["merged"]}
    for edge in edges.values():
        back = edges[edge["reverse"]]
        assert (back["from"], back["to"]) == (edge["to"], edge["from"]) and edge["gbits"] > 0
        assert edge["from"] in nodes and edge["links"] and set(edge["links"]) <= set(links)
        assert set(edge["subedges"]) <= set(edges)
        if edge["from"] in shown and edge["to"] in shown:
            shown[edge["from"]].add(edge["to"])
    for name, node in nodes.items():
        assert node["edges"] and all(edges[edge]["from"] == name for edge in node["edges"])
        assert all(nodes[member]["merged"] for member in node["sub"]) and "<" not in node["desc"]
        assert -1 <= node["topo"] < len(drawing["hwloctopos"])
        assert all(part < len(drawing["partitions"]) for part in node["part"])
    assert drawing["type"] != "tree" or peels_away(shown), "the viewer would hang or throw"
    return [f"{drawing['type']} of {len(shown)}"]


file = Path(sys.argv[1])
print("\n".join(sorted(read_json(file) if file.suffix == ".json" else read_text(file))))
