// SPDX-License-Identifier: BSD-3-Clause
// Bringing all that is around the canvas into line with the view.
/** @import { App } from "./app.js" */
/** @import { Box, Fabric } from "./types.js" */
/** @import { Part } from "./dom.js" */
import { button, byId, element, pagedList } from "./dom.js";
import { fabricAt, readFragment } from "./fragment.js";
import { data } from "./model.js";
import { boxLink, describeBox, describeBundle, describeCable } from "./panel-box.js";
import { describeHits, describeLegend, describeRemarks } from "./panel-overlay.js";
import { describeRoutes } from "./panel-route.js";
import { trace } from "./route.js";
import { search } from "./search.js";

export const prefersDark = matchMedia("(prefers-color-scheme: dark)");

/** The keyboard's focus stays in its place. @param {string} id @param {Part[]} parts */
function refill(id, parts) {
	const section = byId(id, HTMLElement);
	const buttons = () => [...section.querySelectorAll("button")];
	const focused = buttons().findIndex((made) => made === document.activeElement);
	section.replaceChildren(...parts.flatMap((part) => part || []));
	section.hidden = !section.textContent;
	if (focused >= 0) (buttons()[focused] ?? buttons()[0])?.focus({ preventScroll: true });
}

/** A search and a route carry over, since hosts are on several fabrics. @param {App} app @param {string} fabric */
function switchFabric(app, fabric) {
	const { query, from, to, theme, overlay } = app.view;
	const chosen = overlay === app.view.fabric.data.overlays[0] ? "" : overlay.name;
	const fresh = readFragment(new URLSearchParams({ fabric, overlay: chosen }).toString());
	app.change({ ...fresh, query, from, to, theme });
}

/** @param {App} app */
function showHeader(app) {
	const { fabric, overlay, theme } = app.view;
	const { name, caption, time, tables, overlays } = fabric.data;
	const tabs = data.fabrics.map((other) => {
		const tab = button("tab", () => switchFabric(app, other.name), other.name);
		return Object.assign(tab, { role: "tab", ariaSelected: String(other.name === name) });
	});
	const limit = `${data.entriesMax / 1e6} million`;
	document.title = `${name} · netloc`;
	document.documentElement.dataset.theme = theme || (prefersDark.matches ? "dark" : "light");
	refill("tabs", tabs);
	refill("caption", [caption, time && `; ${time.replace("T", " ").replace("Z", " UTC")}`]);
	refill("notice", [
		tables === "left out" &&
			`The forwarding tables are left out: a page holds ${limit} entries. “netloc route” has the real routes.`,
	]);
	refill("legend", describeLegend(overlay));
	byId("overlay", HTMLSelectElement).replaceChildren(
		...overlays.map((other) => new Option(other.title, other.name, false, other === overlay)),
	);
	for (const id of /** @type {const} */ (["query", "from", "to"]))
		byId(id, HTMLInputElement).value = app.view[id];
}

/** @param {App} app */
function describeChoice(app) {
	const { view, bundle } = app;
	if (bundle) return describeBundle(bundle, app);
	if (view.cable) return describeCable(view.cable, view, app);
	return view.selected ? describeBox(view.selected, view, app) : [];
}

/** Links to the other fabrics that have it. @param {App} app @param {(fabric: Fabric) => unknown} has */
function offerOthers(app, has) {
	return data.fabrics
		.filter((other, i) => other !== app.view.fabric.data && has(fabricAt(i)))
		.map(({ name }) =>
			element(
				"p",
				"",
				button("link", () => switchFabric(app, name), `Found on ${name}`),
			),
		);
}

/** @param {App} app */
function describeSearch(app) {
	const { query } = app.view;
	if (!query.trim()) return [];
	return describeHits(
		app.found,
		offerOthers(app, (other) => search(other, query).hits.length),
		app,
	);
}

/** @param {App} app */
function describeJourney(app) {
	const { journey, view } = app;
	const joins = (/** @type {Fabric} */ other) => trace(other, view.from, view.to).out.length;
	return [
		...describeRoutes(journey, view, app),
		...(journey.problem ? offerOthers(app, joins) : []),
	];
}

/** @param {App} app */
export function fillPanel(app) {
	const { view } = app;
	const choice = describeChoice(app);
	/** The list is far down the panel, so the keyboard goes along to what was chosen. @param {Box} box */
	const entry = (box) => {
		const link = boxLink(box, app);
		link.addEventListener("click", () =>
			byId("choice", HTMLElement).querySelector("button")?.focus(),
		);
		return link;
	};
	const contents = [...view.fabric.tops].sort(
		(a, b) =>
			Math.sign(b.switches) - Math.sign(a.switches) || b.tier - a.tier || a.y - b.y || a.x - b.x,
	);
	showHeader(app);
	refill("routes", describeJourney(app));
	refill("hits", describeSearch(app));
	// The list stays in its place while the user goes down it.
	refill("choice", view.remark < 0 ? choice : []);
	refill("remarks", describeRemarks(view, app, choice));
	refill("contents", [element("h3", "", "In this picture"), pagedList(contents, entry)]);
}
