#!/usr/bin/env python3
"""campaign.py SEED PAIRS SHAPE...: plant faults in the lab, and see that `netloc check` names each.

Each fault is planted alone, and then PAIRS of them together, or with "all" every two. ENGINE
names opensm's routing engine.
"""

import itertools
import json
import os
import random
import subprocess
import sys


def run(*command, text=None, allowed=(0,)):
    done = subprocess.run(
        command, input=text, text=True, capture_output=True, check=False, timeout=300
    )
    assert done.returncode in allowed, (command, done.stdout, done.stderr)
    return done


dice = random.Random(int(sys.argv[1]))
net = run("generate.py", *sys.argv[3:]).stdout
links = json.loads(run("netloc", "list", "links", "--json", "-i", "-", text=net).stdout)
# The scan starts at the first HCA, so that and its leaf must stay.
own = links[0]["a"]["name"].split(":")[0], links[0]["b"]["name"]
of_hosts = [link for link in links if ":" in link["a"]["name"]]
uplinks = [link for link in links if link["a"]["name"].startswith("leaf")]
has_rails = any(link["a"]["name"].endswith("_1") for link in of_hosts)


def port(end):
    return f"{end['name']}:{end['port']}"


def choose(cables, taken):
    """A cable that shares no host and no switch with another fault."""
    while True:
        link = dice.choice(cables)
        names = {link["a"]["name"].split(":")[0], link["b"]["name"]}
        if not names & taken:
            taken |= names
            return link


# Each gives a change of cables, a line for the simulator, and the kind and words of its finding.
def dead_spine(taken):
    name = choose(uplinks, taken)["b"]["name"]
    return f"remove,{name}", None, "missing-switch", [f"{name} is missing"]


def dead_leaf(taken):
    name = choose(of_hosts, taken)["b"]["name"]
    taken |= {link["a"]["name"].split(":")[0] for link in of_hosts if link["b"]["name"] == name}
    return f"remove,{name}", None, "missing-switch", [f"{name} is missing"]


def dead_uplink(taken):
    link = choose(uplinks, taken)
    return f"cut,{port(link['a'])}", None, "missing-cable", [port(link["a"]), port(link["b"])]


def dead_rail(taken):
    link = choose(of_hosts, taken)
    return f"cut,{port(link['b'])}", None, "missing-rail", [link["a"]["name"], port(link["b"])]


def swapped_rails(taken):
    second = None
    while not second:
        trial = set(taken)
        first = choose(of_hosts, trial)
        host = first["a"]["name"].split(":")[0] + ":"
        others = [link for link in of_hosts if link["a"]["name"].startswith(host)]
        second = next((link for link in others if link["b"]["name"] not in trial), None)
    taken |= trial | {second["b"]["name"]}
    names = [first["a"]["name"], second["a"]["name"]]
    return f"swap,{names[0]},{names[1]}", None, "miswired-rail", names


def narrow_cable(taken):
    link = choose(of_hosts + uplinks, taken)
    return f"rate,{port(link['b'])},1xHDR", None, "slow-link", [port(link["b"]), "1xHDR"]


def rising_errors(taken):
    end = choose(of_hosts + uplinks, taken)["b"]
    line = f'PerformanceSet "{{{end["name"]}}}"[{end["port"]}]'
    line += " PortCounters.SymbolErrorCounter={count}"
    return None, line, "port-errors", [port(end), "symbol_errors"]


def hung_switch(taken):
    name = choose(dice.choice([of_hosts, uplinks]), taken)["b"]["name"]
    taken |= {link["a"]["name"].split(":")[0] for link in of_hosts if link["b"]["name"] == name}
    return None, f'Error "{{{name}}}" 100', "scan-failed", [f"{name} has links"]


ids = {end["name"]: "S-" + end["guid"][2:] for link in links for end in (link["a"], link["b"])}


def gather_twice(faults):
    changes = [change for change, *_ in faults if change]
    with open("campaign.net", "w") as file:
        file.write(run("recable.py", *changes, text=net).stdout)
    run("lab", "up", "sim", "campaign.net")
    try:
        run("lab", "route", "sim", "-R", os.environ.get("ENGINE", "minhop"))
        for count in 100, 200:
            for _, line, *_ in faults:
                if line:
                    run("lab", "console", "sim", line.format(count=count, **ids))
            scan = "netloc", "gather", "-o", "snapshot", "--counters"
            run("lab", "run", "sim", *scan, "--timeout", "20", "--retries", "1", allowed=(0, 1))
    finally:
        run("lab", "down", "sim")
    done = run("netloc", "check", "-i", "snapshot", "--json", allowed=(0, 1))
    findings = json.loads(done.stdout)["findings"]
    return done.returncode, [finding for finding in findings if finding["severity"] != "info"]


def trial(kinds):
    taken = set(own)
    faults = [kind(taken) for kind in kinds]
    status, findings = gather_twice(faults)
    told = [(finding["kind"], finding["message"]) for finding in findings]
    assert status == 1, faults
    for _, _, kind, words in faults:
        named = [one for one in told if one[0] == kind and all(word in one[1] for word in words)]
        assert len(named) == 1, (faults, told)
        told.remove(named[0])
    # opensm's minhop makes one when it routes around what is missing.
    loops = [one for one in told if one[0] == "credit-loop"]
    assert told == loops, (faults, told)
    assert gather_twice([]) == (0, []), faults
    return len(loops)


kinds = [dead_spine, dead_leaf, dead_uplink, narrow_cable, rising_errors, hung_switch]
if has_rails:
    kinds += [dead_rail, swapped_rails]
pairs = list(itertools.combinations_with_replacement(kinds, 2))
if sys.argv[2] != "all":
    pairs = dice.sample(pairs, int(sys.argv[2]))
assert gather_twice([]) == (0, [])
loops = sum(trial(some) for some in [(kind,) for kind in kinds] + pairs)
print(f"{len(kinds)} faults and {len(pairs)} pairs named; {loops} credit loops besides")
