// SPDX-License-Identifier: BSD-3-Clause
// The fabric as linked objects.
/** @import { Box, Data, Fabric, FabricData, Node, Port, Rect } from "./types.js" */

/** @type {Data} */
export const data = JSON.parse(document.getElementById("data")?.textContent ?? "");

/** @param {FabricData} source */
function linkBoxes(source) {
	/** @type {Box[]} */
	const boxes = source.boxes.map((row, id) => {
		const [kind, label, , index, x, y, width, height, switches, hosts, tier, missing = 0] = row;
		const name = row[12] ?? (kind === "host" ? source.hosts[index][0] : "");
		const parent = undefined;
		// prettier-ignore
		return {
			id, kind, label, name, index, parent, children: [], ports: [],
			x, y, width, height, switches, hosts, missing, tier,
		};
	});
	for (const box of boxes) {
		box.parent = boxes[source.boxes[box.id][2]];
		box.parent?.children.push(box);
	}
	for (const box of boxes) box.children.sort((a, b) => a.y - b.y || a.x - b.x);
	return boxes;
}

/** @param {FabricData} source @param {Node} node @param {number} id @param {number} number */
function makePort(source, node, id, number) {
	const [, state, rate, set, routes, flows, lid = 0, lmc = 0, rail = -1, guid = ""] =
		source.ports[id];
	const [name, gbps] = source.rates[rate];
	// prettier-ignore
	return {
		id, node, number, peer: undefined, state: data.states[state], rate: name, gbps,
		routes, flows, lid, lmc, rail, guid, attributes: source.attributeSets[set],
	};
}

/** @param {FabricData} source @returns {Fabric} */
export function linkFabric(source) {
	const boxes = linkBoxes(source);
	/** @type {Port[]} */
	const ports = [];
	const nodes = source.nodes.map((row) => {
		const [kind, label, guid, description, first, last, box, table, set, systemGuid] = row;
		/** @type {Node} */
		// prettier-ignore
		const node = {
			kind, label, guid, systemGuid, description, ports: [], box: boxes[box], table,
			attributes: source.attributeSets[set],
		};
		const lowest = kind === "switch" ? 0 : 1;
		for (let number = lowest, id = first; number <= last; number++, id++)
			node.ports[number] = ports[id] = makePort(source, node, id, number);
		if (node.box && node.box.kind !== "host") {
			node.box.name = label;
			node.box.ports = node.ports.slice(1);
		}
		return node;
	});
	const cables = [];
	for (const port of ports) {
		port.peer = ports[source.ports[port.id][0]];
		const [a, b] = [port.node.box, port.peer?.node.box];
		if (a && b && port.id < port.peer.id) cables.push({ port, a, b });
	}
	for (const box of boxes)
		if (box.kind === "host" && !box.missing)
			box.ports = source.hosts[box.index][2].map((id) => ports[id]);
	const ofKind = (/** @type {string} */ kind) => boxes.filter((box) => box.kind === kind);
	return {
		data: source,
		nodes,
		ports,
		boxes,
		cables,
		isOfDirectors:
			2 * ofKind("chassis").reduce((sum, box) => sum + box.switches, 0) > ofKind("switch").length,
		lacksBoxes: boxes.some((box) => box.missing),
		tops: boxes.filter((box) => !box.parent && (box.name || box.children.length)),
		smallest: boxes.reduce((least, box) => Math.min(least, box.height), 30),
		backdrop: [...ofKind("band"), ...ofKind("frame")],
	};
}

/** @param {string} marks of an overlay @param {number} id */
export function markOf(marks, id) {
	return id < marks.length ? marks.charCodeAt(id) - 48 : 0;
}

/** "leaf3:17", or "gpu07:mlx5_0" for the only port of an adapter. @param {Port} port */
export function portLabel({ node, number }) {
	const hasSeveral = node.kind === "switch" ? number > 0 : node.ports.length > 2;
	return hasSeveral ? `${node.label}:${number}` : node.label;
}

/** "12,852". toLocaleString() is many times slower, and first loads its tables. @param {number} count */
export function grouped(count) {
	return count < 1000 ? String(count) : String(count).replace(/\B(?=(\d{3})+$)/g, ",");
}

/** @param {number} count @param {string} noun */
export function counted(count, noun) {
	const ending = count === 1 ? "" : /(ch|s)$/.test(noun) ? "es" : "s";
	return `${grouped(count)} ${noun}${ending}`;
}

/** What a box holds, as "8 switches" and "20 hosts". @param {Box} box */
export function contentsOf(box) {
	const lines = [];
	if (box.switches) lines.push(counted(box.switches, "switch"));
	if (box.hosts) lines.push(counted(box.hosts, "host"));
	if (box.missing) lines.push(box.name ? "missing" : `${grouped(box.missing)} missing`);
	return lines;
}

/** "1.25 TB" @param {number} bytes */
export function inBytes(bytes) {
	const units = ["bytes", "kB", "MB", "GB", "TB", "PB", "EB"];
	const unit = units.findIndex((_, power) => bytes < 999.5 * 1000 ** power);
	return `${Number((bytes / 1000 ** unit).toPrecision(3))} ${units[unit]}`;
}

/** @param {Box | undefined} box @param {Box} holder or the box itself */
export function isWithin(box, holder) {
	while (box && box !== holder) box = box.parent;
	return box === holder;
}

/** @param {Box | undefined} box */
export function directorOf(box) {
	while (box && box.kind !== "chassis") box = box.parent;
	return box;
}

/** @param {Box} box */
export function titleOf(box) {
	return box.name || box.label || contentsOf(box).join(", ");
}

/** The boxes at a cable's ends. @param {Port} port */
export function endsOf(port) {
	return [port.node.box, port.peer?.node.box].filter((box) => box !== undefined);
}

/** @param {Rect} a @param {Rect} b */
export function overlap(a, b) {
	return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}
