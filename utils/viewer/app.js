// SPDX-License-Identifier: BSD-3-Clause
// The view, and all that changes it. Each change repaints, and most also refill the panel.
/** @import { Actions, Box, Camera, Port, View } from "./types.js" */
import { boxesOf, groupAnnotations, groupName } from "./annotations.js";
import { cameraOn, restrain, zoomAbout } from "./camera.js";
import { findOpen, LEGIBLE_HEIGHT } from "./folding.js";
import { readFragment, stepOf, writeFragment } from "./fragment.js";
import { endsOf } from "./model.js";
import { trace } from "./route.js";
import { search } from "./search.js";
import { aimSpotlight } from "./spotlight.js";
import { Stage } from "./stage.js";

/** Browsers refuse to change the address many times a second. */
const ADDRESS_DELAY_MS = 150;
export const NOTHING_CHOSEN = {
	selected: undefined,
	cable: undefined,
	bundle: undefined,
	annotation: -1,
	unknown: [],
};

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
		/** That of the browser's present entry. */
		this.step = "";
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
		const { selected } = this.view;
		const isOpen = () => selected?.children.length && this.isOpen(selected);
		const wasOpen = isOpen();
		this.view.camera = restrain(this.view.fabric, camera);
		this.repaint();
		if (isOpen() !== wasOpen) this.showPanel();
		clearTimeout(this.timer);
		this.timer = setTimeout(() => this.record(), ADDRESS_DELAY_MS);
	}

	/** A link that names what is not there stays as it came, so that it says so again. */
	record() {
		const { bundle, unknown } = this.view;
		const method = stepOf(this.view) === this.step ? "replaceState" : "pushState";
		if (!unknown.length)
			history[method](
				bundle?.map(({ id }) => id),
				"",
				writeFragment(this.view),
			);
		this.step = stepOf(this.view);
	}

	/** Show what the browser's present entry holds. */
	restore() {
		const view = readFragment(location.hash);
		const bundle = /** @type {number[] | null} */ (history.state)?.flatMap(
			(id) => view.fabric.ports[id] ?? [],
		);
		this.change({ ...view, bundle: bundle?.length ? bundle : undefined });
		this.step = stepOf(this.view);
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

	/** @param {Partial<View>} changes */
	change(changes) {
		const view = Object.assign(this.view, changes);
		this.found = search(view.fabric, view.query);
		this.journey = trace(view.fabric, view.from, view.to);
		const { out, back } = this.journey;
		if (view.leg >= out.length + back.length) view.leg = -1;
		this.spotlight = aimSpotlight(
			view,
			this.found.hits.map(({ box }) => box),
			out,
			back,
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

	/** One port of a switch is its cable. @param {{box: Box, port?: Port}} hit */
	visitHit({ box, port }) {
		if (port?.number && port.node.kind === "switch" && endsOf(port).length === 2)
			this.visitCable(port);
		else this.visit(box);
	}

	/** @param {number} index */
	visitAnnotation(index) {
		const { fabric, overlay, openGroups } = this.view;
		const annotation = overlay.annotations[index];
		this.uncover(boxesOf(fabric, annotation));
		openGroups.set(groupName(overlay, annotation), true);
		if (!groupAnnotations(this.view).some(({ indices }) => indices.includes(index)))
			this.view.filter = "";
		this.change({ ...NOTHING_CHOSEN, annotation: index });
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
