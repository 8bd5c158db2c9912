"""Slurm's files, score and place."""

from __future__ import annotations

import random
from pathlib import Path

from timing import output_of, race, routed_snapshot, selene, target


def bench_jobs(rounds: int) -> list[bool]:
    source = ["-i", selene()]
    names = output_of("netloc", "list", "hosts", "--columns", "name", *source).split()
    hosts = [name for name in names if name.startswith("luna-")]
    scattered = [f"node{n:05}" for n in random.Random(1).sample(range(1, 11665), 4096)]
    Path("luna").write_text("\n".join(hosts))
    Path("some-luna").write_text("\n".join(random.Random(1).sample(hosts, 256)))
    Path("scattered").write_text("\n".join(scattered))
    exports = {
        f"export {name}": ["netloc", "export", name, *source]
        for name in ("slurm", "slurm-block", "slurm-yaml")
    }
    halo = ["netloc", "place", "--pattern", "halo", "--format", "rankfile", "--hostfile"]
    commands = {
        f"all-to-all on {len(hosts)} hosts": ["netloc", "score", "--hostfile", "luna", *source],
        "halo, 256 hosts of Selene": [*halo, "some-luna", "--slots", "16", *source],
        "halo, 4,096 of 11,664 hosts": [*halo, "scattered", "-i", routed_snapshot(11664)],
    }
    *files, score, few_hosts, many_hosts = race(exports | commands, rounds)
    return [
        target("s for a Slurm file", max(cost.seconds for cost in files), at_most=0.2),
        target("s to score all-to-all", score.seconds, at_most=1),
        target("s to place 4,096 ranks, 16 to a host", few_hosts.seconds, at_most=2),
        target("s to place 4,096 ranks, one to a host", many_hosts.seconds, at_most=2),
    ]
