"""check and diff."""

from __future__ import annotations

import subprocess

from timing import race, routed_snapshot, selene, target

# It crashes after its verdict, so the verdict is what shows that it ran.
IBDMCHK = """cd selene-lab/opensm; ulimit -c 0
stdbuf -oL ibdmchk -s opensm-subnet.lst -f opensm.fdbs -m opensm.mcfdbs 2>&1 |
grep 'credit loops'"""


def check_and_diff(snapshot: str) -> dict[str, list[str]]:
    return {
        "netloc check": ["netloc", "check", "-i", snapshot],
        "netloc diff": ["netloc", "diff", snapshot, snapshot],
    }


def bench_check(rounds: int) -> list[bool]:
    print("Selene")
    check, diff, rival = race(check_and_diff(selene()) | {"ibdmchk": ["sh", "-c", IBDMCHK]}, rounds)
    plan = f"{selene()}.csv"
    subprocess.run(["netloc", "export", "plan", "-i", selene(), "-o", plan], check=True)
    (planned,) = race(
        {"netloc check --plan": ["netloc", "check", "-i", selene(), "--plan", plan]}, rounds
    )
    print("A fat tree of 11,664 hosts")
    large_check, large_diff = race(check_and_diff(routed_snapshot(11664)), rounds)
    return [
        target("times as fast as ibdmchk", rival.seconds / check.seconds, 100),
        target("s more with a plan", planned.seconds - check.seconds, at_most=1),
        target("MB", check.megabytes, at_most=100),
        target("s for 11,664 hosts", large_check.seconds, at_most=3),
        target("a diff over a check, Selene", diff.seconds / check.seconds, at_most=1),
        target("a diff over a check, 11,664", large_diff.seconds / large_check.seconds, at_most=1),
    ]
