"""Polling for metrics, the history, and a node's health."""

from __future__ import annotations

import json
import os
import shutil
from datetime import datetime, timedelta
from pathlib import Path

from timing import fat_tree, on_lab, output_of, race, routed_pod, routed_snapshot, target, tell_lab

SILENT_NODES = 20
HOURS = 365 * 24


def gather_afresh(name: str) -> None:
    shutil.rmtree(name, ignore_errors=True)
    output_of(*on_lab("netloc", "gather", "-o", name))


def bench_metrics(rounds: int) -> list[bool]:
    poll = on_lab("netloc", "metrics", "-o", "netloc.prom")
    wire = {"SHIM_RTT_US": "200", "SHIM_RETRY": "1", "SHIM_WAIT": "1", "NETLOC_SOURCE": "polled"}
    wire["LAB_PRELOAD"] = os.environ["SHIM"]
    with fat_tree(20):
        gather_afresh("polled")
        print("With a round trip of 200 us, and the kernel's time-outs and retries")
        commands = {
            "netloc metrics": poll,
            "ibqueryerrors --data": on_lab("ibqueryerrors", "--data", "--skip-sl"),
        }
        ours, stock = race(commands, rounds, **wire)
        for host in range(SILENT_NODES):
            tell_lab("Error", f"node{50 + 100 * host:04}", " 100")
        (sick,) = race({f"with {SILENT_NODES} silent HCAs": poll}, rounds, **wire)
    unread = Path("netloc.prom").read_text().count("\nnetloc_port_poll_failed{")
    return [
        target("times as fast as ibqueryerrors --data", stock.seconds / ours.seconds, 2.5),
        target("ports unread", unread, SILENT_NODES, SILENT_NODES),
        target("s more for the silent nodes", sick.seconds - ours.seconds, at_most=3),
    ]


def write_year() -> None:
    """Real gathers give a quiet hour, a day's faults and their repair, which are then repeated."""
    with fat_tree(20):
        gather_afresh("year")
        output_of(*on_lab("netloc", "gather", "-o", "year"))
        for verb in ("Unlink", "ReLink"):
            for name in ("spine7", *(f"node{50 + 100 * host:04}" for host in range(20))):
                tell_lab(verb, name)
            output_of("lab", "route", "lab")
            output_of(*on_lab("netloc", "gather", "-o", "year"))
    log = Path("year/history/log")
    _, quiet, faults, repair = map(json.loads, log.read_text().splitlines())
    times = [f"{datetime(2025, 1, 1) + timedelta(hours=h):%FT%TZ}" for h in range(HOURS + 1)]
    with log.open("w") as stream:
        for hour in range(HOURS):
            record = {3: faults, 9: repair}.get(hour % 24, quiet)
            record = record | {"time": times[hour + 1], "after": times[hour]}
            print(json.dumps(record, separators=(",", ":")), file=stream)
    events = 365 * (len(faults["events"]) + len(repair["events"]))
    print(f"A year of hourly gathers: {events:,} events in {log.stat().st_size / 1e6:.1f} MB")


def bench_history(rounds: int) -> list[bool]:
    write_year()
    query = ["netloc", "history", "-i", "year"]
    commands = {
        "netloc history": query,
        "netloc history --json": [*query, "--json"],
        "netloc history --hosts, 512 of them": [*query, "--hosts", "node[0001-0512]"],
    }
    slowest = max(cost.seconds for cost in race(commands, rounds))
    return [target("s for the slowest query", slowest, at_most=1)]


def write_sysfs(snapshot: str, host: str) -> None:
    shutil.rmtree("sys", ignore_errors=True)
    for adapter in json.loads(output_of("netloc", "list", "adapters", "-i", snapshot, "--json")):
        if adapter["host"] != host:
            continue
        guid = ":".join(adapter["guid"][i : i + 4] for i in range(2, 18, 4))
        files = {
            "node_guid": guid,
            "ports/1/state": "4: ACTIVE",
            "ports/1/rate": "200 Gb/sec (4X HDR)",
            "ports/1/lid": hex(adapter["lid"]),
            "ports/1/sm_lid": "0x1",
            "ports/1/counters/symbol_error": "0",
        }
        for name, value in files.items():
            path = Path("sys/class/infiniband", adapter["device"], name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(value + "\n")


def bench_health(rounds: int) -> list[bool]:
    results = []
    for snapshot, host in (routed_pod(16, 32, 16), "gpu300"), (routed_snapshot(45198), "node40000"):
        write_sysfs(snapshot, host)
        command = ["netloc", "health", "--nagios", "--sysfs", "sys", "-i", snapshot]
        (cost,) = race({f"netloc health, {snapshot}": command}, 10 * rounds)
        results.append(target("ms, with starting it", cost.seconds * 1000, at_most=20))
    return results
