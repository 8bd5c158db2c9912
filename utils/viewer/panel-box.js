// SPDX-License-Identifier: BSD-3-Clause
// The panel for one switch, host, cable or folded box.
/** @import { Actions, Annotation, Attributes, Box, Fabric, Overlay, Port, View } from "./types.js" */
/** @import { Part } from "./dom.js" */
import { annotationsOnBox, annotationsOnCable } from "./annotations.js";
import { button, element, facts, grid, pagedList } from "./dom.js";
import { boxSample, cableSample, missingSample, swatch } from "./legend.js";
import {
	contentsOf,
	counted,
	data,
	directorOf,
	grouped,
	inBytes,
	markOf,
	portLabel,
	titleOf,
} from "./model.js";
import { tableEntry } from "./route.js";

const REASONS_SHOWN = 5;

/** @param {Box} box @param {Actions} actions */
export function boxLink(box, actions, label = titleOf(box)) {
	return button("link", () => actions.visit(box), label);
}

/** A chip's name may lack its director's. @param {Port | undefined} port @param {Actions} actions */
export function portLink(port, actions) {
	if (!port) return undefined;
	const { box, kind } = port.node;
	const label = portLabel(port);
	const director = directorOf(box)?.label ?? "";
	if (!box) return kind === "aggregation" ? "aggregation node" : label;
	return boxLink(box, actions, label.includes(director) ? label : `${director}, ${label}`);
}

/** @param {Overlay} overlay @param {Annotation} annotation */
export function sampleOf(overlay, { key, ports, missing }) {
	if (ports.length) return cableSample(overlay, key);
	return (missing.length ? missingSample : boxSample)(overlay, key);
}

/** Why something is marked. @param {number[]} indices @param {View} view @param {Actions} actions */
function describeReasons(indices, { overlay }, actions) {
	const entry = (/** @type {number} */ index) => {
		const annotation = overlay.annotations[index];
		return button(
			"entry reason",
			() => actions.visitAnnotation(index),
			element("b", "", swatch(sampleOf(overlay, annotation)), annotation.kind),
			element("span", "", annotation.message),
		);
	};
	return indices.length > 0 && pagedList(indices, entry, REASONS_SHOWN);
}

/** The overlay's mark on a cable, in ink and in words. @param {Port} port @param {View} view @returns {Part} */
function describeMark(port, view) {
	const { overlay } = view;
	const key = markOf(overlay.portMarks, port.id);
	if (!key) return undefined;
	const kinds = annotationsOnCable(view, port).map((index) => overlay.annotations[index].kind);
	const words = kinds.length ? [...new Set(kinds)].join(", ") : overlay.keys[key].label;
	return element("span", "mark", swatch(cableSample(overlay, key)), words);
}

/** @param {Attributes} attributes @returns {[string, string][]} */
export function attributeFacts(attributes) {
	return Object.entries(attributes).map(([name, value]) => [name.replaceAll("_", " "), value]);
}

/** @param {number} count */
const unlessZero = (count) => (count ? grouped(count) : "");

/** @param {Port} port */
const lidRange = ({ lid, lmc }) => (lid ? `${lid}${lmc ? `–${lid + 2 ** lmc - 1}` : ""}` : "");

/** @param {Port} port @returns {Attributes} */
export function managerOf({ attributes }) {
	return Object.fromEntries(Object.entries(attributes).filter(([name]) => name.startsWith("sm_")));
}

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
				.flatMap((value, i) => {
					const [name, bytes] = data.counters[i];
					return value ? `${name} ${bytes ? inBytes(bytes * value) : grouped(value)}` : [];
				})
				.join(", ") || "all 0",
		]);
	return rows.length
		? [element("h3", "", "Counters"), element("div", "wrapping", grid(["Port", "Values"], rows))]
		: [];
}

/** What a port leads to, with what stands out about that. @param {Port} port @param {View} view @param {Actions} actions */
function describePeer(port, view, actions) {
	const { fabric, overlay } = view;
	const key = markOf(overlay.portMarks, port.id);
	const standsOut = key > 0 && data.inks[overlay.keys[key].ink].weight > 1;
	const expected = overlay.annotations.flatMap(({ key, missing }) =>
		missing.flatMap((ends) => {
			const near = ends.findIndex(([, id]) => id === port.id);
			if (near < 0) return [];
			const [box, , label] = ends[1 - near];
			return element(
				"span",
				"mark",
				swatch(missingSample(overlay, key)),
				boxLink(fabric.boxes[box], actions, label),
			);
		}),
	);
	const parts = [portLink(port.peer, actions), standsOut && describeMark(port, view), ...expected];
	return parts.some(Boolean) && element("span", "peer", parts);
}

