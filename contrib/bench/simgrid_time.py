"""Print when the last of some flows ends, by SimGrid's max-min sharing without latency.

Standard input is JSON: for each flow its bytes, and the bytes a second of each link on its way.
"""

import json
import sys

import simgrid  # type: ignore[import]

SETTINGS = (
    "network/model:CM02",
    "network/crosstraffic:0",
    "network/TCP-gamma:0",
    "surf/precision:1e-15",
)


def main() -> None:
    flows: list[tuple[int, dict[str, float]]] = json.load(sys.stdin)
    engine = simgrid.Engine(["bench", "--log=root.thres:error", *(f"--cfg={s}" for s in SETTINGS)])
    zone = simgrid.NetZone.create_full_zone("fabric")
    rates = {name: rate for _, path in flows for name, rate in path.items()}
    links = {name: zone.create_link(name, rate).seal() for name, rate in rates.items()}
    transfers = []
    for number, (size, path) in enumerate(flows):
        sender, receiver = (zone.create_host(f"{end}{number}", 1).seal() for end in "sr")
        route = [simgrid.LinkInRoute(links[name]) for name in path]
        zone.add_route(sender.netpoint, receiver.netpoint, None, None, route, False)
        transfers.append((sender, receiver, size))
    zone.seal()

    def send_all() -> None:
        for transfer in [simgrid.Comm.sendto_async(*arguments) for arguments in transfers]:
            transfer.wait()

    simgrid.Actor.create("job", transfers[0][0], send_all)
    engine.run()
    print(engine.clock)


if __name__ == "__main__":
    main()
