// SPDX-License-Identifier: BSD-3-Clause
// The page's controls and keys.
import { groupAnnotations } from "./annotations.js";
import { App, NOTHING_CHOSEN } from "./app.js";
import { wholeView } from "./camera.js";
import { byId } from "./dom.js";
import { listLegend } from "./legend.js";
import { contentsOf, counted, portLabel, titleOf } from "./model.js";
import { fillPanel, listNotes, prefersDark } from "./panel.js";
import { boxesOnRoutes } from "./panel-route.js";
import { watchPointer } from "./pointer.js";
import { savePng } from "./save.js";

const KEY_STEP = 80;
const ZOOM_STEP = 1.5;

const canvas = byId("canvas", HTMLCanvasElement);
const help = byId("help", HTMLDialogElement);
const queryInput = byId("query", HTMLInputElement);
/** @type {App} */
const app = new App(canvas, () => fillPanel(app));

/** @param {number} x @param {number} y @param {boolean} isSecondEnd */
function click(x, y, isSecondEnd) {
	const { box, ports, annotation } = app.stage.pick(app.view, x, y);
	const { selected } = app.view;
	if (annotation !== undefined) app.visitAnnotation(annotation);
	else if (isSecondEnd && selected?.name && box?.name)
		app.change({ ...NOTHING_CHOSEN, from: selected.name, to: box.name, leg: -1 });
	else if (box?.children.length && (box === selected || !app.isOpen(box))) app.toggle(box);
	else if (ports?.length === 1) app.change({ ...NOTHING_CHOSEN, cable: ports[0] });
	else app.change({ ...NOTHING_CHOSEN, selected: box, bundle: ports });
}

/** @param {number} x @param {number} y */
function hover(x, y) {
	const { box, ports = [], annotation = -1 } = app.stage.pick(app.view, x, y);
	const [port] = ports;
	canvas.title = app.view.overlay.annotations[annotation]?.message ?? "";
	if (box)
		canvas.title = [
			...new Set([titleOf(box), ...(box.name ? [] : [contentsOf(box).join(", ")])]),
		].join("\n");
	else if (ports.length > 1) canvas.title = counted(ports.length, "cable");
	else if (port?.peer) canvas.title = `${portLabel(port)} to ${portLabel(port.peer)} ${port.rate}`;
	canvas.style.cursor = canvas.title ? "pointer" : "";
}

/** In the order of the list. @param {number} step */
function nextAnnotation(step) {
	const listed = groupAnnotations(app.view).flatMap(({ indices }) => indices);
	const position = Math.max(listed.indexOf(app.view.annotation), -Math.max(step, 0));
	if (listed.length) app.visitAnnotation(listed[(position + step + listed.length) % listed.length]);
}

function clear() {
	canvas.focus();
	app.change({ ...NOTHING_CHOSEN, query: "", filter: "", from: "", to: "", leg: -1 });
}

function fit() {
	app.change({ camera: wholeView(app.view.fabric), forced: new Map() });
}

function switchTheme() {
	const isDark = document.documentElement.dataset.theme === "dark";
	app.change({ theme: isDark ? "light" : "dark" });
}

/** @type {Record<string, () => void>} */
const commands = {
	ArrowLeft: () => app.pan(KEY_STEP, 0),
	ArrowRight: () => app.pan(-KEY_STEP, 0),
	ArrowUp: () => app.pan(0, KEY_STEP),
	ArrowDown: () => app.pan(0, -KEY_STEP),
	"+": () => app.zoom(ZOOM_STEP),
	"=": () => app.zoom(ZOOM_STEP),
	"-": () => app.zoom(1 / ZOOM_STEP),
	f: fit,
	n: () => nextAnnotation(1),
	p: () => nextAnnotation(-1),
	t: switchTheme,
	s: () =>
		savePng(canvas, app.view.fabric.data.name, listNotes(app), listLegend(app.view, app.spotlight)),
	"/": () => queryInput.select(),
	"?": () => help.showModal(),
	Escape: clear,
};

addEventListener("keydown", (event) => {
	const { target, key } = event;
	const isTyping =
		key !== "Escape" && (target instanceof HTMLInputElement || target instanceof HTMLSelectElement);
	const scrollsPanel =
		key.startsWith("Arrow") && target instanceof Element && target.closest("#panel");
	if (
		help.open ||
		isTyping ||
		scrollsPanel ||
		event.ctrlKey ||
		event.metaKey ||
		event.altKey ||
		!commands[key]
	)
		return;
	event.preventDefault();
	commands[key]();
});
for (const control of document.querySelectorAll("button[aria-keyshortcuts]"))
	control.addEventListener("click", commands[control.getAttribute("aria-keyshortcuts") ?? ""]);

queryInput.addEventListener("input", () =>
	app.change({ ...NOTHING_CHOSEN, query: queryInput.value }),
);
queryInput.addEventListener("keydown", ({ key }) => {
	const { hits } = app.found;
	if (key !== "Enter") return;
	if (hits.length === 1) app.visitHit(hits[0]);
	else app.reveal(hits.map(({ box }) => box));
});
for (const end of ["from", "to"]) {
	const input = byId(end, HTMLInputElement);
	// Refilling the panel on "change" would take away the button that the user is leaving for.
	input.addEventListener("input", () =>
		app.change({ ...NOTHING_CHOSEN, [end]: input.value, leg: -1 }),
	);
	input.addEventListener("change", () =>
		app.reveal(boxesOnRoutes([...app.journey.out, ...app.journey.back])),
	);
}
byId("overlay", HTMLSelectElement).addEventListener("change", () => {
	const { selectedIndex } = byId("overlay", HTMLSelectElement);
	app.change({ overlay: app.view.fabric.data.overlays[selectedIndex], annotation: -1 });
});
watchPointer(canvas, { pan: app.pan.bind(app), zoom: app.zoom.bind(app), click, hover });
byId("filter", HTMLInputElement).addEventListener("input", () =>
	app.change({ filter: byId("filter", HTMLInputElement).value, openGroups: new Map() }),
);
addEventListener("popstate", () => app.restore());
prefersDark.addEventListener("change", () => app.change({}));
new ResizeObserver(() => app.repaint()).observe(canvas);
app.restore();
