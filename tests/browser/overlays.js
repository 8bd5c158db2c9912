// SPDX-License-Identifier: BSD-3-Clause
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

const [ORANGE, RED, HOTTEST] = ["#d98a00", "#c73e00", "#8f1d00"];

export async function finding(visit) {
	const first = await visit.drawn();
	assert(first.strokes[ORANGE] > 0);
	assert(!first.labels.some(({ text }) => text === "node236"));
	await visit.page.getByRole("button", { name: "runs at 1xHDR" }).click();
	const labels = await visit.labels();
	assert(labels.includes("node236") && labels.includes("leaf40") && !labels.includes("leaf1"));
	assert.match(await visit.text("list"), /Affects 1 host: node236[^]*1xHDR, 50 Gb\/s/);
	await visit.page.selectOption("#overlay", "rate");
	assert.match(await visit.text("legend"), /1xHDR: 1 cable\s+4xHDR: 1,295 cables/);
}

export async function hiddenCable(visit) {
	await visit.page.selectOption("#overlay", "rate");
	const { labels, strokes } = await visit.drawn();
	assert(!labels.some(({ text }) => text === "L01"));
	assert(labels.some(({ text }) => text === "1") && strokes[ORANGE] > 0);
}

export async function load(visit) {
	const { share, busiest_cable: cable } = JSON.parse(readFileSync("score.json"));
	assert((await visit.text("list")).includes(`4 hosts: ${Math.round(100 * share)}% of full`));
	assert((await visit.drawn()).strokes[HOTTEST] > 0);
	assert.equal((await visit.labels()).filter((text) => text === "2").length, 2);
	await visit.page.evaluate(
		(hash) => (location.hash = hash),
		`cable=${cable.from.name}:${cable.from.port}`,
	);
	const row = visit.page.locator("#choice tr", { hasText: cable.from.name });
	assert.equal(await row.locator("td").last().innerText(), `${cable.flows}`);
}

export async function counters(visit) {
	await visit.page.selectOption("#overlay", "errors");
	assert.match(await visit.text("list"), /Errors on 1 of/);
	assert.equal((await visit.drawn()).strokes[RED], 2);
	await visit.click("leaf7");
	assert.match(await visit.text("choice"), /leaf7:5\t.*symbol_errors 4,321/);
	await visit.page.selectOption("#overlay", "traffic");
	assert.match(await visit.text("legend"), /75 to 100% of the busiest/);
	assert.match(await visit.text("choice"), /xmit_data 20 TB/);
	assert.match(await visit.page.innerText(".annotation"), /^20 TB\s+leaf7:6 to spine2:7/);
	await visit.page.selectOption("#overlay", "waits");
	assert.match(await visit.page.innerText(".annotation"), /^1,234,567 ticks\s+leaf2:5/);
	await visit.page.selectOption("#overlay", "errors");
	await visit.press("4,321 symbol_errors");
	assert.deepEqual(await visit.spotlit(/^(leaf|spine)\d$/), [`${RED}  spine1 leaf7`]);
}

export async function slowest(visit) {
	await visit.page.selectOption("#overlay", "rate");
	const listed = await visit.page.locator(".annotation").allInnerTexts();
	assert.match(
		listed.join(),
		/^1xHDR, 50 Gb\/s\s+leaf6:6 to spine2:6,4xEDR, 100 Gb\/s\s+gpu02:mlx5_0 to leaf1:2$/,
	);
}

/** The list begins with a cable as loaded as score's, and only the pinned rails carry any. */
export async function pinned(visit) {
	const { share, busiest_cable: cable } = JSON.parse(readFileSync("score.json"));
	assert.match(
		await visit.text("list"),
		new RegExp(`${Math.round(100 * share)}% of full[^]*pinned`),
	);
	const listed = await visit.page.locator(".annotation").allInnerTexts();
	const busiest = listed.filter((text) => text.startsWith("100% of the busiest"));
	assert(
		busiest.some(
			(text) =>
				text.includes(`${cable.from.name}:${cable.from.port} to`) ||
				text.includes(`${cable.from.name} to`),
		),
	);
	assert(!listed.some((text) => /mlx5_[23]/.test(text)));
}

/** In each overlay and theme, with a route: the lines and the marks that are drawn, and no others. */
export async function legend(visit) {
	const { page } = visit;
	const plain = () =>
		page.evaluate(() =>
			["cable", "edge", "frame", "paper"].map((name) =>
				getComputedStyle(document.documentElement).getPropertyValue(`--${name}`),
			),
		);
	const inks = (frames, skipped) =>
		[
			...new Set(
				frames.flatMap(({ strokes, lines }) => [
					...Object.keys(strokes),
					...lines.map(({ colour, dash }) => `${colour} ${dash}`),
				]),
			),
		]
			.filter((ink) => !skipped.includes(ink.split(" ")[0]))
			.sort();
	await visit.enter("from", "gpu01:mlx5_0");
	await visit.enter("to", "gpu08");
	await visit.press("Fit");
	const names = await page
		.locator("#overlay option")
		.evaluateAll((all) => all.map(({ value }) => value));
	assert.equal(names.length, 7);
	for (const name of names) {
		await page.selectOption("#overlay", name);
		await visit.press("Theme");
		const drawn = await visit.drawn();
		const samples = await page
			.locator("#legend canvas")
			.evaluateAll((all) => all.map(({ drawn }) => drawn));
		assert.deepEqual(inks(samples, await plain()), inks([drawn], await plain()), name);
	}
}
