"""The page of `netloc draw`, in headless Chromium without a GPU."""

from __future__ import annotations

import json
import statistics
from pathlib import Path

from timing import output_of, race, routed_snapshot, selene, target

TIME_PAGE = str(Path(__file__).with_name("time-page.js"))


def time_page(source: str, rounds: int) -> dict[str, float]:
    race({f"netloc draw -i {source}": ["netloc", "draw", "-i", source, "-o", "page.html"]}, 1)
    runs = [json.loads(output_of("node", TIME_PAGE, "page.html")) for _ in range(rounds)]
    figures = {name: statistics.median(run[name] for run in runs) for name in runs[0]}
    figures["MB"] = Path("page.html").stat().st_size / 1e6
    print("  " + ", ".join(f"{name}: {value:.2f}" for name, value in figures.items()))
    return figures


def bench_draw(rounds: int) -> list[bool]:
    small, large = time_page(selene(), rounds), time_page(routed_snapshot(45198), rounds)
    rates = [value for name, value in small.items() if name.startswith("frames")]
    return [
        target("MB for Selene with its tables", small["MB"], at_most=8),
        target("s to paint Selene", small["seconds"], at_most=1),
        target("frames a second, panning Selene at its slowest zoom", min(rates), 30),
        target("s to paint 45,198 adapters", large["seconds"], at_most=3),
    ]
