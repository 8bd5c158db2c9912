// SPDX-License-Identifier: BSD-3-Clause
// Finding boxes by name, GUID, LID or host list.
/** @import { Box, Fabric, Node, Port } from "./types.js" */
import { readAddress } from "./address.js";
import { expandHostlist } from "./hostlist.js";
import { directorOf } from "./model.js";

/** @typedef {{box: Box, port?: Port, lid?: number, address?: string}} Hit a box, or one port of it */

/** @type {WeakMap<Fabric, Map<string, Hit[]>>} */
const nameIndexes = new WeakMap();

/** A node without a box is found at its switch. @param {Port} port @returns {Hit[]} */
function hitAt(port) {
	const box = port.node.box ?? port.peer?.node.box;
	return box ? [{ box, port }] : [];
}

/** @param {string} name */
const shortName = (name) => name.toLowerCase().split(".")[0];

/** By short name. @param {Fabric} fabric */
function nameIndex(fabric) {
	let index = nameIndexes.get(fabric);
	if (index) return index;
	nameIndexes.set(fabric, (index = new Map()));
	for (const box of fabric.boxes) {
		const name = shortName(box.name);
		if (name) index.set(name, [...(index.get(name) ?? []), { box }]);
	}
	return index;
}

/** It may differ in case, and add or leave out the domain. @param {Fabric} fabric @param {string} name */
function findNamed(fabric, name) {
	const word = name.toLowerCase();
	const named = (nameIndex(fabric).get(shortName(name)) ?? []).filter(({ box }) => {
		const own = box.name.toLowerCase();
		return own === word || own.startsWith(`${word}.`) || word.startsWith(`${own}.`);
	});
	const exact = named.filter(({ box }) => box.name === name);
	return exact.length ? exact : named;
}

/** @param {Node} node */
function hitOn({ kind, ports }) {
	const port = kind === "switch" ? ports[0] : (ports.find((port) => port?.peer) ?? ports[1]);
	return port ? hitAt(port) : [];
}

/** @param {Fabric} fabric @param {(guid: string, lid: number, lmc: number) => boolean} fits @returns {Hit[]} */
function findPorts({ ports, boxes, data }, fits) {
	const own = ports.find(({ guid, lid, lmc }) => fits(guid, lid, lmc));
	if (own) return ports.filter(({ guid, lid, lmc }) => fits(guid, lid, lmc)).flatMap(hitAt);
	const [box = -1, port = -1] = data.aliases.find(([, , ...address]) => fits(...address)) ?? [];
	if (ports[port]) return hitAt(ports[port]);
	return boxes[box] ? [{ box: boxes[box] }] : [];
}

/** Of a system image GUID that a director's chips share, the director. @param {Fabric} fabric @param {string} guid @returns {Hit[]} */
function findGuid(fabric, guid) {
	const ports = findPorts(fabric, (own) => own === guid);
	const nodes = ports.length
		? ports
		: fabric.nodes.filter((node) => node.guid === guid).flatMap(hitOn);
	if (nodes.length) return nodes;
	const system = fabric.nodes.filter((node) => node.systemGuid === guid && node.box).flatMap(hitOn);
	const director = directorOf(system[0]?.box);
	return director ? [{ box: director }] : system;
}

/** Each thing that it may mean. @param {Fabric} fabric @param {string} text @returns {Hit[]} */
function findAddress(fabric, text) {
	const { guid, lids } = readAddress(text);
	const byLid = lids.flatMap((lid) =>
		findPorts(fabric, (_, first, lmc) => first > 0 && lid >= first && lid < first + 2 ** lmc).map(
			(hit) => ({ ...hit, lid, address: `LID ${lid}` }),
		),
	);
	const byGuid = guid
		? findGuid(fabric, guid).map((hit) => ({ ...hit, address: `GUID ${guid}` }))
		: [];
	return [...byGuid, ...byLid.filter(({ port }) => !byGuid.some((hit) => hit.port === port))];
}

/** What one whole name means: as `netloc where` reads it. @param {Fabric} fabric @param {string} name @returns {Hit[]} */
export function findExactly(fabric, name) {
	const text = name.trim();
	const [head, ...rest] = text.split(":");
	const named = findNamed(fabric, head);
	if (named.length && !rest.length) return named;
	const ports = named.flatMap(({ box }) =>
		box.ports.filter((port) =>
			[port.node.label, `${port.node.label}:${port.number}`].includes(
				[box.name, ...rest].join(":"),
			),
		),
	);
	if (ports.length) return ports.flatMap(hitAt);
	const hits = findAddress(fabric, text);
	const [, address, number] = /^(.+):([1-9]\d*)$/.exec(text) ?? [];
	if (hits.length || !address) return hits;
	return findAddress(fabric, address).flatMap(({ box }) =>
		box.kind === "switch" && box.ports[Number(number) - 1]
			? hitAt(box.ports[Number(number) - 1])
			: [],
	);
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
	const text = query.trim();
	const exact = findExactly(fabric, text);
	// A bare number may be a LID as well as part of a name.
	const isWhole = exact.length > 0 && !/^\d+$/.test(text);
	if (isWhole || !text) return { hits: exact, problem: "" };
	const named = findContaining(fabric, text.toLowerCase(), !exact.length);
	const hits = [...exact, ...named.filter(({ box }) => !exact.some((hit) => hit.box === box))];
	if (hits.length) return { hits, problem: "" };
	try {
		const names = [...new Set(expandHostlist(text))];
		const found = names.map((name) =>
			names.length < 100 ? findExactly(fabric, name) : findNamed(fabric, name),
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
