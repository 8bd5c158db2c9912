// SPDX-License-Identifier: BSD-3-Clause
// What the inks mean. Each sample is painted as the picture paints it.
/** @import { Overlay, View } from "./types.js" */
/** @import { Spotlight } from "./spotlight.js" */
import { Brush } from "./brush.js";
import { element } from "./dom.js";
import { data } from "./model.js";
import { paintMark, paintMissingBox } from "./paint-boxes.js";
import { missingPen, overlayPen } from "./paint-cables.js";
import { routePen } from "./spotlight.js";

export const SAMPLE_WIDTH = 32;
export const SAMPLE_HEIGHT = 14;

/**
 * @typedef {(brush: Brush) => void} Sample it paints at the origin
 * @typedef {{label: string, samples: Sample[]}} LegendEntry
 */

const SAMPLE_BOX = { x: 4, y: 2, width: SAMPLE_WIDTH - 8, height: SAMPLE_HEIGHT - 4 };

/** @param {(brush: Brush) => void} takePen @returns {Sample} */
const lineSample = (takePen) => (brush) => {
	takePen(brush);
	brush.line([0, SAMPLE_HEIGHT / 2, SAMPLE_WIDTH, SAMPLE_HEIGHT / 2]);
};

/** @param {Overlay} overlay @param {number} key */
export const cableSample = (overlay, key) =>
	lineSample((brush) => overlayPen(brush, overlay, key, 1.5));

/** @param {Overlay} overlay @param {number} key */
export const missingSample = (overlay, key) =>
	lineSample((brush) => missingPen(brush, overlay, key));

/** @param {Overlay} overlay @param {number} key @returns {Sample} */
export const boxSample = (overlay, key) => (brush) =>
	paintMark(brush, SAMPLE_BOX, brush.ink(overlay, key).colour, true);

/** @param {boolean} isReturn */
export const routeSample = (isReturn) => lineSample((brush) => routePen(brush, isReturn));

/** @param {string} name of a colour @returns {Sample} */
const ringSample = (name) => (brush) => brush.box(SAMPLE_BOX, "", brush.colour(name), 2);

/** The weightiest first. @param {View} view @param {Spotlight} spotlight @returns {LegendEntry[]} */
export function listLegend({ fabric, overlay }, { cables, breaks, hasRoutes }) {
	const keyed = [...overlay.keys.entries()].reverse().map(([key, shapes]) => ({
		label: shapes.label,
		samples: [
			shapes.isOnCable && cableSample(overlay, key),
			shapes.isOnMissing && missingSample(overlay, key),
			shapes.isOnBox && boxSample(overlay, key),
		],
	}));
	const lacksCables = overlay.keys.some(({ isOnMissing }) => isOnMissing);
	const missingLine = lineSample((brush) =>
		brush.pen(brush.colour("edge"), data.missingLine.weight, data.missingLine.dash),
	);
	/** @type {Sample} */
	const missingBox = (brush) => paintMissingBox(brush, SAMPLE_BOX, brush.colour("edge"));
	const has = (/** @type {string} */ role) => cables.some((cable) => cable.role === role);
	return [
		{ label: hasRoutes ? "route there" : "chosen", samples: [has("out") && routeSample(false)] },
		{ label: "route back", samples: [has("back") && routeSample(true)] },
		{ label: "where it ends", samples: [breaks.length > 0 && ringSample("broken")] },
		...keyed,
		{ label: "not there", samples: [lacksCables && missingLine, fabric.lacksBoxes && missingBox] },
	]
		.map(({ label, samples }) => ({ label, samples: samples.filter((sample) => sample !== false) }))
		.filter(({ samples }) => samples.length);
}

/** @param {CanvasRenderingContext2D} context @param {Sample} sample */
export function paintSample(context, sample) {
	context.save();
	sample(new Brush(context, { x: 0, y: 0, scale: 1, width: SAMPLE_WIDTH, height: SAMPLE_HEIGHT }));
	context.restore();
}

/** @param {Sample} sample */
export function swatch(sample) {
	const made = element("canvas", "swatch");
	made.width = SAMPLE_WIDTH * devicePixelRatio;
	made.height = SAMPLE_HEIGHT * devicePixelRatio;
	const context = /** @type {CanvasRenderingContext2D} */ (made.getContext("2d"));
	context.scale(devicePixelRatio, devicePixelRatio);
	paintSample(context, sample);
	return made;
}
