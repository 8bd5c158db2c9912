// SPDX-License-Identifier: BSD-3-Clause
// Dragging, pinching, the wheel and clicks.

const CLICK_SLACK = 4;

/**
 * All in pixels of the canvas.
 * @typedef {object} Gestures
 * @property {(right: number, down: number) => void} pan
 * @property {(factor: number, x: number, y: number) => void} zoom
 * @property {(x: number, y: number, isSecondEnd: boolean) => void} click
 * @property {(x: number, y: number) => void} hover
 */

/** @param {HTMLCanvasElement} canvas @param {Gestures} gestures */
export function watchPointer(canvas, gestures) {
	/** @type {Map<number, PointerEvent>} */
	const held = new Map();
	let travelled = 0;

	canvas.addEventListener("pointerdown", (event) => {
		if (event.button) return;
		if (!held.size) travelled = 0;
		held.set(event.pointerId, event);
		canvas.setPointerCapture(event.pointerId);
	});
	canvas.addEventListener("pointermove", (event) => {
		const last = held.get(event.pointerId);
		if (!last) return gestures.hover(event.offsetX, event.offsetY);
		const other = [...held.values()].find(({ pointerId }) => pointerId !== event.pointerId);
		const [right, down] = [event.clientX - last.clientX, event.clientY - last.clientY];
		const span = (/** @type {PointerEvent} */ { clientX, clientY }) =>
			other ? Math.max(Math.hypot(clientX - other.clientX, clientY - other.clientY), 1) : 1;
		held.set(event.pointerId, event);
		travelled += Math.hypot(right, down);
		if (other) gestures.zoom(span(event) / span(last), other.offsetX, other.offsetY);
		else gestures.pan(right, down);
	});
	for (const type of /** @type {const} */ (["pointerup", "pointercancel"]))
		canvas.addEventListener(type, (event) => held.delete(event.pointerId));
	// The second half of a double click would undo the first, or hit what that has opened.
	canvas.addEventListener("click", (event) => {
		if (travelled < CLICK_SLACK && event.detail < 2)
			gestures.click(event.offsetX, event.offsetY, event.shiftKey);
	});
	canvas.addEventListener(
		"wheel",
		(event) => {
			// A wheel may count in lines, and a pinch on a touch pad comes as small steps.
			const step = event.deltaMode ? 30 : event.ctrlKey ? 5 : 1;
			event.preventDefault();
			gestures.zoom(2 ** ((-event.deltaY * step) / 300), event.offsetX, event.offsetY);
		},
		{ passive: false },
	);
}
