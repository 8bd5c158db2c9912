// SPDX-License-Identifier: BSD-3-Clause
// The routes between two ends, hop by hop.
/** @import { Actions, Route, View } from "./types.js" */
import { button, element } from "./dom.js";
import { data, endsOf, portLabel } from "./model.js";

/** As `netloc route` prints it. @param {Route} route */
function wordRoute({ from, to, cables, steps, paths }) {
	const rates = cables.map((port) => port.gbps).filter(Boolean);
	const slowest = rates.some((gbps) => gbps !== rates[0]) ? Math.min(...rates) : -1;
	const places = [`${from.rail >= 0 ? `rail ${from.rail}: ` : ""}${portLabel(from)}`];
	for (const nodes of steps?.slice(from.number ? 0 : 1) ?? [])
		places.push(
			`-> ${nodes.length > 2 ? `${nodes.length} switches` : nodes.map(({ label }) => label).join(" or ")}`,
		);
	if (steps) places.push(`${to.number ? `-> ${portLabel(to)} ` : ""}(${paths} paths)`);
	for (const { node, number, rate, gbps, peer } of steps ? [] : cables) {
		const arrow = gbps === slowest ? `=${rate}, slowest=>` : rate ? `-${rate}->` : "->";
		const far =
			peer?.node.kind === "switch" ? `[${peer.number}]${peer.node.label}` : peer && portLabel(peer);
		if (node.kind === "switch") places[places.length - 1] += `[${number}]`;
		places.push(`${arrow} ${far}`);
	}
	return places.flatMap((place) => [element("span", "hop", place), " "]);
}

/** @param {Route} route */
function wordFailure({ status, last, to }) {
	const isAtSwitch = last.node.kind === "switch" && status !== "link-down";
	const place = isAtSwitch ? last.node.label : portLabel(last);
	return `does not reach ${portLabel(to)}: it ends at ${place}, where ${data.reasons[status] ?? "no cables lead there"}`;
}

/** @param {Route[]} routes */
export function boxesOnRoutes(routes) {
	return routes.flatMap(({ from, cables }) => [...endsOf(from), ...cables.flatMap(endsOf)]);
}

/** @param {boolean} isShortest @param {View} view */
function describeRouting(isShortest, { fabric }) {
	const { adaptive } = fabric.data;
	if (isShortest)
		return element(
			"p",
			"notice",
			"This is a shortest path, not the real route: the page has no forwarding tables.",
		);
	const way = adaptive
		? `By adaptive routing over ${adaptive.basis}`
		: "By the forwarding tables; adaptive routing may take other paths";
	return element("p", adaptive?.isModel ? "notice" : "faint", `${way}. Click one to see it alone.`);
}

/** @param {ReturnType<typeof import("./route.js").trace>} journey @param {View} view @param {Actions} actions */
export function describeRoutes({ out, back, isShortest, problem }, view, actions) {
	if (!out.length) return [element("p", "problem", problem)];
	/** @param {Route} route @param {number} leg */
	const entry = (route, leg) => {
		const choose = () => actions.change({ leg: view.leg === leg ? -1 : leg });
		const failure = route.status !== "ok" && element("span", "problem", wordFailure(route));
		const made = button("entry route", choose, element("span", "", wordRoute(route)), failure);
		made.ariaPressed = String(view.leg === leg);
		return made;
	};
	return [
		describeRouting(isShortest, view),
		element("h3", "out", `${view.from} to ${view.to}`),
		...out.map(entry),
		element("h3", "back", `${view.to} to ${view.from}`),
		...back.map((route, i) => entry(route, out.length + i)),
		element(
			"p",
			"",
			button("", () => actions.change({ from: "", to: "", leg: -1 }), "Clear the route"),
		),
	];
}
