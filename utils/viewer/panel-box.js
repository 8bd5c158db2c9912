// SPDX-License-Identifier: BSD-3-Clause
// The panel for one switch, host, cable or folded box.
/** @import { Actions, Box, Fabric, Port, View } from "./types.js" */
import { button, element, facts, grid, pagedList } from "./dom.js";
import { census, counted, data, grouped, portLabel, titleOf } from "./model.js";
import { tableEntry } from "./route.js";

/** @param {Box} box @param {Actions} actions */
export function boxLink(box, actions) {
	return button("link", () => actions.visit(box), titleOf(box));
}

/** @param {Port | undefined} port @param {Actions} actions */
function portLink(port, actions) {
	const box = port?.node.box;
	if (!box) return port && "aggregation node";
	const label = portLabel(port).replace(box.name, () => box.label);
	return Object.assign(
		button("link", () => actions.visit(box), label),
		{ title: portLabel(port) },
	);
}

/** @param {number} count */
const unlessZero = (count) => (count ? grouped(count) : "");

/** @param {Port} port */
const lidRange = ({ lid, lmc }) => (lid ? `${lid}${lmc ? `–${lid + 2 ** lmc - 1}` : ""}` : "");

/** Its rate, and its state unless that is as it should be. @param {Port} port */
function condition({ rate, state, peer }) {
	return [peer && rate, state.toLowerCase() !== "active" && state].filter(Boolean).join(" ");
}

/** @param {Port} port @param {string} label @param {Actions} actions */
function cableLink(port, label, actions) {
	return port.peer?.node.box ? button("link", () => actions.visitCable(port), label) : label;
}

/** The hosts' LIDs that a switch sends by each port. @param {Fabric} fabric @param {Box} box */
function destinations(fabric, box) {
	const node = fabric.nodes[box.index];
	/** @type {Box[][]} */
	const all = node.ports.map(() => []);
	for (const {
		lid,
		lmc,
		node: { box: target },
	} of node.table ? fabric.ports : [])
		for (let offset = 0; lid && target?.kind === "host" && offset < 2 ** lmc; offset++) {
			const entry = tableEntry(node, lid + offset);
			if (typeof entry === "number") all[entry]?.push(target);
		}
	return all;
}

/** @param {Fabric} fabric @param {Port[]} ports */
function counterTable(fabric, ports) {
	const ids = new Set(ports.map((port) => port.id));
	const rows = fabric.data.counters
		.filter(([id]) => ids.has(id))
		.map(([id, ...values]) => [
			portLabel(fabric.ports[id]),
			values
				.flatMap((value, i) => (value ? `${data.counters[i]} ${unlessZero(value)}` : []))
				.join(", ") || "all 0",
		]);
	return rows.length
		? [element("h3", "", "Counters"), element("div", "wrapping", grid(["Port", "Values"], rows))]
		: [];
}

/** @param {Box} box @param {View} view @param {Actions} actions */
function describeSwitch(box, { fabric }, actions) {
	const node = fabric.nodes[box.index];
	const reached = destinations(fabric, box);
	const rows = box.ports.map((port) => [
		cableLink(port, String(port.number), actions),
		portLink(port.peer, actions),
		condition(port),
		unlessZero(reached[port.number].length),
		unlessZero(port.routes),
		unlessZero(port.flows),
	]);
	return [
		facts([
			["GUID", node.guid],
			["LID", lidRange(node.ports[0] ?? node.ports[1])],
			["Tier", box.kind === "switch" && !fabric.data.pitch && String(box.tier)],
			["Description", node.description],
		]),
		element("h3", "", "Ports"),
		grid(["#", "Peer", "Link", "LIDs", "Routes", "Flows"], rows),
		fabric.data.hasRoutes &&
			element(
				"p",
				"faint",
				"Routes are between two hosts’ ports; LIDs are the hosts’ that the table sends by a port.",
			),
	];
}

/** @param {Box} box @param {View} view @param {Actions} actions */
function describeHost(box, { fabric }, actions) {
	const inside = fabric.data.insides[fabric.data.insideOfHost[box.index]];
	const device = (/** @type {Port} */ port) => portLabel(port).slice(box.name.length + 1) || "port";
	const links = box.ports.map((port) => [
		cableLink(port, device(port), actions),
		port.rail >= 0 && String(port.rail),
		portLink(port.peer, actions),
		condition(port),
		lidRange(port),
	]);
	const near = box.ports.map((port, i) => {
		const { numa, gpus, affinity } = inside?.adapters[i] ?? {};
		return [device(port), numa?.join(", "), gpus?.join(", "), affinity ?? ""];
	});
	const contents = inside && [
		counted(inside.cores, "core"),
		counted(inside.numaNodes, "NUMA node"),
		counted(inside.gpus.length, "GPU"),
	];
	return [
		facts([
			["Coordinates", fabric.data.hosts[box.index][1]],
			["Inside", contents?.join(", ")],
		]),
		element("h3", "", "Adapters"),
		grid(["Device", "Rail", "Peer", "Link", "LID"], links),
		...(inside
			? [
					element("h3", "", "Next to each adapter"),
					element("div", "wrapping", grid(["Device", "NUMA", "GPUs", "Meet in"], near)),
				]
			: []),
		...(inside?.gpus.length
			? [
					element("h3", "", "GPUs"),
					grid(
						["GPU", "NUMA"],
						inside.gpus.map(({ name, numa }) => [name, numa.join(", ")]),
					),
				]
			: []),
		element("h3", "", "Identity"),
		element(
			"div",
			"wrapping",
			grid(
				["Node GUID", "Description"],
				box.ports.map(({ node }) => [node.guid, node.description]),
			),
		),
	];
}

/** @param {Box} box @param {View} view @param {Actions} actions */
export function describeBox(box, view, actions) {
	const title = element("h2", "", titleOf(box));
	if (box.children.length)
		return [
			title,
			element(
				"p",
				"",
				`${census(box).join(", ")} `,
				button("", () => actions.toggle(box), actions.isOpen(box) ? "Fold" : "Open"),
			),
			pagedList(box.children, (child) => boxLink(child, actions)),
		];
	return [
		title,
		element(
			"p",
			"",
			button("", () => actions.change({ from: box.name, leg: -1 }), "Route from here"),
			" ",
			button("", () => actions.change({ to: box.name, leg: -1 }), "Route to here"),
		),
		...(box.kind === "host" ? describeHost : describeSwitch)(box, view, actions),
		...counterTable(view.fabric, box.ports),
	];
}

/** @param {Port} port @param {View} view @param {Actions} actions */
export function describeCable(port, { fabric }, actions) {
	const ends = port.peer ? [port, port.peer] : [port];
	const rows = ends.map((end) => [
		portLink(end, actions),
		end.state,
		unlessZero(end.routes),
		unlessZero(end.flows),
	]);
	return [
		element("h2", "", "Cable"),
		facts([["Rate", port.rate && `${port.rate}${port.gbps ? `, ${port.gbps} Gb/s` : ""}`]]),
		grid(["Sent by", "State", "Routes", "Flows"], rows),
		...counterTable(fabric, ends),
	];
}

/** @param {Port[]} ports @param {Actions} actions */
export function describeBundle(ports, actions) {
	const name = (/** @type {Port} */ port) =>
		`${portLabel(port)} to ${port.peer && portLabel(port.peer)} ${port.rate}`;
	return [
		element("h2", "", counted(ports.length, "cable")),
		pagedList(ports, (port) => button("link", () => actions.visitCable(port), name(port))),
	];
}
