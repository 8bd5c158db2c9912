// SPDX-License-Identifier: BSD-3-Clause
// Which boxes are open. A box opens by itself once what it holds can be read.
/** @import { Box, View } from "./types.js" */

/** In pixels. */
export const LEGIBLE_HEIGHT = 14;
const TILE_WIDTH = 56;
const CHASSIS_WIDTH = 260;
/** Hosts and chips wait for the user to come nearer than this. */
const FIRST_SIGHT = 1.4;

/** @param {Box} box @param {View} view @param {number} scale */
function opensAt(box, { camera, fabric }, scale) {
	const [first] = box.children;
	const isNear = camera.zoom > FIRST_SIGHT;
	if (box.kind === "tiles") return box.children.some((child) => child.width * scale >= TILE_WIDTH);
	if (box.kind === "chassis")
		return box.width * scale >= CHASSIS_WIDTH && (isNear || fabric.isOfDirectors);
	if (first.height * scale < LEGIBLE_HEIGHT) return false;
	return box.kind !== "hosts" || isNear || fabric.tops.length <= 2;
}

/** @param {View} view @param {number} scale @returns {Set<Box>} */
export function findOpen(view, scale) {
	const open = new Set();
	const consider = (/** @type {Box} */ box) => {
		if (!box.children.length || !(view.forced.get(box) ?? opensAt(box, view, scale))) return;
		open.add(box);
		box.children.forEach(consider);
	};
	view.fabric.tops.forEach(consider);
	return open;
}

/** The box itself, or the folded one that hides it. @param {Box} box @param {Set<Box>} open */
export function standIn(box, open) {
	while (box.parent && !open.has(box.parent)) box = box.parent;
	return box;
}
