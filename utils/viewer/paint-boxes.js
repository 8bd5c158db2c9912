// SPDX-License-Identifier: BSD-3-Clause
// The boxes, their labels, and what the overlay says about them.
/** @import { Box, Fabric, Overlay, Rect } from "./types.js" */
/** @import { Brush } from "./brush.js" */
import { LETTER_WIDTH } from "./brush.js";
import { clamp, onScreen } from "./camera.js";
import { contentsOf, data, markOf } from "./model.js";

const FONT_SIZE = 0.52;
const FONT_MIN = 7;
const FONT_MAX = 22;
const FOLDED_SIZES = [12, 10, 8.5];
const LEADING = 1.25;
const UPRIGHT_WIDTH = 52;
const CAPTION_MIN = 10;
/** In the layout's units, as netloc/draw/layout/tiers.c leaves it. */
const CAPTION_WIDTH = 104;

/** @typedef {Map<Box, {key: number, count: number}>} Tallies the marks in and on each box */

/** The innermost box that holds both. @param {Box} a @param {Box} b */
function holderOf(a, b) {
	for (let outer = a.parent; outer; outer = outer.parent)
		for (let other = b.parent; other; other = other.parent) if (outer === other) return outer;
	return undefined;
}

/** @param {Fabric} fabric @param {Overlay} overlay @returns {Tallies} */
export function tallyMarks(fabric, overlay) {
	const tallies = new Map();
	const count = (/** @type {Box | undefined} */ box, /** @type {number} */ key) => {
		for (; key && box; box = box.parent) {
			const tally = tallies.get(box) ?? { key, count: 0 };
			tallies.set(box, { key: Math.max(tally.key, key), count: tally.count + 1 });
		}
	};
	const keyOf = (/** @type {Box} */ box) => markOf(overlay.boxMarks, box.id);
	for (const box of fabric.boxes) count(box, keyOf(box));
	// Folding hides a cable, so one that stands out counts too, unless a box speaks for it.
	for (const { port, a, b } of fabric.cables) {
		const key = markOf(overlay.portMarks, port.id);
		if (key && data.inks[overlay.keys[key].ink].weight > 1 && !keyOf(a) && !keyOf(b))
			count(holderOf(a, b), key);
	}
	return tallies;
}

/** Few sizes keep the browser's cache of letters small. @param {number} size */
const snap = (size) => Math.floor(size * 2) / 2;

/** @param {Brush} brush @param {Box} box @param {Rect} rect @param {number} size */
function writeTitle(brush, box, rect, size) {
	const width = box.label.length * LETTER_WIDTH * size;
	const [x, y] = [rect.x + (size + width) / 2, rect.y + 0.75 * size];
	if (!box.label || size < FONT_MIN || width + size > rect.width) return;
	// It hides any cable that would strike it through.
	brush.box(
		brush.extent(box.label, x, y, size),
		brush.colour(box.kind === "frame" ? "paper" : "chassis"),
		"",
	);
	brush.label(box.label, x, y, size, brush.colour("faint"));
}

/** @param {Brush} brush */
const captionSize = (brush) => snap(clamp(14 * brush.viewport.scale, CAPTION_MIN, 16));

/** Is there room for a text at the left end of a band? @param {Brush} brush @param {string} text @param {number} size */
const fitsBand = (brush, text, size) =>
	(text.length * LETTER_WIDTH + 0.5) * size <= CAPTION_WIDTH * brush.viewport.scale;

/** @param {Brush} brush @param {Box} band */
const hasRoomForName = (brush, band) =>
	onScreen(band, brush.viewport).x >= 0 && fitsBand(brush, band.label, captionSize(brush));

/** A tier's name that has no room in its band goes above it. @param {Brush} brush @param {Box[]} backdrop */
export function reserveCaptions(brush, backdrop) {
	return backdrop
		.filter((box) => box.kind === "band" && !hasRoomForName(brush, box))
		.map((band) => {
			const { x, y } = onScreen(band, brush.viewport);
			const middle = Math.max(x, 0) + brush.extent(band.label, 0, 0).width / 2 + 4;
			const places = [[middle, Math.max(y - 8, 8)]];
			return brush.reserveTag(band.label, places, brush.colour("band"), brush.colour("text"));
		});
}

/** @param {Brush} brush @param {Box} band @param {Rect} rect */
function writeCaption(brush, band, rect) {
	const size = captionSize(brush);
	const small = snap(Math.max(0.76 * size, FONT_MIN));
	if (!hasRoomForName(brush, band)) return;
	const lines = [band.label, ...contentsOf(band).filter((line) => fitsBand(brush, line, small))];
	lines.forEach((line, i) => {
		const own = i ? small : size;
		const x = rect.x + size / 3 + (line.length * LETTER_WIDTH * own) / 2;
		const y = rect.y + rect.height / 2 + (i - (lines.length - 1) / 2) * 1.15 * size;
		brush.label(line, x, y, own, brush.colour(i ? "faint" : "text"));
	});
}

/** @param {Brush} brush @param {Box} box a band or a frame */
export function paintBackdrop(brush, box) {
	const rect = onScreen(box, brush.viewport);
	if (box.kind === "band") brush.box(rect, brush.colour("band"), "");
	else brush.box(rect, "", brush.colour("frame"));
}

/** @param {Brush} brush @param {Box} box */
export function paintOpen(brush, box) {
	const isChassis = box.kind === "chassis";
	brush.box(
		onScreen(box, brush.viewport),
		brush.colour(isChassis ? "chassis" : "holder"),
		brush.colour(isChassis ? "edge" : "frame"),
	);
}

