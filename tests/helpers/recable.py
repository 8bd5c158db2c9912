#!/usr/bin/env python3
"""recable.py CHANGE... <NET: a net file of generate.py's, changed. A PORT is like leaf1:5.

One chip of a switch with planes is like leaf1/U3.

cut,PORT   rate,PORT,1xHDR   swap,PORT,PORT   join,PORT,PORT   remove,NODE   replace,NODE
"""

import re
import sys

text = sys.stdin.read()
HEAD = re.compile(r'^((?:Switch|Ca)\t\d+ "(\S+)"\t# "(?:MF0;)?([^:"]*).*)$', re.MULTILINE)
heads, ids, cables = {}, {}, {}
for record in text.split("\n\n")[:-1]:
    head = HEAD.search(record)
    heads[head[2]] = record[: head.end()]
    ids[head[3].replace(" ", ":")] = head[2]
    ids[head[3] + head[1].rstrip('"')[-3:]] = head[2]
    for number, peer, far, rate in re.findall(r'(?m)^\[(\d+)\]\t"(\S+)"\[(\d+)\].* (\S+)$', record):
        cables[head[2], int(number)] = (peer, int(far)), rate


def port(name):
    node, _, number = name.rpartition(":")
    return (ids[name], 1) if name in ids else (ids[node], int(number))


def cut(end):
    other, rate = cables.pop(end)
    del cables[other]
    return other, rate


def join(a, b, rate="4xHDR"):
    cables[a], cables[b] = (b, rate), (a, rate)


for verb, *names in (change.split(",") for change in sys.argv[1:]):
    if verb == "cut":
        cut(port(names[0]))
    elif verb == "rate":
        join(port(names[0]), cables[port(names[0])][0], names[1])
    elif verb == "join":
        join(*map(port, names))
    elif verb == "swap":
        first, second = cut(port(names[0])), cut(port(names[1]))
        join(port(names[0]), *second)
        join(port(names[1]), *first)
    else:
        old = ids[names[0]]
        new = old.replace("-02", "-06")
        head = heads.pop(old)
        for end in [end for end in cables if end[0] == old]:
            other = cut(end)
            if verb == "replace":
                join((new, end[1]), *other)
        if verb == "replace":
            heads[new] = head.replace(old, new).replace("=0x20000", "=0x60000")

for node, head in sorted(heads.items()):
    ends = sorted(end for end in cables if end[0] == node)
    if ends:
        print(head)
        for end in ends:
            (peer, far), rate = cables[end]
            own = "lid 0 lmc 0 " if node.startswith("H") else ""
            print(f'[{end[1]}]\t"{peer}"[{far}]\t# {own}"" lid 0 {rate}')
        print()
