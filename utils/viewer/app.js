// SPDX-License-Identifier: BSD-3-Clause
// The view, and all that changes it. Each change repaints, and most also refill the panel.
/** @import { Actions, Box, Camera, Port, View } from "./types.js" */
import { cameraOn, restrain, zoomAbout } from "./camera.js";
import { findOpen, LEGIBLE_HEIGHT } from "./folding.js";
import { readFragment, writeFragment } from "./fragment.js";
import { endsOf } from "./model.js";
import { trace } from "./route.js";
import { search } from "./search.js";
import { aimSpotlight } from "./spotlight.js";
import { Stage } from "./stage.js";

/** Browsers refuse to change the address many times a second. */
const ADDRESS_DELAY_MS = 150;
export const NOTHING_CHOSEN = { selected: undefined, cable: undefined, remark: -1 };

/** @implements {Actions} */
export class App {
	/** @param {HTMLCanvasElement} canvas @param {() => void} showPanel */
	constructor(canvas, showPanel) {
		this.stage = new Stage(canvas);
		this.showPanel = showPanel;
		this.view = readFragment(location.hash);
		this.found = search(this.view.fabric, "");
		this.journey = trace(this.view.fabric, "", "");
		this.spotlight = aimSpotlight(this.view, [], [], []);
		/** The cables of a line that was clicked. @type {Port[] | undefined} */
		this.bundle = undefined;
		this.frame = 0;
		this.timer = 0;
	}

	repaint() {
		this.frame ||= requestAnimationFrame(() => {
			this.frame = 0;
			this.stage.paint(this.view, this.spotlight);
		});
	}

	/** @param {Camera} camera */
	move(camera) {
		this.view.camera = restrain(this.view.fabric, camera);
		this.repaint();
		clearTimeout(this.timer);
		this.timer = setTimeout(
			() => history.replaceState(null, "", writeFragment(this.view)),
			ADDRESS_DELAY_MS,
		);
	}

	/** @param {number} right @param {number} down in pixels */
	pan(right, down) {
		const { x, y, zoom } = this.view.camera;
		const { scale } = this.stage.viewport(this.view);
		this.move({ x: x - right / scale, y: y - down / scale, zoom });
	}

	/** About a point, or the middle. @param {number} factor @param {number} [x] @param {number} [y] */
	zoom(factor, x, y) {
		const { camera, fabric } = this.view;
		const viewport = this.stage.viewport(this.view);
		const allowed = restrain(fabric, { ...camera, zoom: camera.zoom * factor }).zoom / camera.zoom;
		this.move(
			zoomAbout(camera, viewport, allowed, x ?? viewport.width / 2, y ?? viewport.height / 2),
		);
	}

	/** @param {Partial<View>} changes @param {Port[]} [bundle] */
	change(changes, bundle) {
		const view = Object.assign(this.view, changes);
		this.bundle = bundle;
		this.found = search(view.fabric, view.query);
		this.journey = trace(view.fabric, view.from, view.to);
		const { out, back } = this.journey;
		if (view.leg >= out.length + back.length) view.leg = -1;
		this.spotlight = aimSpotlight(
			view,
			this.found.hits.map(({ box }) => box),
			out,
			back,
			bundle,
		);
		this.move(view.camera);
		this.showPanel();
	}

	/** @param {Box[]} boxes */
	reveal(boxes) {
		if (boxes.length) this.move(cameraOn(this.view.fabric, boxes, this.stage.viewport(this.view)));
	}

	/** Come near enough to read them, and open what still hides them. @param {Box[]} boxes */
	uncover(boxes) {
		this.reveal(boxes);
		const { scale } = this.stage.viewport(this.view);
		const open = findOpen(this.view, scale);
		for (const box of boxes.filter(({ height }) => height * scale >= LEGIBLE_HEIGHT))
			for (let holder = box.parent; holder && !open.has(holder); holder = holder.parent)
				this.view.forced.set(holder, true);
	}

	/** @param {Box} box */
	visit(box) {
		this.uncover([box]);
		this.change({ ...NOTHING_CHOSEN, selected: box });
	}

	/** @param {Port} port */
	visitCable(port) {
		this.uncover(endsOf(port));
		this.change({ ...NOTHING_CHOSEN, cable: port });
	}

	/** @param {number} remark */
	visitRemark(remark) {
		const { fabric, overlay } = this.view;
		const cable = fabric.ports[overlay.remarks[remark].port];
		const selected = cable ? undefined : fabric.boxes[overlay.remarks[remark].box];
		this.uncover(cable ? endsOf(cable) : selected ? [selected] : []);
		this.change({ selected, cable, remark });
	}

	/** @param {Box} box */
	isOpen(box) {
		return findOpen(this.view, this.stage.viewport(this.view).scale).has(box);
	}

	/** The zoom decides again wherever it agrees. @param {Box} box */
	toggle(box) {
		const { forced } = this.view;
		const wanted = !this.isOpen(box);
		const [first] = box.children;
		forced.delete(box);
		if (wanted && first.height * this.stage.viewport(this.view).scale < LEGIBLE_HEIGHT)
			this.reveal(box.children);
		for (
			let /** @type {Box | undefined} */ at = box;
			at && this.isOpen(at) !== wanted;
			at = wanted ? at.parent : undefined
		)
			forced.set(at, wanted);
		this.change({ ...NOTHING_CHOSEN, selected: box });
	}
}
