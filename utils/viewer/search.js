// SPDX-License-Identifier: BSD-3-Clause
// Finding boxes by name, GUID, LID or host list.
/** @import { Box, Fabric, Port } from "./types.js" */
import { expandHostlist } from "./hostlist.js";
import { portLabel } from "./model.js";

/** @typedef {{box: Box, port?: Port}} Hit a box, or one port of it */

/** @type {WeakMap<Fabric, Map<string, Hit[]>>} */
const nameIndexes = new WeakMap();

/** An aggregation node is found at its switch. @param {Port} port @returns {Hit[]} */
function hitAt(port) {
	const box = port.node.box ?? port.peer?.node.box;
	return box ? [{ box, port }] : [];
}

/** @param {Fabric} fabric */
function nameIndex(fabric) {
	let index = nameIndexes.get(fabric);
	if (index) return index;
	nameIndexes.set(fabric, (index = new Map()));
	for (const box of fabric.boxes) {
		const name = box.name.toLowerCase();
		if (name) index.set(name, [...(index.get(name) ?? []), { box }]);
	}
	return index;
}

/** @param {Fabric} fabric @param {string} word in lower case @returns {Hit[]} */
function findAddress(fabric, word) {
	const lid = Number(/^lid:?(\d+|0x[\da-f]+)$/.exec(word)?.[1] ?? /^[1-9]\d{0,4}$/.exec(word)?.[0]);
	if (lid)
		return fabric.ports
			.filter((port) => port.lid && lid >= port.lid && lid < port.lid + 2 ** port.lmc)
			.flatMap(hitAt);
	if (!/^(0x[\da-f]{1,16}|[\da-f]{16}|([\da-f]{4}:){3}[\da-f]{4})$/.test(word)) return [];
	const guid = `0x${word.replace(/^0x|:/g, "").padStart(16, "0")}`;
	const port =
		fabric.ports.find((port) => port.guid === guid) ??
		fabric.nodes.find((node) => node.guid === guid)?.ports.find((port) => port?.peer);
	if (port?.node.kind !== "switch") return port ? hitAt(port) : [];
	return hitAt(port.node.ports[0]);
}

/** What one whole name means: as `netloc route` reads it. @param {Fabric} fabric @param {string} name */
export function findExactly(fabric, name) {
	const word = name.trim().toLowerCase();
	const [head] = word.split(":");
	const index = nameIndex(fabric);
	const named = index.get(head) ?? index.get(head.split(".")[0]) ?? [];
	if (named.length && head === word) {
		const exact = named.filter(({ box }) => box.name === name.trim());
		return exact.length ? exact : named;
	}
	const ports = named
		.flatMap(({ box }) => box.ports)
		.filter((port) =>
			[portLabel(port), port.node.label, `${port.node.label}:${port.number}`].some(
				(label) => label.toLowerCase() === word,
			),
		);
	return ports.length ? ports.flatMap(hitAt) : findAddress(fabric, word);
}

/**
 * @param {Fabric} fabric @param {string} part in lower case
 * @param {boolean} isLastResort look in GUIDs and descriptions too, if no name has it
 * @returns {Hit[]}
 */
function findContaining(fabric, part, isLastResort) {
	const boxes = new Set(fabric.boxes.filter((box) => box.name.toLowerCase().includes(part)));
	for (const { box, guid, description } of isLastResort && !boxes.size ? fabric.nodes : [])
		if (box && (guid.includes(part) || description.toLowerCase().includes(part))) boxes.add(box);
	return [...boxes].map((box) => ({ box }));
}

/**
 * A list finds just its names; anything else that is no whole name finds what contains it.
 * @param {Fabric} fabric @param {string} query
 * @returns {{hits: Hit[], problem: string}}
 */
export function search(fabric, query) {
	const text = query.trim().replace(/^lid\s+/i, "lid:");
	const exact = findExactly(fabric, text);
	// A bare number may be a LID as well as part of a name.
	const isWhole = exact.length > 0 && !/^\d+$/.test(text);
	if (isWhole || !text) return { hits: exact, problem: "" };
	const named = findContaining(fabric, text.toLowerCase(), !exact.length);
	const hits = [...exact, ...named.filter(({ box }) => !exact.some((hit) => hit.box === box))];
	if (hits.length) return { hits, problem: "" };
	try {
		const index = nameIndex(fabric);
		const names = [...new Set(expandHostlist(text))];
		const found = names.map((name) =>
			names.length < 100 ? findExactly(fabric, name) : (index.get(name.toLowerCase()) ?? []),
		);
		const missing = names.filter((_, i) => !found[i].length);
		const more = missing.length > 5 ? ` and ${missing.length - 5} more` : "";
		const problem = `Not on this fabric: ${missing.slice(0, 5).join(", ")}${more}.`;
		return { hits: found.flat(), problem: missing.length ? problem : "" };
	} catch (error) {
		if (error instanceof RangeError) return { hits: [], problem: error.message };
		throw error;
	}
}
