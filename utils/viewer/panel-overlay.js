// SPDX-License-Identifier: BSD-3-Clause
// The overlay's legend and its list, and what a search found.
/** @import { Actions, Overlay, Remark, View } from "./types.js" */
import { button, element, pagedList } from "./dom.js";
import { counted, data, grouped, portLabel } from "./model.js";

const HOSTS_SHOWN = 160;

/** A piece of line in a key's ink. @param {Overlay} overlay @param {number} key */
function swatch(overlay, key) {
	const { light, dark, dash, weight } = data.inks[overlay.keys[key].ink];
	const made = element("span", "swatch");
	const properties = {
		light,
		dark,
		dash: `${dash[0] || 30}px`,
		gap: `${dash[1]}px`,
		weight: `${Math.ceil(1.3 * weight)}px`,
	};
	for (const [name, value] of Object.entries(properties))
		made.style.setProperty(`--${name}`, value);
	return made;
}

/** The keys that are used, the weightiest first. @param {Overlay} overlay */
export function usedKeys({ keys }) {
	return [...keys.keys()].filter((key) => keys[key].isUsed).reverse();
}

/** @param {Overlay} overlay */
export function describeLegend(overlay) {
	return usedKeys(overlay).map((key) =>
		element("li", "", swatch(overlay, key), overlay.keys[key].label),
	);
}

/** @param {View} view @param {Actions} actions @param {import("./dom.js").Part[]} spot of the chosen one */
export function describeRemarks({ overlay, remark: chosen }, actions, spot) {
	/** @param {Remark} remark @param {number} index */
	const entry = ({ key, kind, message, advice, hosts, hostCount }, index) => {
		const names = hosts.length > HOSTS_SHOWN ? `${hosts.slice(0, HOSTS_SHOWN)}…` : hosts;
		const isChosen = index === chosen;
		const made = button(
			"entry remark",
			() => actions.visitRemark(index),
			element("b", "", swatch(overlay, key), kind),
			element("span", "", message),
			isChosen &&
				hostCount > 0 &&
				element("span", "faint", `Affects ${counted(hostCount, "host")}: ${names}`),
			isChosen && advice && element("span", "faint", `${advice}.`),
		);
		made.ariaPressed = String(isChosen);
		return element("div", "", made, isChosen && element("div", "spot", spot));
	};
	return [
		element("h2", "", overlay.title),
		element("p", "", overlay.summary),
		pagedList(overlay.remarks, entry, chosen + 1),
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
		pagedList(hits, ({ box, port }) =>
			button("link", () => actions.visit(box), port ? portLabel(port) : box.name),
		),
	];
}
