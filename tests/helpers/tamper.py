#!/usr/bin/env python3
"""tamper.py SOURCE SWITCH,DESTINATION,PORT...: a fabric's XML with these table entries changed.

DESTINATION is an adapter's name, with +N for a later LID of its range.
"""

import json
import subprocess
import sys
from xml.etree import ElementTree


def netloc(*arguments):
    command = ["netloc", *arguments, "-i", sys.argv[1]]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout


lids = {row["name"]: row["lid"] for row in json.loads(netloc("list", "adapters", "--json"))}
root = ElementTree.fromstring(netloc("export", "xml"))
for change in sys.argv[2:]:
    switch, destination, port = change.split(",")
    name, _, offset = destination.partition("+")
    table = root.find(f"ibfabric//*[@name='{switch}']/lft")
    digits, at = "".join(table.text.split()), 2 * (lids[name] + int(offset or 0))
    table.text = f"{digits[:at]}{int(port):02x}{digits[at + 2 :]}"
ElementTree.ElementTree(root).write(sys.stdout.buffer)
