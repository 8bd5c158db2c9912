// SPDX-License-Identifier: BSD-3-Clause
// Usage: node time-page.js PAGE
// Print as JSON the seconds until a page has painted, and how fast it pans at several zooms.
import { pathToFileURL } from "node:url";
import { launch } from "../../tests/browser/browser.js";

const ZOOMS = [1, 2, 4, 8, 16];
const FRAMES = 60;

/** Reading a pixel makes the browser finish what it was asked to draw. @returns {Promise<number>} */
function untilPainted() {
	return new Promise((done) => {
		const look = () => {
			const canvas = document.querySelector("canvas");
			if (!canvas?.hasAttribute("width")) return void requestAnimationFrame(look);
			canvas.getContext("2d")?.getImageData(0, 0, 1, 1);
			done(performance.now() / 1000);
		};
		look();
	});
}

/** An arrow key in each frame, to and fro. @param {number} frames */
async function pan(frames) {
	const start = performance.now();
	for (let frame = 0; frame < frames; frame++) {
		dispatchEvent(
			new KeyboardEvent("keydown", { key: frame % 6 < 3 ? "ArrowLeft" : "ArrowRight" }),
		);
		await new Promise(requestAnimationFrame);
	}
	return (1000 * frames) / (performance.now() - start);
}

const browser = await launch();
try {
	const page = await browser.newPage({ viewport: { width: 1920, height: 1080 } });
	await page.goto(pathToFileURL(process.argv[2]).href, { waitUntil: "commit" });
	/** @type {Record<string, number>} */
	const figures = { seconds: await page.evaluate(untilPainted) };
	for (const zoom of ZOOMS) {
		const rates = [];
		// Through the spines, the leaves and the hosts, in the layout's units.
		for (const y of [280, 500, 680]) {
			await page.evaluate((hash) => (location.hash = hash), `view=500,${y},${zoom}`);
			await page.evaluate(pan, 6);
			rates.push(await page.evaluate(pan, FRAMES));
		}
		figures[`frames at ${zoom}x`] = Math.min(...rates);
	}
	console.log(JSON.stringify(figures));
} finally {
	await browser.close();
}
