// SPDX-License-Identifier: BSD-3-Clause
// The overlay's list, and what a search found.
/** @import { Actions, Annotation, MissingEnd, View } from "./types.js" */
import { groupAnnotations } from "./annotations.js";
import { button, element, grid, PAGE_SIZE, pagedList } from "./dom.js";
import { swatch } from "./legend.js";
import { counted, grouped, portLabel, titleOf } from "./model.js";
import { boxLink, describeBundle, describeCable, portLink, sampleOf } from "./panel-box.js";

const HOSTS_SHOWN = 160;
const MISSING_SHOWN = 200;

/** Each from an end that has some other cable, if either has. @param {Annotation} annotation @param {View} view @param {Actions} actions */
function describeMissing({ missing }, { fabric, overlay }, actions) {
	const peerOf = (/** @type {MissingEnd} */ [, port]) => fabric.ports[port]?.peer;
	const link = (/** @type {MissingEnd} */ [box, , label]) =>
		boxLink(fabric.boxes[box], actions, label);
	const rows = missing.slice(0, MISSING_SHOWN).map(([a, b]) => {
		const [near, far] = !peerOf(a) && peerOf(b) ? [b, a] : [a, b];
		return [link(near), link(far), portLink(peerOf(near), actions) ?? "nothing"];
	});
	return [
		grid(["Port", overlay.name === "changes" ? "Went to" : "Should go to", "Goes to"], rows),
		missing.length > rows.length &&
			element("p", "faint", `and ${grouped(missing.length - rows.length)} more`),
	];
}

/** What there is to touch. @param {Annotation} annotation @param {View} view @param {Actions} actions */
function describeSubject(annotation, view, actions) {
	const { ports, boxes } = view.fabric;
	if (annotation.missing.length) return describeMissing(annotation, view, actions);
	if (annotation.ports.length === 1)
		return describeCable(ports[annotation.ports[0]], view, actions);
	if (annotation.ports.length)
		return describeBundle(
			annotation.ports.map((id) => ports[id]),
			view,
			actions,
		);
	return [pagedList([...new Set(annotation.boxes)], (id) => boxLink(boxes[id], actions))];
}

/** @param {number} index @param {View} view @param {Actions} actions */
function describeEntry(index, view, actions) {
	const { overlay } = view;
	const annotation = overlay.annotations[index];
	const { kind, message, advice, hosts, hostCount } = annotation;
	const names = hosts.length > HOSTS_SHOWN ? `${hosts.slice(0, HOSTS_SHOWN)}…` : hosts;
	const isChosen = index === view.annotation;
	const made = button(
		"entry annotation",
		() => actions.visitAnnotation(index),
		overlay.isRanked && element("b", "", swatch(sampleOf(overlay, annotation)), kind),
		element("span", "", message),
		isChosen &&
			hostCount > 0 &&
			element("span", "faint", `Affects ${counted(hostCount, "host")}: ${names}`),
		isChosen && advice && element("span", "faint", `${advice}.`),
	);
	made.ariaPressed = String(isChosen);
	return element(
		"div",
		"",
		made,
		isChosen && element("div", "spot", describeSubject(annotation, view, actions)),
	);
}

/** @param {ReturnType<typeof groupAnnotations>[number]} group @param {View} view @param {Actions} actions */
function describeGroup({ name, indices, isOpen }, view, actions) {
	const { overlay } = view;
	const first = overlay.annotations[indices[0]];
	const heading = button(
		"entry group",
		() => actions.change({ openGroups: new Map(view.openGroups).set(name, !isOpen) }),
		element("b", "", swatch(sampleOf(overlay, first)), `${grouped(indices.length)} ${first.kind}`),
		element("span", "faint", first.cause && `${overlay.keys[first.key].label}: ${first.cause}`),
	);
	heading.ariaExpanded = String(isOpen);
	const entry = (/** @type {number} */ index) => describeEntry(index, view, actions);
	return [
		!overlay.isRanked && heading,
		isOpen && pagedList(indices, entry, Math.max(indices.indexOf(view.annotation) + 1, PAGE_SIZE)),
	];
}

/** @param {View} view @param {Actions} actions */
export function describeAnnotations(view, actions) {
	const groups = groupAnnotations(view);
	const kept = groups.reduce((sum, { indices }) => sum + indices.length, 0);
	const all = view.overlay.annotations.length;
	return [
		kept < all && element("p", "faint", `The filter leaves ${grouped(kept)} of ${grouped(all)}.`),
		...groups.flatMap((group) => describeGroup(group, view, actions)),
	];
}

/**
 * @param {ReturnType<typeof import("./search.js").search>} result @param {Actions} actions
 * @param {HTMLElement[]} others links to the fabrics that have hits too
 */
export function describeHits({ hits, problem }, others, actions) {
	return [
		element("h2", "", `${grouped(hits.length)} found`),
		element("p", "problem", problem),
		...others,
		pagedList(hits, ({ box, port, address }) =>
			element(
				"span",
				"",
				button(
					"link",
					() => actions.visitHit({ box, port }),
					port ? portLabel(port) : titleOf(box),
				),
				hits.length > 1 && address && element("span", "faint", ` has ${address}`),
			),
		),
	];
}
