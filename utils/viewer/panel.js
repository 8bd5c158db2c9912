// SPDX-License-Identifier: BSD-3-Clause
// Bringing all that is around the canvas into line with the view.
/** @import { App } from "./app.js" */
/** @import { Box, Fabric } from "./types.js" */
/** @import { Part } from "./dom.js" */
import { button, byId, element, facts, pagedList } from "./dom.js";
import { fabricAt, readFragment, stepOf } from "./fragment.js";
import { listLegend, swatch } from "./legend.js";
import { counted, data } from "./model.js";
import {
	attributeFacts,
	boxLink,
	describeBox,
	describeBundle,
	describeCable,
	managerOf,
	portLink,
} from "./panel-box.js";
import { describeAnnotations, describeHits } from "./panel-overlay.js";
import { describeRoutes, wordRouting } from "./panel-route.js";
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

/** @param {string} time */
const wordTime = (time) => time.replace("T", " ").replace("Z", " UTC");

/** What the reader of a picture must know. @param {App} app */
function listNotices({ view: { fabric, unknown } }) {
	const limit = `${data.entriesMax / 1e6} million`;
	return [
		...unknown.map((name) => `The link names “${name}”, which this picture does not have.`),
		...(fabric.data.tables === "left out"
			? [
					`The forwarding tables are left out: a page holds ${limit} entries. “netloc route” has the real routes.`,
				]
			: []),
	];
}

/** The same for one that is saved without the panel. @param {App} app */
export function listNotes(app) {
	const { view, journey } = app;
	const { name, time } = view.fabric.data;
	const { kind, message } = view.overlay.annotations[view.annotation] ?? {};
	return [
		[name, wordTime(time)].filter(Boolean).join(" · "),
		`${view.overlay.title}. ${view.overlay.summary}`,
		message ? `${kind}: ${message}` : "",
		journey.out.length
			? `${view.from} to ${view.to}. ${wordRouting(journey.isShortest, view)}`
			: "",
		...listNotices(app),
	];
}

/** The findings by severity, whichever overlay is shown. @param {App} app */
function describeHealth(app) {
	const overlay = app.view.fabric.data.overlays.find(({ name }) => name === "findings");
	if (!overlay) return [];
	const counts = overlay.keys.map(
		(_, key) => overlay.annotations.filter((item) => item.key === key).length,
	);
	const words = counts.flatMap((count, key) =>
		count ? counted(count, overlay.keys[key].label) : [],
	);
	const isPartial = !app.view.fabric.data.hasRoutes;
	const text = `${words.reverse().join(", ") || "No findings"}${isPartial ? "; routes not checked" : ""}`;
	const show = () =>
		app.change({
			overlay,
			selected: undefined,
			cable: undefined,
			bundle: undefined,
			annotation: -1,
		});
	return [button(counts.slice(2).some(Boolean) ? "link problem" : "link", show, text)];
}

/** @param {App} app */
function showHeader(app) {
	const { fabric, overlay, theme } = app.view;
	const { name, caption, time, overlays } = fabric.data;
	const directors = fabric.boxes.filter(({ kind }) => kind === "chassis").length;
	const tabs = data.fabrics.map((other) => {
		const tab = button("tab", () => switchFabric(app, other.name), other.name);
		return Object.assign(tab, { role: "tab", ariaSelected: String(other.name === name) });
	});
	document.title = `${name} · netloc`;
	document.documentElement.dataset.theme = theme || (prefersDark.matches ? "dark" : "light");
	refill("tabs", tabs);
	refill("caption", [
		caption,
		directors > 0 && `, ${counted(directors, "director")}`,
		time && `; ${wordTime(time)}`,
	]);
	refill("health", describeHealth(app));
	refill("notice", [listNotices(app).join(" ")]);
	refill(
		"legend",
		listLegend(app.view, app.spotlight).map(({ label, samples }) =>
			element("li", "", samples.map(swatch), label),
		),
	);
	byId("overlay", HTMLSelectElement).replaceChildren(
		...overlays.map((other) => new Option(other.title, other.name, false, other === overlay)),
	);
	for (const id of /** @type {const} */ (["query", "filter", "from", "to"]))
		byId(id, HTMLInputElement).value = app.view[id];
}

/** @param {App} app */
function describeChoice(app) {
	const { view } = app;
	if (view.bundle) return describeBundle(view.bundle, view, app);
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
function describeFabric(app) {
	const { data: own, ports } = app.view.fabric;
	const managers = ports.filter(({ attributes }) => attributes.sm_state);
	return [
		element("h3", "", "This fabric"),
		facts([
			...attributeFacts(own.attributeSets[own.attributes]),
			...managers.map(
				(port) =>
					/** @type {[string, Part]} */ ([`${managerOf(port).sm_state} SM`, portLink(port, app)]),
			),
		]),
	];
}

/** What the panel last scrolled to. */
let shownStep = "";

/** A new choice comes into view, and an entry of the list moves no further than it must. @param {App} app */
function scrollToChoice({ view }) {
	const entry = document.querySelector(".annotation[aria-pressed=true]");
	if (stepOf(view) === shownStep) return;
	shownStep = stepOf(view);
	if (!entry) return byId("panel", HTMLElement).scrollTo(0, 0);
	entry.parentElement?.scrollIntoView({ block: "nearest" });
	entry.scrollIntoView({ block: "nearest" });
}

/** @param {App} app */
export function fillPanel(app) {
	const { view } = app;
	const panel = byId("panel", HTMLElement);
	const { scrollTop } = panel;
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
	refill("choice", view.annotation < 0 ? describeChoice(app) : []);
	refill("summary", [
		element("h2", "", view.overlay.title),
		element("p", "", view.overlay.summary),
	]);
	byId("filter", HTMLInputElement).hidden = view.overlay.annotations.length < 2 && !view.filter;
	refill("annotations", describeAnnotations(view, app));
	refill("contents", [
		...describeFabric(app),
		element("h3", "", "In this picture"),
		pagedList(contents, entry),
	]);
	panel.scrollTop = scrollTop;
	scrollToChoice(app);
}
