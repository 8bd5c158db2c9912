// SPDX-License-Identifier: BSD-3-Clause
// The page's controls and keys.
import { App, NOTHING_CHOSEN } from "./app.js";
import { wholeView } from "./camera.js";
import { byId } from "./dom.js";
import { readFragment } from "./fragment.js";
import { census, counted, portLabel, titleOf } from "./model.js";
import { fillPanel, prefersDark } from "./panel.js";
import { boxesOnRoutes } from "./panel-route.js";
import { watchPointer } from "./pointer.js";
import { savePng } from "./save.js";

const KEY_STEP = 80;
const ZOOM_STEP = 1.5;

const canvas = byId("canvas", HTMLCanvasElement);
const queryInput = byId("query", HTMLInputElement);
/** @type {App} */
const app = new App(canvas, () => fillPanel(app));

/** @param {number} x @param {number} y @param {boolean} isSecondEnd */
function click(x, y, isSecondEnd) {
	const { box, ports } = app.stage.pick(app.view, x, y);
	const { selected } = app.view;
	if (isSecondEnd && selected?.name && box?.name)
		app.change({ ...NOTHING_CHOSEN, from: selected.name, to: box.name, leg: -1 });
	else if (box?.children.length && (box === selected || !app.isOpen(box))) app.toggle(box);
	else if (ports?.length === 1) app.change({ ...NOTHING_CHOSEN, cable: ports[0] });
	else app.change({ ...NOTHING_CHOSEN, selected: box }, ports);
	byId("panel", HTMLElement).scrollTop = 0;
}

/** @param {number} x @param {number} y */
function hover(x, y) {
	const { box, ports = [] } = app.stage.pick(app.view, x, y);
	const [port] = ports;
	canvas.style.cursor = box || port ? "pointer" : "";
	if (box)
		canvas.title = [...new Set([titleOf(box), ...(box.name ? [] : [census(box).join(", ")])])].join(
			"\n",
		);
	else if (ports.length > 1) canvas.title = counted(ports.length, "cable");
	else
		canvas.title = port?.peer ? `${portLabel(port)} to ${portLabel(port.peer)} ${port.rate}` : "";
}

/** @param {number} step */
function nextRemark(step) {
	const count = app.view.overlay.remarks.length;
	if (!count) return;
	app.visitRemark((Math.max(app.view.remark, -Math.max(step, 0)) + step + count) % count);
	document.querySelector(".remark[aria-pressed=true]")?.scrollIntoView({ block: "nearest" });
}

function fit() {
	app.change({ camera: wholeView(app.view.fabric), forced: new Map() }, app.bundle);
}

function switchTheme() {
	const isDark = document.documentElement.dataset.theme === "dark";
	app.change({ theme: isDark ? "light" : "dark" }, app.bundle);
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
	n: () => nextRemark(1),
	p: () => nextRemark(-1),
	t: switchTheme,
	s: () => savePng(canvas, app.view, app.stage.viewport(app.view)),
	"/": () => queryInput.select(),
	Escape: () => app.change({ ...NOTHING_CHOSEN, query: "", from: "", to: "", leg: -1 }),
};

addEventListener("keydown", (event) => {
	const { target, key } = event;
	const isTyping = target instanceof HTMLInputElement || target instanceof HTMLSelectElement;
	const scrollsPanel =
		key.startsWith("Arrow") && target instanceof Element && target.closest("#panel");
	if (isTyping && key === "Escape") canvas.focus();
	if (isTyping || scrollsPanel || event.ctrlKey || event.metaKey || event.altKey || !commands[key])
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
	if (hits.length === 1) app.visit(hits[0].box);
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
	app.change({ overlay: app.view.fabric.data.overlays[selectedIndex], remark: -1 }, app.bundle);
});
watchPointer(canvas, { pan: app.pan.bind(app), zoom: app.zoom.bind(app), click, hover });
addEventListener("hashchange", () => app.change(readFragment(location.hash)));
prefersDark.addEventListener("change", () => app.change({}, app.bundle));
new ResizeObserver(() => app.repaint()).observe(canvas);
app.change({});