/** The label of a band, a frame or an open chassis. @param {Brush} brush @param {Box} box @param {number} pitch */
export function paintHeading(brush, box, pitch) {
	const rect = onScreen(box, brush.viewport);
	const { scale } = brush.viewport;
	if (box.kind === "band") writeCaption(brush, box, rect);
	if (box.kind === "frame")
		writeTitle(brush, box, rect, snap(Math.min((pitch ? 34 : 10.5) * scale, 14)));
	if (box.kind === "chassis")
		writeTitle(brush, box, rect, snap(Math.min(0.6 * (box.children[0].y - box.y) * scale, 14)));
}

/** Break a host list after its commas and before its brackets. @param {string} label @param {number} letters */
export function wrap(label, letters) {
	/** @type {string[]} */
	const lines = [];
	for (const word of label ? label.split(/(?<=[, ])|(?=\[)/) : []) {
		if (lines.length && lines[lines.length - 1].length + word.length <= letters)
			lines[lines.length - 1] += word;
		else lines.push(word);
	}
	return lines.map((line) => line.trim());
}

/**
 * As much as a room can take: all names and their count, the first names, the count, its number.
 * @param {Box} box @param {number} along the lines @param {number} across them
 */
function composeFolded(box, along, across) {
	const counts = contentsOf(box);
	const choices = FOLDED_SIZES.flatMap((size) => {
		const letters = along / size / LETTER_WIDTH - 1;
		const rows = Math.floor((across / size - 0.3) / LEADING);
		const names = wrap(box.label, letters);
		const first = names.slice(0, Math.max(rows - counts.length, 0));
		// A stem without a number tells nothing.
		if (/\d/.test(first.join(""))) first.push(`${first.pop()}…`);
		else first.length = 0;
		const texts = [
			[...names, ...counts],
			[...first, ...counts],
			counts,
			[counts.join(", ")],
			[String(box.switches || box.hosts)],
		];
		return texts
			.map((lines, rank) => ({ lines, size, rank }))
			.filter(({ lines }) => lines.length <= rows && lines.every((line) => line.length <= letters));
	});
	return choices.sort((a, b) => a.rank - b.rank)[0];
}

/** A tall and narrow box is labelled upward. @param {Brush} brush @param {Box} box @param {Rect} rect */
function writeFolded(brush, box, rect) {
	const isUpright = rect.width < UPRIGHT_WIDTH && rect.height > 1.3 * rect.width;
	const [along, across] = isUpright ? [rect.height, rect.width] : [rect.width, rect.height];
	const { lines = [], size = 0 } = composeFolded(box, along, across) ?? {};
	const [x, y] = [rect.x + rect.width / 2, rect.y + rect.height / 2];
	// Of a box that is wider than the screen, take the part that is on it.
	const half =
		Math.min(rect.width, Math.max(...lines.map((line) => line.length)) * LETTER_WIDTH * size + 16) /
		2;
	const seen = clamp(
		clamp(x, half, brush.viewport.width - half),
		rect.x + half,
		rect.x + rect.width - half,
	);
	lines.forEach((line, i) => {
		const offset = (i - (lines.length - 1) / 2) * LEADING * size;
		const colour = brush.colour(i && contentsOf(box).includes(line) ? "faint" : "text");
		if (isUpright) brush.uprightLabel(line, x + offset, y, size, colour);
		else brush.label(line, seen, y + offset, size, colour);
	});
}

/** @param {Brush} brush @param {Rect} rect @param {string} colour @param {boolean} isTinted */
export function paintMark(brush, rect, colour, isTinted) {
	brush.box(rect, isTinted ? `${colour}48` : "", colour, 2.5);
}

/** @param {Brush} brush @param {Rect} rect @param {string} colour */
export function paintMissingBox(brush, rect, colour) {
	brush.context.setLineDash([4, 3]);
	brush.box(rect, brush.colour("paper"), colour, 2);
	brush.context.setLineDash([]);
}

/**
 * A switch, a host, or a folded box, which looks like a pile.
 * @param {Brush} brush @param {Box} box @param {string} mark the overlay's colour, or empty
 */
export function paintSolid(brush, box, mark) {
	const rect = onScreen(box, brush.viewport);
	if (box.missing && box.name) return paintMissingBox(brush, rect, mark || brush.colour("edge"));
	const fill = brush.colour(box.kind === "chassis" ? "chassis" : box.switches ? "switch" : "host");
	const side = Math.min(rect.width, rect.height);
	const edge = side > 5 ? brush.colour("edge") : "";
	if (box.children.length && side > 20)
		brush.box({ ...rect, x: rect.x + 2.5, y: rect.y + 2.5 }, fill, edge);
	const isTinted = Boolean(mark) && !box.children.length;
	brush.box(rect, isTinted ? brush.colour("paper") : edge ? fill : brush.colour("edge"), edge);
	if (mark) paintMark(brush, rect, mark, isTinted);
}

/** @param {Brush} brush @param {Box} box */
export function paintLabel(brush, box) {
	const rect = onScreen(box, brush.viewport);
	const size = snap(Math.min(FONT_SIZE * rect.height, FONT_MAX));
	if (box.children.length) writeFolded(brush, box, rect);
	else if (size >= FONT_MIN)
		brush.label(
			box.label,
			rect.x + rect.width / 2,
			rect.y + rect.height / 2 + 0.5,
			size,
			brush.colour(box.missing ? "faint" : "text"),
		);
}
