// SPDX-License-Identifier: BSD-3-Clause
// Drawing in pixels. All text goes through here, so that no label covers another.
/** @import { Overlay, Rect, Viewport } from "./types.js" */
import { data, overlap } from "./model.js";
import { offsetOf } from "./paths.js";

const FAMILY = '"DejaVu Sans Mono", Menlo, Consolas, monospace';
/** As a part of the font's size; no wider than netloc/draw/layout/scene.h allows. */
export const LETTER_WIDTH = 0.61;

export class Brush {
	/** @param {CanvasRenderingContext2D} context @param {Viewport} viewport */
	constructor(context, viewport) {
		this.context = context;
		this.viewport = viewport;
		this.screen = { x: 0, y: 0, width: viewport.width, height: viewport.height };
		this.style = getComputedStyle(document.documentElement);
		/** @type {Map<string, string>} */
		this.colours = new Map();
		/** Where tags and badges are, which other text avoids. @type {Rect[]} */
		this.taken = [];
		this.size = 0;
	}

	/** @param {string} name of a variable in page.css */
	colour(name) {
		if (!this.colours.has(name)) this.colours.set(name, this.style.getPropertyValue(`--${name}`));
		return this.colours.get(name) ?? "";
	}

	/** @param {Overlay} overlay @param {number} key */
	ink(overlay, key) {
		const ink = data.inks[overlay.keys[key].ink];
		const colour = document.documentElement.dataset.theme === "dark" ? ink.dark : ink.light;
		return { colour, dash: ink.dash[0] ? ink.dash : [], weight: ink.weight };
	}

	/** @param {Rect} rect @param {string} fill @param {string} edge either may be empty */
	box({ x, y, width, height }, fill, edge, lineWidth = 1) {
		const { context } = this;
		const radius = Math.min(width, height, 32) / 8;
		context.beginPath();
		if (radius < 1.5) context.rect(x, y, width, height);
		else context.roundRect(x, y, width, height, radius);
		if (fill) {
			context.fillStyle = fill;
			context.fill();
		}
		if (edge) {
			context.strokeStyle = edge;
			context.lineWidth = lineWidth;
			context.stroke();
		}
	}

	/**
	 * Each on its own: a rasteriser in software is slow on a path that crosses itself.
	 * @param {number[]} path in the layout's units
	 * @param {number} shift to one side, in pixels
	 */
	line(path, shift = 0) {
		const { context, viewport } = this;
		const [right, down] = offsetOf(path, shift);
		context.beginPath();
		for (let i = 0; i < path.length; i += 2)
			context.lineTo(
				(path[i] - viewport.x) * viewport.scale + right,
				(path[i + 1] - viewport.y) * viewport.scale + down,
			);
		context.stroke();
	}

	/** @param {string} colour @param {number} width @param {number[]} dash */
	pen(colour, width, dash = []) {
		this.context.strokeStyle = colour;
		this.context.lineWidth = width;
		this.context.setLineDash(dash);
	}

	/** Where a text would be, centred on a point. */
	extent(/** @type {string} */ text, /** @type {number} */ x, /** @type {number} */ y, size = 11) {
		const width = text.length * LETTER_WIDTH * size;
		return { x: x - width / 2, y: y - size / 2, width, height: size };
	}

	/** @param {Rect} rect */
	isFree(rect) {
		return !this.taken.some((other) => overlap(rect, other));
	}

	/** @param {string} text @param {number} x @param {number} y @param {number} size @param {string} colour */
	write(text, x, y, size, colour) {
		if (size !== this.size) this.context.font = `${(this.size = size)}px ${FAMILY}`;
		this.context.fillStyle = colour;
		this.context.fillText(text, x, y);
	}

	/** Write, unless something else is there. @type {Brush["write"]} */
	label(text, x, y, size, colour) {
		const extent = this.extent(text, x, y, size);
		if (overlap(extent, this.screen) && this.isFree(extent)) this.write(text, x, y, size, colour);
	}

	/** The same, reading upward. @type {Brush["write"]} */
	uprightLabel(text, x, y, size, colour) {
		const { width } = this.extent(text, x, y, size);
		if (!this.isFree({ x: x - size / 2, y: y - width / 2, width: size, height: width })) return;
		this.context.save();
		this.context.transform(0, -1, 1, 0, x, y);
		this.size = 0;
		this.write(text, 0, 0, size, colour);
		this.context.restore();
		this.size = 0;
	}

	/**
	 * Take the first free place for a text with a background.
	 * @param {string} text @param {number[][]} places @param {string} fill @param {string} colour
	 * @returns {() => void} what draws it, once all that lies beneath is drawn
	 */
	reserveTag(text, places, fill, colour) {
		for (const [x, y] of places) {
			const { width } = this.extent(text, x, y);
			const rect = { x: x - width / 2 - 4, y: y - 8, width: width + 8, height: 16 };
			const isWhole = rect.x >= 0 && rect.x + rect.width <= this.screen.width;
			if (!isWhole || !overlap(rect, this.screen) || !this.isFree(rect)) continue;
			this.taken.push(rect);
			return () => {
				this.box(rect, fill, this.colour("paper"));
				this.write(text, x, y + 0.5, 11, colour);
			};
		}
		return () => {};
	}
}
