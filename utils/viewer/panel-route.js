// SPDX-License-Identifier: BSD-3-Clause
// The routes between two ends, hop by hop.
/** @import { Actions, Route, View } from "./types.js" */
import { button, element } from "./dom.js";
import { routeSample, swatch } from "./legend.js";
import { data, endsOf, portLabel } from "./model.js";
import { fails } from "./route.js";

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
function wordEnd(route) {
	const { status, last, to } = route;
	const isAtSwitch = last.node.kind === "switch" && status !== "link-down";
	const place = isAtSwitch ? last.node.label : portLabel(last);
	const where = `${place}, where ${data.reasons[status] ?? "no cables lead there"}`;
	if (!fails(route)) return element("span", "faint", `is not known beyond ${where}`);
	return element("span", "problem", `does not reach ${portLabel(to)}: it ends at ${where}`);
}

/** @param {Route[]} routes */
export function boxesOnRoutes(routes) {
	return routes.flatMap(({ from, cables }) => [...endsOf(from), ...cables.flatMap(endsOf)]);
}

/** What the routes rest on. @param {boolean} isShortest @param {View} view */
export function wordRouting(isShortest, { fabric }) {
	const { adaptive } = fabric.data;
	if (isShortest)
		return "This is a shortest path, not the real route: the page has no forwarding tables.";
	if (adaptive) return `By adaptive routing over ${adaptive.basis}.`;
	return "By the forwarding tables; adaptive routing may take other paths.";
}

/** @param {ReturnType<typeof import("./route.js").trace>} journey @param {View} view @param {Actions} actions */
export function describeRoutes({ out, back, isShortest, problem }, view, actions) {
	if (!out.length) return [element("p", "problem", problem)];
	/** @param {Route} route @param {number} leg */
	const entry = (route, leg) => {
		const choose = () => actions.change({ leg: view.leg === leg ? -1 : leg });
		const failure = route.status !== "ok" && wordEnd(route);
		const made = button("entry route", choose, element("span", "", wordRoute(route)), failure);
		made.ariaPressed = String(view.leg === leg);
		return made;
	};
	return [
		element(
			"p",
			isShortest || view.fabric.data.adaptive?.isModel ? "notice" : "faint",
			`${wordRouting(isShortest, view)} Click a route to see it alone.`,
		),
		element("h3", "", swatch(routeSample(false)), `${view.from} to ${view.to}`),
		...out.map(entry),
		element("h3", "", swatch(routeSample(true)), `${view.to} to ${view.from}`),
		...back.map((route, i) => entry(route, out.length + i)),
		element(
			"p",
			"",
			button("", () => actions.change({ from: "", to: "", leg: -1 }), "Clear the route"),
		),
	];
}
