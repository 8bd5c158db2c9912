// SPDX-License-Identifier: BSD-3-Clause
// The cables, in the overlay's inks.
/** @import { Overlay, Port, View } from "./types.js" */
/** @import { Brush } from "./brush.js" */
/** @import { MissingStrand, Strand, Trunk } from "./bundles.js" */
import { isParted } from "./bundles.js";
import { around, visibleRect } from "./camera.js";
import { counted, data, markOf, overlap } from "./model.js";
import { pathBetween } from "./paths.js";

/** Parallel cables come apart between boxes of this height, in pixels. */
const APART_HEIGHT = 34;
const APART_MAX = 12;
const STRANDS_SHOWN = 1200;
const COUNTED_MIN = 16;
const COUNTED_LINES_MAX = 30;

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

/** @param {Brush} brush @param {Overlay} overlay @param {number} key @param {number} width at the least */
export function overlayPen(brush, overlay, key, width) {
	const { colour, weight, dash } = brush.ink(overlay, key);
	brush.pen(colour, weight > 1 ? Math.max(width, weight) : width, dash);
}

/** @param {Brush} brush @param {Overlay} overlay @param {number} key */
export function missingPen(brush, overlay, key) {
	brush.pen(brush.ink(overlay, key).colour, data.missingLine.weight, data.missingLine.dash);
}

/** @param {Brush} brush @param {Line[]} lines @param {Overlay} overlay @param {boolean} isDimmed */
export function paintLines(brush, lines, overlay, isDimmed) {
	// Thin lines are much the faster to draw, and a crowd reads better in them.
	const isCrowd = lines.length > 150;
	const hairline = 1 / devicePixelRatio;
	for (const line of lines) {
		const isQuiet = !line.key || data.inks[overlay.keys[line.key].ink].weight <= 1;
		const width =
			isCrowd && line.cables < 4 ? hairline : 1 + Math.log2(line.cables) / (isCrowd ? 6 : 2.5);
		const quiet = isCrowd ? 0.6 / (line.isFar ? 2 : 1) : 0.75;
		brush.context.globalAlpha = (isQuiet ? quiet : 1) * (isDimmed ? 0.4 : 1);
		if (line.key) overlayPen(brush, overlay, line.key, width);
		else brush.pen(brush.colour("cable"), width);
		brush.line(line.path, line.shift);
	}
	brush.context.globalAlpha = 1;
	brush.context.setLineDash([]);
}

/** Beside the cables that are there, in pixels. */
export const MISSING_SHIFT = 5;

/** @param {Brush} brush @param {MissingStrand[]} strands @param {View} view @param {boolean} isDimmed */
export function paintMissing(brush, strands, { fabric, overlay }, isDimmed) {
	const seen = visibleRect(brush.viewport);
	brush.context.globalAlpha = isDimmed ? 0.4 : 1;
	for (const { a, b, key } of strands.filter(({ a, b }) => overlap(around([a, b]), seen))) {
		missingPen(brush, overlay, key);
		brush.line(pathBetween(a, b, fabric.data.pitch), MISSING_SHIFT);
	}
	brush.context.globalAlpha = 1;
	brush.context.setLineDash([]);
}

/** Among few lines, one between two folded boxes tells how many cables it is. @param {Brush} brush @param {Line[]} lines */
export function reserveCounts(brush, lines) {
	const { viewport } = brush;
	return lines
		.filter(
			({ cables, path }) =>
				cables >= COUNTED_MIN && path.length === 4 && lines.length <= COUNTED_LINES_MAX,
		)
		.map(({ cables, path: [x1, y1, x2, y2] }) => {
			const places = [0.5, 0.7, 0.3].map((part) => [
				(x1 + (x2 - x1) * part - viewport.x) * viewport.scale,
				(y1 + (y2 - y1) * part - viewport.y) * viewport.scale,
			]);
			return brush.reserveTag(
				counted(cables, "cable"),
				places,
				brush.colour("paper"),
				brush.colour("faint"),
			);
		});
}
