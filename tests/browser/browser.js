// SPDX-License-Identifier: BSD-3-Clause
// Real Chromium on a page from disk. It records the text that the canvas draws, as a user sees it.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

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

function recordCanvas() {
	const prototype = CanvasRenderingContext2D.prototype;
	const { fillRect, fillText, stroke } = prototype;
	prototype.fillRect = function (...args) {
		if (this.canvas.isConnected) window.drawn = { labels: [], strokes: {} };
		fillRect.apply(this, args);
	};
	prototype.stroke = function () {
		const { strokes } = window.drawn;
		strokes[this.strokeStyle] = (strokes[this.strokeStyle] ?? 0) + 1;
		stroke.call(this);
	};
	prototype.fillText = function (text, left, top) {
		const matrix = this.getTransform();
		const { x, y } = matrix.transformPoint({ x: left, y: top });
		const size = [this.measureText(text).width, parseFloat(this.font)];
		const [width, height] = matrix.b ? size.reverse() : size;
		window.drawn.labels.push({ text, x, y, width, height });
		fillText.call(this, text, left, top);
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
		return this.page.evaluate(() => window.drawn);
	}

	async labels() {
		return (await this.drawn()).labels.map(({ text }) => text);
	}

	async click(text, modifiers = []) {
		const label = (await this.drawn()).labels.find((label) => label.text === text);
		assert(label, `${text} is not drawn`);
		await this.page.click("canvas", { position: { x: label.x, y: label.y }, modifiers });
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
