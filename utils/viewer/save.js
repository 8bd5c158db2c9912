// SPDX-License-Identifier: BSD-3-Clause
// Saving the picture as it is shown, with its legend below.
/** @import { View, Viewport } from "./types.js" */
import { Brush } from "./brush.js";
import { element } from "./dom.js";
import { usedKeys } from "./panel-overlay.js";

const LEGEND_LINE = 20;

/** @param {HTMLCanvasElement} canvas @param {View} view @param {Viewport} viewport */
export function savePng(canvas, { fabric, overlay }, viewport) {
	const keys = usedKeys(overlay);
	const copy = element("canvas", "");
	copy.width = canvas.width;
	copy.height = canvas.height + (keys.length + 1.5) * LEGEND_LINE * devicePixelRatio;
	const context = /** @type {CanvasRenderingContext2D} */ (copy.getContext("2d"));
	const brush = new Brush(context, { ...viewport, x: 0, y: -viewport.height, scale: 1 });

	context.fillStyle = brush.colour("paper");
	context.fillRect(0, 0, copy.width, copy.height);
	context.drawImage(canvas, 0, 0);
	context.scale(devicePixelRatio, devicePixelRatio);
	context.textBaseline = "middle";
	const heading = [fabric.data.name, fabric.data.time, overlay.title].filter(Boolean).join(" · ");
	brush.write(heading, 12, viewport.height + LEGEND_LINE / 2, 12, brush.colour("text"));
	keys.forEach((key, i) => {
		const { colour, weight, dash } = brush.ink(overlay, key);
		const y = (i + 1.5) * LEGEND_LINE;
		brush.pen(colour, 1.3 * weight, dash);
		brush.line([12, y, 42, y]);
		brush.write(overlay.keys[key].label, 52, viewport.height + y, 12, brush.colour("text"));
	});
	const download = `${fabric.data.name.replaceAll(":", "-")}.png`;
	Object.assign(element("a", ""), { href: copy.toDataURL(), download }).click();
}
