// SPDX-License-Identifier: BSD-3-Clause
// A real browser on a page from disk. It records the text that the canvas draws, as a user sees it.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { pathToFileURL } from "node:url";
import { chromium, firefox } from "playwright-core";

/** The first of these programs that there is, or else the whole browser. */
export function launch(...preferred) {
	const names = [...preferred, "chromium", "chromium-browser"];
	const found = execFileSync("sh", ["-c", names.map((name) => `command -v ${name}`).join(" || ")]);
	return chromium.launch({
		executablePath: found.toString().trim(),
		args: ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND"],
		// A sanitizer's runtime is for our programs alone.
		env: { ...process.env, LD_PRELOAD: "" },
	});
}

/** Debian's Firefox, by WebDriver BiDi. */
export function launchFirefox() {
	const executablePath = execFileSync("sh", ["-c", "command -v firefox-esr"]).toString().trim();
	return firefox.launch({
		channel: "moz-firefox",
		executablePath,
		env: { ...process.env, LD_PRELOAD: "" },
	});
}

/** Each canvas keeps its last frame. A line is a stroke that is no box's edge. */
function recordCanvas() {
	const prototype = CanvasRenderingContext2D.prototype;
	const blank = () => ({ labels: [], strokes: {}, lines: [] });
	const before = (name, record) => {
		const original = prototype[name];
		prototype[name] = function (...args) {
			record(this, (this.canvas.drawn ??= blank()), ...args);
			return original.apply(this, args);
		};
	};
	before("fillRect", (context) => (context.canvas.drawn = blank()));
	before("beginPath", (context) => (context.points = []));
	before("lineTo", (context, _, x, y) => context.points.push({ x, y }));
	before("stroke", (context, { strokes, lines }) => {
		const { strokeStyle: colour, points } = context;
		strokes[colour] = (strokes[colour] ?? 0) + 1;
		if (points.length)
			lines.push({
				colour,
				dash: String(context.getLineDash()),
				isFaint: context.globalAlpha < 0.5,
				points,
			});
	});
	before("fillText", (context, { labels }, text, left, top) => {
		const matrix = context.getTransform();
		const { x, y } = matrix.transformPoint({ x: left, y: top });
		const size = [context.measureText(text).width, parseFloat(context.font)];
		const [width, height] = matrix.b ? size.reverse() : size;
		labels.push({ text, x, y, width, height });
	});
	const { toDataURL } = HTMLCanvasElement.prototype;
	HTMLCanvasElement.prototype.toDataURL = function () {
		window.saved = this.drawn;
		return toDataURL.call(this);
	};
}

export class Visit {
	static async open(browser, file, fragment = "", options = {}) {
		const visit = new Visit();
		const url = pathToFileURL(file).href;
		const page = await browser.newPage({ viewport: { width: 1600, height: 900 }, ...options });
		Object.assign(visit, { page, url, complaints: [] });
		page.setDefaultTimeout(60000);
		page.on("console", (message) => visit.complaints.push(message.text()));
		page.on("pageerror", (error) => visit.complaints.push(error.stack));
		page.on("dialog", (dialog) => visit.complaints.push(`dialog: ${dialog.message()}`));
		page.on("request", (request) => {
			if (request.url().split("#")[0] !== url) visit.complaints.push(request.url());
		});
		await page.addInitScript(recordCanvas);
		await page.goto(url + fragment);
		return visit;
	}

	/** The next frame's labels, and its strokes by colour. Nothing may have gone wrong so far. */
	async drawn() {
		await this.page.evaluate(
			() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))),
		);
		assert.deepEqual(this.complaints, []);
		return this.page.evaluate(() => document.getElementById("canvas").drawn);
	}

	async labels() {
		return (await this.drawn()).labels.map(({ text }) => text);
	}

	async place(text) {
		const label = (await this.drawn()).labels.find((label) => label.text === text);
		assert(label, `${text} is not drawn`);
		return { x: label.x, y: label.y };
	}

	async click(text, modifiers = []) {
		await this.page.click("#canvas", { position: await this.place(text), modifiers });
	}

	/** The lines that stand out, each as its colour, its dashes, and the labels nearest to its ends. */
	async spotlit(names) {
		const { lines, labels } = await this.drawn();
		const nearest = (point) =>
			labels
				.filter(({ text }) => names.test(text))
				.sort(
					(a, b) =>
						Math.hypot(a.x - point.x, a.y - point.y) - Math.hypot(b.x - point.x, b.y - point.y),
				)[0].text;
		return lines
			.filter(({ isFaint }) => !isFaint)
			.map(
				({ colour, dash, points }) =>
					`${colour} ${dash} ${nearest(points[0])} ${nearest(points.at(-1))}`,
			)
			.sort();
	}

	press(name) {
		return this.page.getByRole("button", { name }).first().click();
	}

	/** Can all of it be seen, without scrolling? */
	isInView(selector) {
		return this.page
			.locator(selector)
			.first()
			.evaluate((element) => {
				const own = element.getBoundingClientRect();
				const panel = document.getElementById("panel").getBoundingClientRect();
				return own.top >= panel.top - 1 && own.bottom <= Math.min(panel.bottom, innerHeight) + 1;
			});
	}

	async enter(id, text) {
		await this.page.fill(`#${id}`, text);
		await this.page.press(`#${id}`, "Enter");
	}

	text(id) {
		return this.page.innerText(`#${id}`);
	}

	/** Once the address has caught up. */
	async fragment(part) {
		await this.page.waitForFunction((part) => location.hash.includes(part), part);
		return new URL(this.page.url()).hash;
	}
}
