// SPDX-License-Identifier: BSD-3-Clause
// Cables joined into lines: a strand for two boxes that show, a trunk for the two that hold those.
/** @import { Box, Fabric, Overlay, Port, Rect } from "./types.js" */
import { around } from "./camera.js";
import { standIn } from "./folding.js";
import { markOf } from "./model.js";

/**
 * @typedef {{a: Box, b: Box, ports: Port[], keys: Map<number, number>}} Strand keys count cables
 * @typedef {Strand & {strands: Strand[], bounds: Rect}} Trunk
 */

/** @param {Box} box */
function trunkEnd(box) {
	return box.parent?.kind === "stack" || box.parent?.kind === "hosts" ? box.parent : box;
}

/**
 * @template T
 * @param {Map<number, T>} lines @param {Box} a @param {Box} b
 * @param {(a: Box, b: Box) => T} make
 */
function lineBetween(lines, a, b, make) {
	const id = Math.min(a.id, b.id) * 2 ** 24 + Math.max(a.id, b.id);
	let line = lines.get(id);
	if (!line) lines.set(id, (line = make(a, b)));
	return line;
}

/** @param {Box} a @param {Box} b @returns {Strand} */
const makeStrand = (a, b) => ({ a, b, ports: [], keys: new Map() });

/** @param {Box} a @param {Box} b @returns {Trunk} */
const makeTrunk = (a, b) => ({ ...makeStrand(a, b), strands: [], bounds: around([a, b]) });

/** @param {Fabric} fabric @param {Set<Box>} open @param {Overlay} overlay @returns {Trunk[]} */
export function bundle(fabric, open, overlay) {
	/** @type {Map<number, Strand>} */
	const strands = new Map();
	/** @type {Map<number, Trunk>} */
	const trunks = new Map();
	for (const cable of fabric.cables) {
		const [a, b] = [standIn(cable.a, open), standIn(cable.b, open)];
		if (a === b && a.children.length) continue;
		const strand = lineBetween(strands, a, b, makeStrand);
		const key = markOf(overlay.portMarks, cable.port.id);
		strand.ports.push(cable.port);
		strand.keys.set(key, (strand.keys.get(key) ?? 0) + 1);
	}
	for (const strand of strands.values()) {
		const trunk = lineBetween(trunks, trunkEnd(strand.a), trunkEnd(strand.b), makeTrunk);
		trunk.strands.push(strand);
		for (const port of strand.ports) trunk.ports.push(port);
		for (const [key, count] of strand.keys) trunk.keys.set(key, (trunk.keys.get(key) ?? 0) + count);
	}
	return [...trunks.values()];
}

/** @typedef {{a: Box, b: Box, key: number, annotation: number}} MissingStrand */

/** Of those between two boxes, the one that matters most. @param {Fabric} fabric @param {Set<Box>} open @param {Overlay} overlay */
export function bundleMissing({ boxes }, open, { annotations }) {
	/** @type {Map<number, MissingStrand>} */
	const strands = new Map();
	annotations.forEach(({ key, missing }, annotation) => {
		for (const ends of missing) {
			const [a, b] = ends.map(([id]) => standIn(boxes[id], open));
			if (a === b) continue;
			const strand = lineBetween(strands, a, b, () => ({ a, b, key, annotation }));
			if (key > strand.key) Object.assign(strand, { key, annotation });
		}
	});
	return [...strands.values()];
}

const STRANDS_MAX = 400;
const PIXELS_PER_STRAND = 2.5;

/** A trunk parts once its strands have room. @param {Trunk} trunk @param {number} scale */
export function isParted({ a, b, strands }, scale) {
	const ends = [a, b].filter((end) => end.children.length).map((end) => end.width);
	const room = Math.min((Math.min(...ends) * scale) / PIXELS_PER_STRAND, STRANDS_MAX);
	return a === b || strands.length === 1 || strands.length <= room;
}
