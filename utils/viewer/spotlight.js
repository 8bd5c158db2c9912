// SPDX-License-Identifier: BSD-3-Clause
// What stands out over the rest: the chosen box and its cables, a route, what a search found.
/** @import { Box, Route, View } from "./types.js" */
/** @import { Brush } from "./brush.js" */
import { clamp, onScreen } from "./camera.js";
import { LEGIBLE_HEIGHT, standIn } from "./folding.js";
import { endsOf, markOf, overlap, portLabel } from "./model.js";
import { MISSING_SHIFT, missingPen, overlayPen } from "./paint-cables.js";
import { pathBetween } from "./paths.js";
import { fails } from "./route.js";

const TAGS_MAX = 60;
/** The boxes along the way get tags only if they are no more than this. */
const BYSTANDERS_MAX = 14;

/** So many cables get their ports written beside them. */
const PORT_TAGS_MAX = 4;
const PORT_TAG_STEPS = [14, 31, 48, 65];

/**
 * @typedef {object} SpotlitCable
 * @property {Box[]} ends
 * @property {string[]} labels of its ports, if they are to be written
 * @property {"out" | "back" | "marked" | "missing"} role the last two keep the overlay's ink
 * @property {number} key
 *
 * @typedef {object} Spotlight
 * @property {Box[]} boxes those that matter most come first
 * @property {number} principals how many of them were asked for, and are not just on the way
 * @property {SpotlitCable[]} cables
 * @property {Box[]} breaks where routes end early
 * @property {boolean} hasRoutes
 */

/** The cables that were chosen, or those of what was. @param {View} view @param {boolean} hasRoutes @returns {SpotlitCable[]} */
function chosenCables({ fabric, overlay, selected, cable, bundle, annotation }, hasRoutes) {
	const { ports = [], missing = [], key = 0 } = overlay.annotations[annotation] ?? {};
	const chosen = bundle ?? (cable ? [cable] : ports.map((id) => fabric.ports[id]));
	const own = chosen.length || hasRoutes ? chosen : (selected?.ports ?? []);
	const hasTags = !selected && own.length + missing.length <= PORT_TAGS_MAX;
	return [
		...own.map((port) => {
			const key = markOf(overlay.portMarks, port.id);
			const labels = hasTags && port.peer ? [port, port.peer].map(portLabel) : [];
			return {
				ends: endsOf(port),
				labels,
				key,
				role: /** @type {"marked" | "out"} */ (key ? "marked" : "out"),
			};
		}),
		...missing.map((ends) => ({
			ends: ends.map(([id]) => fabric.boxes[id]),
			labels: hasTags ? ends.map(([, , label]) => label) : [],
			key,
			role: /** @type {const} */ ("missing"),
		})),
	];
}

/** @param {View} view @param {Box[]} found @param {Route[]} out @param {Route[]} back @returns {Spotlight} */
export function aimSpotlight(view, found, out, back) {
	const { fabric, overlay, selected, annotation, leg } = view;
	const routes = [...out, ...back].filter((_, i) => leg < 0 || i === leg);
	/** @type {SpotlitCable[]} */
	const routed = routes.flatMap((route) =>
		route.cables.map((port) => ({
			ends: endsOf(port),
			labels: [],
			key: markOf(overlay.portMarks, port.id),
			role: back.includes(route) ? "back" : "out",
		})),
	);
	const hasRoutes = routes.length > 0;
	const cables = [...chosenCables(view, hasRoutes), ...routed].filter(
		({ ends }) => ends.length === 2,
	);
	const breaks = routes.filter(fails).flatMap(({ last }) => last.node.box ?? []);
	const ends = routes.flatMap(({ from, to }) => [from.node.box ?? [], to.node.box ?? []].flat());
	const annotated = overlay.annotations[annotation]?.boxes.map((id) => fabric.boxes[id]) ?? [];
	const principals = new Set([selected ?? [], annotated, ends, breaks, found].flat());
	const boxes = new Set([...principals, ...cables.flatMap(({ ends }) => ends)]);
	return { boxes: [...boxes], principals: principals.size, cables, breaks, hasRoutes };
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

/** What cannot be read is shown as a dot, and its cables go straight there. @param {Brush} brush @param {Box[]} ends @param {View} view @param {Set<Box>} open */
function spotlitPath(brush, ends, { fabric }, open) {
	const [a, b] = [...ends]
		.sort((one, other) => one.id - other.id)
		.map((box) =>
			isLegible(brush, box, open)
				? box
				: { ...box, parent: undefined, y: box.y + box.height / 2, height: 0 },
		);
	return pathBetween(a, b, fabric.data.pitch);
}

/** Each port's name, on that side of its box where the cable leaves. @param {Brush} brush @param {Spotlight} spotlight */
export function reservePortTags(brush, { cables }) {
	const written = new Set();
	return cables.flatMap(({ ends, labels }) =>
		labels.flatMap((label, i) => {
			const { x, y, width, height } = onScreen(ends[i], brush.viewport);
			const half = brush.extent(label, 0, 0).width / 2 + 4;
			const middle = clamp(x + width / 2, half, brush.viewport.width - half);
			const isDownward = ends[1 - i].y > ends[i].y;
			const places = PORT_TAG_STEPS.map((step) => [
				middle,
				isDownward ? y + height + step : y - step,
			]);
			if (written.has(label) || !overlap({ x, y, width, height }, brush.screen)) return [];
			written.add(label);
			return brush.reserveTag(label, places, brush.colour("text"), brush.colour("paper"));
		}),
	);
}

/** @param {Brush} brush @param {boolean} isReturn */
export function routePen(brush, isReturn, width = 2.5) {
	brush.pen(brush.colour(isReturn ? "return" : "focus"), width, isReturn ? [7, 4] : []);
}

/** A route keeps its own colours, and a fault on it shows from beneath. @param {Brush} brush @param {Spotlight} spotlight @param {View} view @param {Set<Box>} open */
export function paintSpotlitCables(brush, { cables }, view, open) {
	const { overlay } = view;
	const width = cables.length > 24 ? 1.5 : 2.5;
	/** @type {Map<string, number>} */
	const drawn = new Map();
	for (const { ends, role, key } of cables) {
		const pair = String(ends.map(({ id }) => id).sort());
		const nth = drawn.get(pair) ?? 0;
		const path = spotlitPath(brush, ends, view, open);
		const shift = role === "missing" ? MISSING_SHIFT : 4 * Math.ceil(nth / 2) * (nth % 2 ? 1 : -1);
		const isFault = key && !overlay.isGraded && brush.ink(overlay, key).weight > 1;
		drawn.set(pair, nth + 1);
		if (role === "missing") missingPen(brush, overlay, key);
		else if (role === "marked") overlayPen(brush, overlay, key, width + 1);
		else {
			if (isFault) {
				overlayPen(brush, overlay, key, width + 6);
				brush.line(path, shift);
			}
			routePen(brush, role === "back", width);
		}
		brush.line(path, shift);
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
