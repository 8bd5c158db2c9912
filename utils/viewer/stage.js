// SPDX-License-Identifier: BSD-3-Clause
// The canvas: one frame from back to front, and what lies under the pointer.
/** @import { Box, Overlay, Port, View } from "./types.js" */
/** @import { Spotlight } from "./spotlight.js" */
import { Brush } from "./brush.js";
import { bundle, bundleMissing } from "./bundles.js";
import { onScreen, viewportOf, visibleRect } from "./camera.js";
import { findOpen } from "./folding.js";
import { overlap } from "./model.js";
import {
	paintBackdrop,
	paintHeading,
	paintLabel,
	paintOpen,
	paintSolid,
	reserveCaptions,
	tallyMarks,
} from "./paint-boxes.js";
import {
	MISSING_SHIFT,
	paintLines,
	paintMissing,
	reserveCounts,
	visibleLines,
} from "./paint-cables.js";
import { distanceToPath, pathBetween } from "./paths.js";
import {
	paintSpotlitBoxes,
	paintSpotlitCables,
	reservePortTags,
	reserveTags,
} from "./spotlight.js";

const POINTER_REACH = 5;

export class Stage {
	/** @param {HTMLCanvasElement} canvas */
	constructor(canvas) {
		this.canvas = canvas;
		/** @type {Set<Box>} */
		this.open = new Set();
		/** @type {Overlay | undefined} */
		this.overlay = undefined;
		/** @type {import("./bundles.js").Trunk[]} */
		this.trunks = [];
		/** @type {import("./bundles.js").MissingStrand[]} */
		this.missing = [];
		/** @type {import("./paint-boxes.js").Tallies} */
		this.tallies = new Map();
		/** What the last frame showed. @type {Box[]} */
		this.solids = [];
		/** @type {Box[]} */
		this.opened = [];
		/** @type {import("./paint-cables.js").Line[]} */
		this.lines = [];
	}

	/** @param {View} view */
	viewport(view) {
		return viewportOf(view.fabric, view.camera, this.canvas);
	}

	/** Bundling takes a while, so it waits for a box to open or fold. @param {View} view */
	refold(view) {
		const open = findOpen(view, this.viewport(view).scale);
		const isSame = open.size === this.open.size && [...open].every((box) => this.open.has(box));
		if (view.overlay !== this.overlay) this.tallies = tallyMarks(view.fabric, view.overlay);
		if (view.overlay !== this.overlay || !isSame) {
			this.trunks = bundle(view.fabric, open, view.overlay);
			this.missing = bundleMissing(view.fabric, open, view.overlay);
		}
		this.open = open;
		this.overlay = view.overlay;
	}

	/** @param {View} view */
	clear(view) {
		const viewport = this.viewport(view);
		const [width, height] = [viewport.width, viewport.height].map((size) =>
			Math.round(size * devicePixelRatio),
		);
		if (this.canvas.width !== width || this.canvas.height !== height)
			Object.assign(this.canvas, { width, height });
		const context = /** @type {CanvasRenderingContext2D} */ (
			this.canvas.getContext("2d", { alpha: false })
		);
		context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
		Object.assign(context, { textAlign: "center", textBaseline: "middle" });
		const brush = new Brush(context, viewport);
		context.fillStyle = brush.colour("paper");
		context.fillRect(0, 0, viewport.width + 1, viewport.height + 1);
		return brush;
	}

	/** @param {View} view @param {Brush} brush */
	cull(view, brush) {
		const seen = visibleRect(brush.viewport);
		const visit = (/** @type {Box} */ box) => {
			if (!overlap(box, seen)) return;
			(this.open.has(box) ? this.opened : this.solids).push(box);
			if (this.open.has(box)) box.children.forEach(visit);
		};
		this.solids = [];
		this.opened = [];
		view.fabric.tops.forEach(visit);
		this.lines = visibleLines(this.trunks, view, brush);
		return view.fabric.backdrop.filter((box) => overlap(box, seen));
	}

	/** A folded box tells how many of those in it are marked. @param {View} view @param {Brush} brush */
	reserveBadges(view, brush) {
		return this.solids.flatMap((box) => {
			const tally = this.tallies.get(box);
			const { x, y, width } = onScreen(box, brush.viewport);
			if (!tally || !box.children.length || width < 14) return [];
			const { colour } = brush.ink(view.overlay, tally.key);
			return brush.reserveTag(
				String(tally.count),
				[[x + width - 7, y - 3]],
				colour,
				brush.colour("paper"),
			);
		});
	}

	/** @param {View} view @param {Spotlight} spotlight */
	paint(view, spotlight) {
		this.refold(view);
		const brush = this.clear(view);
		const backdrop = this.cull(view, brush);
		const tags = [
			...reserveTags(brush, spotlight, this.open),
			...reservePortTags(brush, spotlight),
			...reserveCaptions(brush, backdrop),
			...this.reserveBadges(view, brush),
			...(view.fabric.isOfDirectors ? reserveCounts(brush, this.lines) : []),
		];
		const markOn = (/** @type {Box} */ box, tally = this.tallies.get(box)) =>
			tally ? brush.ink(view.overlay, tally.key).colour : "";
		const isDimmed = spotlight.cables.length > 0 || view.annotation >= 0;
		const isHidden = (/** @type {Box} */ box) => box.children.length > 0;

		for (const box of backdrop) paintBackdrop(brush, box);
		for (const box of this.opened) paintOpen(brush, box);
		paintLines(brush, this.lines, view.overlay, isDimmed);
		paintMissing(brush, this.missing, view, isDimmed);
		// A cable in the spotlight reaches into a folded box, and ends behind any other.
		for (const box of this.solids) if (isHidden(box)) paintSolid(brush, box, markOn(box));
		paintSpotlitCables(brush, spotlight, view, this.open);
		for (const box of this.solids) if (!isHidden(box)) paintSolid(brush, box, markOn(box));
		for (const box of [...backdrop, ...this.opened])
			paintHeading(brush, box, view.fabric.data.pitch);
		for (const box of this.solids) paintLabel(brush, box);
		paintSpotlitBoxes(brush, spotlight, this.open);
		for (const paintTag of tags) paintTag();
	}

	/**
	 * @param {View} view @param {number} left @param {number} top in pixels
	 * @returns {{box?: Box, ports?: Port[], annotation?: number}}
	 */
	pick(view, left, top) {
		const viewport = this.viewport(view);
		const [x, y] = [viewport.x + left / viewport.scale, viewport.y + top / viewport.scale];
		const isHit = (/** @type {Box} */ box) => overlap(box, { x, y, width: 0, height: 0 });
		const box = this.solids.find(isHit);
		if (box) return { box };
		const distances = this.lines.map(
			({ path, shift }) => distanceToPath(path, x, y, shift / viewport.scale) * viewport.scale,
		);
		const least = distances.reduce((a, b) => Math.min(a, b), POINTER_REACH);
		const missing = this.missing.find(({ a, b }) => {
			const path = pathBetween(a, b, view.fabric.data.pitch);
			return distanceToPath(path, x, y, MISSING_SHIFT / viewport.scale) * viewport.scale < least;
		});
		if (missing) return { annotation: missing.annotation };
		// Lines may lie on top of each other.
		const nearest = this.lines.filter((_, i) => distances[i] <= least + 0.01);
		const ports = [...new Set(nearest.flatMap((line) => line.ports))];
		return ports.length ? { ports } : { box: this.opened.findLast(isHit) };
	}
}
