// SPDX-License-Identifier: BSD-3-Clause
// The cables, in the overlay's inks.
/** @import { Box, Overlay, Port, View } from "./types.js" */
/** @import { Brush } from "./brush.js" */
/** @import { Strand, Trunk } from "./bundles.js" */
import { isParted } from "./bundles.js";
import { around, visibleRect } from "./camera.js";
import { markOf, overlap } from "./model.js";
import { pathBetween } from "./paths.js";

/** Parallel cables come apart between boxes of this height, in pixels. */
const APART_HEIGHT = 34;
const APART_MAX = 12;
const STRANDS_SHOWN = 1200;

/**
 * @typedef {object} Line
 * @property {number[]} path
 * @property {number} shift to one side, in pixels
 * @property {number} key
 * @property {number} cables
 * @property {Port[]} ports all that it joins, whatever their keys
 * @property {boolean} isFar across a mesh
 */

/** One line for each key, or for each cable. @returns {Line[]} */
function linesOf(
	/** @type {Strand} */ strand,
	/** @type {View} */ view,
	/** @type {number} */ scale,
) {
	const { a, b, ports, keys } = strand;
	const { pitch } = view.fabric.data;
	const path = pathBetween(a, b, pitch);
	const isFar = pitch > 0 && Math.hypot(a.x - b.x, a.y - b.y) > 2.2 * pitch;
	const areMembers = !a.children.length && !b.children.length;
	const isChosen = a === view.selected || b === view.selected;
	const isNear = Math.min(a.height, b.height) * scale >= APART_HEIGHT;
	if (areMembers && ports.length <= APART_MAX && (isChosen || isNear))
		return ports.map((port, i) => {
			const key = markOf(view.overlay.portMarks, port.id);
			return {
				path,
				shift: 5 * (i - (ports.length - 1) / 2),
				key,
				cables: 1,
				ports: [port],
				isFar,
			};
		});
	const parts = view.overlay.isGraded
		? [[Math.max(...keys.keys()), ports.length]]
		: [...keys].sort();
	return parts.map(([key, cables], i) => {
		return { path, shift: 5 * (i - (parts.length - 1) / 2), key, cables, ports, isFar };
	});
}

/** Those on the screen, the plainest first. @param {Trunk[]} trunks @param {View} view @param {Brush} brush */
export function visibleLines(trunks, view, brush) {
	const { scale } = brush.viewport;
	const seen = visibleRect(brush.viewport);
	// A curve strays from between its ends.
	const slack = (/** @type {Strand} */ { a, b }) =>
		view.fabric.data.pitch || a.y === b.y ? 150 : 0;
	const isSeen = (/** @type {Strand} */ strand, bounds = around([strand.a, strand.b])) =>
		overlap(bounds, {
			...seen,
			width: seen.width + slack(strand),
			height: seen.height + slack(strand),
		});
	const shown = trunks.filter((trunk) => isSeen(trunk, trunk.bounds));
	const parted = shown.flatMap((trunk) =>
		isParted(trunk, scale) ? trunk.strands.filter((strand) => isSeen(strand)) : [trunk],
	);
	// In a crowd, the trunks between tiers of switches close up again.
	const isLocal = (/** @type {Trunk} */ { a, b }) => a === b || a.hosts + b.hosts > 0;
	const calm = () =>
		shown.flatMap((trunk) => (isLocal(trunk) && isParted(trunk, scale) ? trunk.strands : [trunk]));
	return (parted.length > STRANDS_SHOWN ? calm() : parted)
		.flatMap((strand) => linesOf(strand, view, scale))
		.sort((a, b) => a.key - b.key);
}

/** @param {Brush} brush @param {Line[]} lines @param {Overlay} overlay @param {boolean} isDimmed */
export function paintLines(brush, lines, overlay, isDimmed) {
	// Thin lines are much the faster to draw, and a crowd reads better in them.
	const isCrowd = lines.length > 150;
	const hairline = 1 / devicePixelRatio;
	for (const line of lines) {
		const ink = line.key ? brush.ink(overlay, line.key) : undefined;
		const isQuiet = !ink || ink.weight <= 1;
		const width =
			isCrowd && line.cables < 4 ? hairline : 1 + Math.log2(line.cables) / (isCrowd ? 6 : 2.5);
		const strength = isQuiet ? (isCrowd ? (line.isFar ? 0.3 : 0.6) : 0.75) : 1;
		brush.context.globalAlpha = strength * (isDimmed && (isQuiet || overlay.isGraded) ? 0.4 : 1);
		brush.pen(
			ink?.colour ?? brush.colour("cable"),
			isQuiet ? width : Math.max(width, ink.weight),
			ink?.dash,
		);
		brush.line(line.path, line.shift);
	}
	brush.context.globalAlpha = 1;
	brush.context.setLineDash([]);
}

/** Cables that are gone. @param {Brush} brush @param {View} view @param {(box: Box) => Box} shown */
export function paintGhosts(brush, { fabric, overlay }, shown) {
	for (const [key, a, b] of overlay.ghosts) {
		const [from, to] = [shown(fabric.boxes[a]), shown(fabric.boxes[b])];
		brush.pen(brush.ink(overlay, key).colour, 2.5, [2, 5]);
		if (from !== to) brush.line(pathBetween(from, to, fabric.data.pitch), 7);
	}
	brush.context.setLineDash([]);
}
