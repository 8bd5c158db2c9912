// SPDX-License-Identifier: BSD-3-Clause
// The way that a line takes between two boxes, as x and y in turn, in the layout's units.
/** @import { Box } from "./types.js" */
import { clamp } from "./camera.js";

const CURVE_STEPS = 14;

/** @param {Box} box */
const middle = (box) => box.x + box.width / 2;

/** A curve that leaves both ends in one direction. @param {number[]} ends @param {number} left @param {number} up */
function arch([x1, y1, x2, y2], left, up) {
	const points = [];
	for (let step = 0; step <= CURVE_STEPS; step++) {
		const t = step / CURVE_STEPS;
		const [along, aside] = [t * t * (3 - 2 * t), 3 * t * (1 - t)];
		points.push(x1 + (x2 - x1) * along - left * aside, y1 + (y2 - y1) * along - up * aside);
	}
	return points;
}

/** A long cable along a row or a column bends, to miss the switches between its ends. */
function meshPath(/** @type {Box} */ a, /** @type {Box} */ b, /** @type {number} */ pitch) {
	const ends = [middle(a), a.y + a.height / 2, middle(b), b.y + b.height / 2];
	const [across, down] = [Math.abs(ends[2] - ends[0]), Math.abs(ends[3] - ends[1])];
	const bend = 0.3 * pitch + 0.03 * (across + down);
	if (across < 1 && down > 1.2 * pitch) return arch(ends, 1.5 * bend, 0);
	return down < 1 && across > 1.5 * pitch ? arch(ends, 0, 0.8 * bend) : ends;
}

/** A box that holds others takes a cable straight, if it can. @param {Box} box @param {Box} other @param {number} x */
function anchor(box, other, x = middle(other)) {
	const aside = x - middle(box);
	if (!box.children.length || (other.children.length && other.width > box.width))
		return middle(box);
	if (Math.abs(aside) < 0.6 * box.width) return clamp(x, box.x, box.x + box.width);
	return middle(box) + (Math.sign(aside) * box.width) / 8;
}

/** In a grid of several rows, a cable runs beside its column to the edge. @param {Box} box @param {boolean} isDownward */
function wayOut(box, isDownward) {
	const { parent } = box;
	if (box.children.length || (parent?.kind !== "stack" && parent?.kind !== "hosts"))
		return undefined;
	const [first, last] = [parent.children[0], parent.children[parent.children.length - 1]];
	const [x, y] = [box.x - box.height / 4, box.y + box.height / 2];
	return first.y === last.y
		? undefined
		: [
				[box.x, y],
				[x, y],
				[x, isDownward ? parent.y + parent.height : parent.y],
			];
}

/** A leaf among tiles has others above it, so its uplinks run beside their column. @param {Box} box @param {Box} other */
function wayOffTiles(box, other) {
	const tile = box.parent?.kind === "stack" ? box.parent : box;
	const tiles = tile.parent;
	if (tiles?.kind !== "tiles" || other.y >= tiles.y) return undefined;
	const column = tiles.children.reduce((widest, { width }) => Math.max(widest, width), 0);
	const [x, y] = [middle(tile) - 0.54 * column, box.y + box.height / 2];
	return [
		[box.x, y],
		[x, y],
		[x, tiles.y],
	];
}

/** @param {Box} a @param {Box} b @param {number} pitch of a mesh, or 0 */
export function pathBetween(a, b, pitch) {
	if (a === b) {
		const reach = Math.min(a.width, a.height) / 4;
		return arch([middle(a) - reach, a.y, middle(a) + reach, a.y], 0, 3 * reach);
	}
	if (pitch) return meshPath(a, b, pitch);
	if (a.y > b.y + b.height) [a, b] = [b, a];
	if (a.y + a.height < b.y) {
		const [down, up] = [wayOut(a, true), wayOffTiles(b, a) ?? wayOut(b, false)];
		return [
			...(down ?? [[anchor(a, b, up?.[2][0]), a.y + a.height]]),
			...(up?.reverse() ?? [[anchor(b, a, down?.[2][0]), b.y]]),
		].flat();
	}
	const ends = [anchor(a, b), a.y, anchor(b, a), b.y];
	return arch(ends, 0, Math.min(a.height, 30) + Math.abs(ends[2] - ends[0]) / 12);
}

/** How far right and down a line goes that is shifted to one side. @param {number[]} path @param {number} shift */
export function offsetOf(path, shift) {
	const [dx, dy] = [path[path.length - 2] - path[0], path[path.length - 1] - path[1]];
	const length = Math.hypot(dx, dy) || 1;
	return [(shift * dy) / length, (-shift * dx) / length];
}

/** @param {number[]} path @param {number} x @param {number} y @param {number} shift of its line */
export function distanceToPath(path, x, y, shift) {
	const [right, down] = offsetOf(path, shift);
	let least = Infinity;
	for (let i = 2; i < path.length; i += 2) {
		const [dx, dy] = [path[i] - path[i - 2], path[i + 1] - path[i - 1]];
		const [px, py] = [x - right - path[i - 2], y - down - path[i - 1]];
		const t = clamp((px * dx + py * dy) / (dx * dx + dy * dy || 1), 0, 1);
		least = Math.min(least, Math.hypot(px - t * dx, py - t * dy));
	}
	return least;
}
