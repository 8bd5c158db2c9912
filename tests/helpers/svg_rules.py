#!/usr/bin/env python3
"""svg_rules.py FILE: print each switch and host of a picture as "kind name x y".

It fails if two of them overlap, or a label is wider than its box.
"""

import sys
from xml.etree import ElementTree

SVG = "{http://www.w3.org/2000/svg}"

for group in ElementTree.parse(sys.argv[1]).iter(f"{SVG}g"):
    parts, boxes = list(group), []
    for rect, label in zip(parts, parts[1:], strict=False):
        if rect.tag != f"{SVG}rect" or rect.find(f"{SVG}title") is None:
            continue
        x, y, width, height = (float(rect.get(name)) for name in ("x", "y", "width", "height"))
        name = rect.findtext(f"{SVG}title")
        assert 0.602 * len(label.text) * float(label.get("font-size")) <= width, name
        boxes.append((x, y, width, height, name))
        print(rect.get("class"), name, round(x + width / 2, 1), round(y + height / 2, 1))
    boxes.sort()
    for i, (x, y, width, height, name) in enumerate(boxes):
        for left, top, _, tall, other in boxes[i + 1 :]:
            if left >= x + width:
                break
            assert top >= y + height or top + tall <= y, f"{name} overlaps {other}"
