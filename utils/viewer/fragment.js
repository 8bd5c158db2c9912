// SPDX-License-Identifier: BSD-3-Clause
// The view in the address's fragment. It names what it can, so that a link outlives a redrawing.
/** @import { Box, Fabric, View } from "./types.js" */
import { restrain, wholeView } from "./camera.js";
import { data, linkFabric, portLabel } from "./model.js";
import { findExactly } from "./search.js";

/** @type {Fabric[]} */
const linked = [];

/** The page opens on what it was drawn for: the job, or else a change. */
const opening =
	data.fabrics.find(({ hasLoads }) => hasLoads) ??
	data.fabrics.find(
		({ overlays: [first] }) => first.name === "changes" && first.annotations.length,
	) ??
	data.fabrics[0];

/** @param {number} index */
export function fabricAt(index) {
	return (linked[index] ??= linkFabric(data.fabrics[index]));
}

/** A box that holds others is known by its first member, and how far above that it is. @param {Box} box */
function nameBox(box) {
	let above = "";
	for (; box.children.length; box = box.children[0]) above += "~";
	return above + box.name;
}

/** @param {Fabric} fabric @param {string} text */
function readBox(fabric, text) {
	const name = text.replace(/^~+/, "");
	/** @type {Box | undefined} */
	let box = name ? findExactly(fabric, name)[0]?.box : undefined;
	for (let above = text.length - name.length; above; above--) box = box?.parent;
	return box;
}

/** What is missing or makes no sense takes its usual value. @param {string} fragment @returns {View} */
export function readFragment(fragment) {
	const parameters = new URLSearchParams(fragment.replace(/^#/, ""));
	const text = (/** @type {string} */ name) => parameters.get(name) ?? "";
	const index = (/** @type {string} */ name) =>
		/^\d+$/.test(text(name)) ? Number(text(name)) : -1;
	const fabric = fabricAt(
		data.fabrics.indexOf(data.fabrics.find(({ name }) => name === text("fabric")) ?? opening),
	);
	const { overlays } = fabric.data;
	const [x, y, zoom] = text("view").split(",").map(parseFloat);
	const forced = new Map();
	for (const name of ["open", "folded"])
		for (const box of text(name)
			.split(",")
			.map((word) => readBox(fabric, word)))
			if (box?.children.length) forced.set(box, name === "open");
	const overlay = overlays.find(({ name }) => name === text("overlay")) ?? overlays[0];
	const selected = readBox(fabric, text("select"));
	const cable = text("cable") ? findExactly(fabric, text("cable"))[0]?.port : undefined;
	const annotation = overlay.annotations.findIndex(
		({ id }, i) => i === index("remark") || (id && id === text("remark")),
	);
	const found = {
		fabric: text("fabric") === fabric.data.name,
		select: selected,
		cable,
		remark: annotation >= 0,
	};
	return {
		fabric,
		overlay,
		camera: [x, y, zoom].every(Number.isFinite)
			? restrain(fabric, { x, y, zoom })
			: wholeView(fabric),
		forced,
		selected,
		cable,
		bundle: undefined,
		annotation,
		filter: text("filter"),
		openGroups: new Map(),
		unknown: Object.entries(found).flatMap(([name, is]) =>
			text(name) && !is ? text(name).replace(/^~+/, "") : [],
		),
		query: text("find"),
		from: text("from"),
		to: text("to"),
		leg: index("leg"),
		theme: ["light", "dark"].includes(text("theme")) ? text("theme") : "",
	};
}

/** @param {View} view */
export function writeFragment(view) {
	const { fabric, overlay, camera, selected, cable } = view;
	const whole = wholeView(fabric);
	const isWhole = camera.x === whole.x && camera.y === whole.y && camera.zoom === 1;
	const forcedTo = (/** @type {boolean} */ wanted) =>
		[...view.forced].flatMap(([box, isOpen]) => (isOpen === wanted ? nameBox(box) : [])).join(",");
	const values = {
		fabric: fabric.data !== opening && fabric.data.name,
		overlay: overlay !== fabric.data.overlays[0] && overlay.name,
		view:
			!isWhole &&
			[camera.x, camera.y, camera.zoom].map((value) => Number(value.toFixed(4))).join(","),
		open: forcedTo(true),
		folded: forcedTo(false),
		select: selected && nameBox(selected),
		cable: cable && (cable.guid || portLabel(cable)),
		remark:
			view.annotation >= 0 && (overlay.annotations[view.annotation].id || String(view.annotation)),
		filter: view.filter,
		find: view.query,
		from: view.from,
		to: view.to,
		leg: view.leg >= 0 && String(view.leg),
		theme: view.theme,
	};
	const encode = (/** @type {string} */ value) =>
		encodeURIComponent(value).replace(/%2C|%3A/g, decodeURIComponent);
	return `#${Object.entries(values)
		.flatMap(([name, value]) => (value ? `${name}=${encode(value)}` : []))
		.join("&")}`;
}

/** What Back returns to. Moving about and typing on are no steps of their own. @param {View} view */
export function stepOf({ fabric, overlay, selected, cable, bundle, annotation, query, from, to }) {
	const chosen = [selected?.id, cable?.id, bundle?.[0].id, annotation];
	return String([fabric.data.name, overlay.name, ...chosen, !query, !from || !to]);
}