/** @param {Box} box @param {View} view @param {Actions} actions */
function describeSwitch(box, view, actions) {
	const { fabric } = view;
	const node = fabric.nodes[box.index];
	const reached = destinations(fabric, box);
	const rows = box.ports.map((port) => [
		cableLink(port, String(port.number), actions),
		describePeer(port, view, actions),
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
			["System GUID", node.systemGuid],
			...attributeFacts({ ...node.attributes, ...managerOf(node.ports[0] ?? node.ports[1]) }),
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
function describeHost(box, view, actions) {
	const { fabric } = view;
	const inside = fabric.data.insides[fabric.data.insideOfHost[box.index]];
	const device = (/** @type {Port} */ port) => portLabel(port).slice(box.name.length + 1) || "port";
	const links = box.ports.map((port) => [
		cableLink(port, device(port), actions),
		port.rail >= 0 && String(port.rail),
		describePeer(port, view, actions),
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
		...box.ports.flatMap((port) => [
			element("h3", "", device(port)),
			facts([
				["GUID", port.node.guid],
				["Description", port.node.description],
				...attributeFacts({ ...port.node.attributes, ...port.attributes }),
			]),
		]),
	];
}

/** @param {Box} box @param {View} view @param {Actions} actions */
export function describeBox(box, view, actions) {
	const { overlay } = view;
	const key = markOf(overlay.boxMarks, box.id);
	const director = box.name ? directorOf(box) : undefined;
	const heading = [
		element("h2", "", titleOf(box)),
		director && element("p", "", "A chip of ", boxLink(director, actions)),
		describeReasons(annotationsOnBox(view, box), view, actions) ||
			(key > 0 && element("p", "", swatch(boxSample(overlay, key)), overlay.keys[key].label)),
	];
	if (box.name && box.missing)
		return [...heading, element("p", "", "It is not there. This is its place.")];
	if (box.children.length)
		return [
			...heading,
			element(
				"p",
				"",
				`${contentsOf(box).join(", ")} `,
				button("", () => actions.toggle(box), actions.isOpen(box) ? "Fold" : "Open"),
			),
			pagedList(box.children, (child) => boxLink(child, actions)),
		];
	return [
		...heading,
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
export function describeCable(port, view, actions) {
	const ends = port.peer ? [port, port.peer] : [port];
	const rows = ends.map((end) => [
		element("span", "peer", portLink(end, actions)),
		end.state,
		unlessZero(end.routes),
		unlessZero(end.flows),
	]);
	const names = [...new Set(ends.flatMap(({ attributes }) => Object.keys(attributes)))];
	const values = (/** @type {string} */ name) =>
		[...new Set(ends.map(({ attributes }) => attributes[name] ?? "-"))].join(" / ");
	const others = annotationsOnCable(view, port).filter((index) => index !== view.annotation);
	return [
		element("h2", "", "Cable"),
		describeReasons(others, view, actions) || (view.annotation < 0 && describeMark(port, view)),
		facts([["Rate", port.rate && `${port.rate}${port.gbps ? `, ${port.gbps} Gb/s` : ""}`]]),
		grid(["Sent by", "State", "Routes", "Flows"], rows),
		facts(attributeFacts(Object.fromEntries(names.map((name) => [name, values(name)])))),
		...counterTable(view.fabric, ends),
	];
}

/** Those that are marked come first. @param {Port[]} ports @param {View} view @param {Actions} actions */
export function describeBundle(ports, view, actions) {
	const keyOf = (/** @type {Port} */ { id }) => markOf(view.overlay.portMarks, id);
	const entry = (/** @type {Port} */ port) => {
		const name = `${portLabel(port)} to ${port.peer && portLabel(port.peer)} ${port.rate}`;
		return element(
			"span",
			"",
			button("link", () => actions.visitCable(port), name),
			describeMark(port, view),
		);
	};
	return [
		element("h2", "", counted(ports.length, "cable")),
		pagedList(
			[...ports].sort((a, b) => keyOf(b) - keyOf(a)),
			entry,
		),
	];
}
