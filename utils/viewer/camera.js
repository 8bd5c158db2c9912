// SPDX-License-Identifier: BSD-3-Clause
// From the layout's units to the canvas's pixels, and moving about.
/** @import { Box, Camera, Fabric, Rect, Viewport } from "./types.js" */

const FIT_SCALE_MAX = 1.3;
const DIRECTORS_SCALE_MAX = 4;
const ZOOM_MIN = 0.5;
/** A box of this many pixels in height reads well. */
const COMFORTABLE_HEIGHT = 22;

/** @param {Fabric} fabric @param {{width: number, height: number}} size */
function fitScale({ data: { bounds }, isOfDirectors }, { width, height }) {
	const most = isOfDirectors ? DIRECTORS_SCALE_MAX : FIT_SCALE_MAX;
	return Math.min(width / bounds.width, height / bounds.height, most) || 1;
}

/** @param {Fabric} fabric @returns {Camera} */
export function wholeView({ data: { bounds } }) {
	return { x: bounds.x + bounds.width / 2, y: bounds.y + bounds.height / 2, zoom: 1 };
}

/** @param {Fabric} fabric @param {Camera} camera @param {HTMLElement} canvas @returns {Viewport} */
export function viewportOf(fabric, camera, { clientWidth: width, clientHeight: height }) {
	const scale = camera.zoom * fitScale(fabric, { width, height });
	return {
		x: camera.x - width / 2 / scale,
		y: camera.y - height / 2 / scale,
		scale,
		width,
		height,
	};
}

/** @param {Rect} rect @param {Viewport} viewport @returns {Rect} */
export function onScreen({ x, y, width, height }, viewport) {
	const { scale } = viewport;
	return {
		x: (x - viewport.x) * scale,
		y: (y - viewport.y) * scale,
		width: width * scale,
		height: height * scale,
	};
}

/** @param {Viewport} viewport @returns {Rect} */
export function visibleRect({ x, y, width, height, scale }) {
	return { x, y, width: width / scale, height: height / scale };
}

/** @param {number} value @param {number} low @param {number} high */
export function clamp(value, low, high) {
	return Math.min(Math.max(value, low), high);
}

/** The picture never leaves the screen. @param {Fabric} fabric @param {Camera} camera */
export function restrain(fabric, { x, y, zoom }) {
	const { bounds } = fabric.data;
	return {
		x: clamp(x, bounds.x, bounds.x + bounds.width),
		y: clamp(y, bounds.y, bounds.y + bounds.height),
		zoom: clamp(zoom, ZOOM_MIN, Math.max(bounds.width, bounds.height, 1000) / 5 / fabric.smallest),
	};
}

/**
 * Zoom, and keep the point at these pixels where it is.
 * @param {Camera} camera @param {Viewport} viewport @param {number} factor
 * @param {number} x @param {number} y @returns {Camera}
 */
export function zoomAbout(camera, viewport, factor, x, y) {
	const part = (1 - 1 / factor) / viewport.scale;
	return {
		x: camera.x + (x - viewport.width / 2) * part,
		y: camera.y + (y - viewport.height / 2) * part,
		zoom: camera.zoom * factor,
	};
}

/** @param {Rect[]} rects @returns {Rect} */
export function around(rects) {
	let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
	for (const { x, y, width, height } of rects) {
		left = Math.min(left, x);
		top = Math.min(top, y);
		right = Math.max(right, x + width);
		bottom = Math.max(bottom, y + height);
	}
	return { x: left, y: top, width: right - left, height: bottom - top };
}

/**
 * As near as it takes to read these boxes, if all of them then fit.
 * @param {Fabric} fabric @param {Box[]} boxes @param {Viewport} viewport @returns {Camera}
 */
export function cameraOn(fabric, boxes, viewport) {
	const all = around(boxes);
	const smallest = boxes.reduce((least, box) => Math.min(least, box.height), Infinity);
	const scale = Math.min(
		COMFORTABLE_HEIGHT / smallest,
		(0.8 * viewport.width) / all.width,
		(0.8 * viewport.height) / all.height,
	);
	const zoom = scale / fitScale(fabric, viewport);
	if (zoom <= 1.15) return wholeView(fabric);
	return { x: all.x + all.width / 2, y: all.y + all.height / 2, zoom };
}
