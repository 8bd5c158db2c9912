// SPDX-License-Identifier: BSD-3-Clause
// What stands out over the rest: the chosen box and its cables, a route, what a search found.
/** @import { Box, Port, View } from "./types.js" */
/** @import { Brush } from "./brush.js" */
import { onScreen } from "./camera.js";
import { LEGIBLE_HEIGHT, standIn } from "./folding.js";
import { endsOf, markOf, overlap } from "./model.js";
import { pathBetween } from "./paths.js";

const TAGS_MAX = 60;
/** The boxes along the way get tags only if they are no more than this. */
const BYSTANDERS_MAX = 14;

/**
 * @typedef {object} Spotlight
 * @property {Box[]} boxes those that matter most come first
 * @property {number} principals how many of them were asked for, and are not just on the way
 * @property {{port: Port, isReturn: boolean}[]} cables
 * @property {Box[]} breaks where routes end early
 */

/**
 * @param {View} view @param {Box[]} found
 * @param {import("./types.js").Route[]} out @param {import("./types.js").Route[]} back
 * @param {Port[]} [bundle] the cables of a line that was clicked
 * @returns {Spotlight}
 */
export function aimSpotlight({ selected, cable, leg }, found, out, back, bundle) {
	const routes = [...out, ...back].filter((_, i) => leg < 0 || i === leg);
	const own = bundle ?? (cable ? [cable] : routes.length ? [] : (selected?.ports ?? []));
	const cables = [
		...own.map((port) => ({ port, isReturn: false })),
		...routes.flatMap((route) =>
			route.cables.map((port) => ({ port, isReturn: back.includes(route) })),
		),
	].filter(({ port }) => endsOf(port).length === 2);
	const breaks = routes
		.filter(({ status }) => status !== "ok")
		.flatMap(({ last }) => last.node.box ?? []);
	const ends = routes.flatMap(({ from, to }) => [from.node.box ?? [], to.node.box ?? []].flat());
	const principals = new Set([selected ?? [], ends, breaks, found].flat());
	const boxes = new Set([...principals, ...cables.flatMap(({ port }) => endsOf(port))]);
	return { boxes: [...boxes], principals: principals.size, cables, breaks };
}

/** @param {Brush} brush @param {Box} box @param {Set<Box>} open */
function isLegible(brush, box, open) {
	const isLarge = box.children.length > 0 || box.height * brush.viewport.scale >= LEGIBLE_HEIGHT;
	return isLarge && standIn(box, open) === box;
}

/** A box too small to read gets a tag with its name. @param {Brush} brush @param {Spotlight} spotlight @param {Set<Box>} open */
export function reserveTags(brush, { boxes, principals }, open) {
	const needsTag = (/** @type {Box} */ box) =>
		box.name &&
		overlap(onScreen(box, brush.viewport), brush.screen) &&
		!isLegible(brush, box, open);
	const bystanders = boxes.slice(principals).filter(needsTag);
	return [
		...boxes.slice(0, principals).filter(needsTag),
		...(bystanders.length > BYSTANDERS_MAX ? [] : bystanders),
	]
		.slice(0, TAGS_MAX)
		.map((box) => {
			const rect = onScreen(box, brush.viewport);
			const [x, y] = [rect.x + rect.width / 2, rect.y + rect.height / 2];
			const aside = brush.extent(box.label, 0, 0).width / 2 + 11;
			const places = [
				[x + aside, y],
				[x - aside, y],
				[x, y - 15],
				[x, y + 15],
			];
			return brush.reserveTag(box.label, places, brush.colour("focus"), brush.colour("paper"));
		});
}

/** @param {Brush} brush @param {Spotlight} spotlight @param {View} view @param {Set<Box>} open */
export function paintSpotlitCables(brush, { cables }, { fabric, overlay }, open) {
	// What cannot be read is shown as a dot, and its cables go straight there.
	const end = (/** @type {Box} */ box) =>
		isLegible(brush, box, open)
			? box
			: { ...box, parent: undefined, y: box.y + box.height / 2, height: 0 };
	/** @type {Map<string, number>} */
	const drawn = new Map();
	for (const { port, isReturn } of cables) {
		const [a, b] = endsOf(port).sort((one, other) => one.id - other.id);
		const key = markOf(overlay.portMarks, port.id);
		const colour = key
			? brush.ink(overlay, key).colour
			: brush.colour(isReturn ? "return" : "focus");
		const nth = drawn.get(`${a.id} ${b.id}`) ?? 0;
		drawn.set(`${a.id} ${b.id}`, nth + 1);
		brush.pen(colour, cables.length > 24 ? 1.5 : 2.5, isReturn ? [7, 4] : []);
		brush.line(
			pathBetween(end(a), end(b), fabric.data.pitch),
			4 * Math.ceil(nth / 2) * (nth % 2 ? 1 : -1),
		);
	}
	brush.context.setLineDash([]);
}

/** @param {Brush} brush @param {Spotlight} spotlight @param {Set<Box>} open */
export function paintSpotlitBoxes(brush, { boxes, breaks }, open) {
	for (const box of boxes) {
		const rect = onScreen(box, brush.viewport);
		const colour = brush.colour(breaks.includes(box) ? "broken" : "focus");
		const grow = breaks.includes(box) ? 5 : 3;
		const [x, y] = [rect.x + rect.width / 2, rect.y + rect.height / 2];
		if (!overlap(rect, brush.screen)) continue;
		if (isLegible(brush, box, open))
			brush.box(
				{ x: rect.x - 2, y: rect.y - 2, width: rect.width + 4, height: rect.height + 4 },
				"",
				colour,
				grow - 1,
			);
		else
			brush.box(
				{ x: x - grow, y: y - grow, width: 2 * grow, height: 2 * grow },
				colour,
				brush.colour("paper"),
			);
	}
}
