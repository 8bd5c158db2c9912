// SPDX-License-Identifier: BSD-3-Clause
// An overlay's findings, changes or worst cables: what each is about, and their groups.
/** @import { Annotation, Box, Fabric, Overlay, Port, View } from "./types.js" */
import { expandHostlist } from "./hostlist.js";
import { endsOf, isWithin } from "./model.js";

/** A list of no more than this shows all that it has at once. */
const SHORT_LIST = 12;

/** Its own boxes, and then those at the ends of its cables. @param {Fabric} fabric @param {Annotation} annotation */
export function boxesOf(fabric, { boxes, ports, missing }) {
	return [
		...new Set([
			...boxes.map((id) => fabric.boxes[id]),
			...ports.flatMap((id) => endsOf(fabric.ports[id])),
			...missing.flat().map(([id]) => fabric.boxes[id]),
		]),
	];
}

/** @param {Overlay} overlay @param {(annotation: Annotation) => boolean} test */
function indicesOf({ annotations }, test) {
	return [...annotations.keys()].filter((index) => test(annotations[index]));
}

/** Those about a box, one inside it, or a cable of theirs. @param {View} view @param {Box} box */
export function annotationsOnBox({ fabric, overlay }, box) {
	return indicesOf(overlay, (annotation) =>
		boxesOf(fabric, annotation).some((other) => isWithin(other, box)),
	);
}

/** @param {View} view @param {Port} port */
export function annotationsOnCable({ overlay }, port) {
	return indicesOf(overlay, ({ ports }) =>
		ports.some((id) => id === port.id || id === port.peer?.id),
	);
}

/** @type {Map<string, Set<string>>} */
const expanded = new Map();

/** @param {string} hosts @param {string} name in lower case */
function listHas(hosts, name) {
	if (!expanded.has(hosts))
		expanded.set(hosts, new Set(expandHostlist(hosts.toLowerCase(), Infinity)));
	return expanded.get(hosts)?.has(name);
}

/** Each word of the filter must be in its texts, or name a host that it affects. @param {View} view */
function filterAnnotations({ fabric, overlay, filter }) {
	const words = filter.toLowerCase().split(/\s+/).filter(Boolean);
	const isHost = words.map((word) =>
		fabric.data.hosts.some(([name]) => name.toLowerCase() === word),
	);
	return indicesOf(overlay, ({ key, kind, cause, message, hosts }) => {
		const text = [overlay.keys[key].label, kind, cause, message].join(" ").toLowerCase();
		return words.every((word, i) => text.includes(word) || (isHost[i] && listHas(hosts, word)));
	});
}

/** @param {Overlay} overlay @param {Annotation} annotation */
export function groupName({ name, isRanked }, { key, kind, cause }) {
	return isRanked ? name : [name, key, kind, cause].join(" ");
}

/**
 * What the filter leaves, by severity, kind and cause; the first in the list leads.
 * @param {View} view @returns {{name: string, indices: number[], isOpen: boolean}[]}
 */
export function groupAnnotations(view) {
	const { overlay, openGroups } = view;
	const kept = filterAnnotations(view);
	/** @type {Map<string, number[]>} */
	const groups = new Map();
	for (const index of kept) {
		const name = groupName(overlay, overlay.annotations[index]);
		if (!groups.has(name)) groups.set(name, []);
		groups.get(name)?.push(index);
	}
	return [...groups].map(([name, indices]) => {
		const isShort = overlay.isRanked || kept.length <= SHORT_LIST;
		return {
			name,
			indices,
			isOpen: openGroups.get(name) ?? (isShort || indices.includes(view.annotation)),
		};
	});
}
