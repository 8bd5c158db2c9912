// SPDX-License-Identifier: BSD-3-Clause
// Saving the picture as it is shown, with its warnings and its legend below.
/** @import { LegendEntry } from "./legend.js" */
import { Brush, LETTER_WIDTH } from "./brush.js";
import { element } from "./dom.js";
import { paintSample, SAMPLE_HEIGHT, SAMPLE_WIDTH } from "./legend.js";
import { wrap } from "./paint-boxes.js";

const LEGEND_LINE = 20;
const LEGEND_MARGIN = 12;
const LEGEND_SIZE = 12;

/** @param {HTMLCanvasElement} canvas @param {string} name @param {string[]} notes @param {LegendEntry[]} legend */
export function savePng(canvas, name, notes, legend) {
	const { clientWidth: width, clientHeight: height } = canvas;
	const letters = (width - 2 * LEGEND_MARGIN) / LEGEND_SIZE / LETTER_WIDTH;
	const lines = [
		...notes.flatMap((note) => wrap(note, letters)).map((label) => ({ label, samples: [] })),
		...legend,
	];
	const copy = element("canvas", "");
	copy.width = canvas.width;
	copy.height = canvas.height + (lines.length + 0.5) * LEGEND_LINE * devicePixelRatio;
	const context = /** @type {CanvasRenderingContext2D} */ (copy.getContext("2d"));
	const brush = new Brush(context, { x: 0, y: 0, scale: 1, width, height });

	context.fillStyle = brush.colour("paper");
	context.fillRect(0, 0, copy.width, copy.height);
	context.drawImage(canvas, 0, 0);
	context.textBaseline = "middle";
	lines.forEach(({ label, samples }, i) => {
		context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
		context.translate(LEGEND_MARGIN, height + i * LEGEND_LINE + 4);
		for (const sample of samples) {
			paintSample(context, sample);
			context.translate(SAMPLE_WIDTH + 6, 0);
		}
		brush.write(label, 0, SAMPLE_HEIGHT / 2, LEGEND_SIZE, brush.colour("text"));
	});
	const download = `${name.replaceAll(":", "-")}.png`;
	Object.assign(element("a", ""), { href: copy.toDataURL(), download }).click();
}
