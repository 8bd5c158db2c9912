// SPDX-License-Identifier: BSD-3-Clause
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

const [ORANGE, RED, PURPLE, HOTTEST] = ["#d98a00", "#c73e00", "#b0558c", "#8f1d00"];

export async function finding(visit) {
	const first = await visit.drawn();
	assert(first.strokes[ORANGE] > 0);
	assert(!first.labels.some(({ text }) => text === "node236"));
	await visit.page.getByRole("button", { name: "slow-link" }).click();
	const labels = await visit.labels();
	assert(labels.includes("node236") && labels.includes("leaf40") && !labels.includes("leaf1"));
	assert.match(await visit.text("remarks"), /Affects 1 host: node236[^]*1xHDR, 50 Gb\/s/);
	await visit.page.selectOption("#overlay", "rate");
	assert.match(await visit.text("legend"), /1xHDR: 1 cable\s+4xHDR: 1295 cables/);
}

export async function hiddenCable(visit) {
	await visit.page.selectOption("#overlay", "rate");
	const { labels, strokes } = await visit.drawn();
	assert(!labels.some(({ text }) => text === "L01"));
	assert(labels.some(({ text }) => text === "1") && strokes[ORANGE] > 0);
}

export async function changes(visit) {
	assert.match(
		await visit.text("remarks"),
		/3 changes[^]*node-removed[^]*link-removed[^]*link-rate/,
	);
	assert.match(await visit.text("legend"), /removed[^]*changed/);
	const { strokes } = await visit.drawn();
	// The lost cable, and the four leaves that lost a host.
	assert.deepEqual([strokes[RED], strokes[PURPLE]], [1, 4]);
	await visit.page.getByRole("button", { name: "link-rate" }).click();
	assert.match(await visit.text("remarks"), /Rate\s+4xEDR/);
	await visit.page.getByRole("button", { name: "link-removed" }).click();
	assert.match(await visit.page.innerText(".spot"), /^leaf1/);
}

export async function load(visit) {
	const { share, busiest_cable: cable } = JSON.parse(readFileSync("score.json"));
	assert((await visit.text("remarks")).includes(`4 hosts: ${Math.round(100 * share)}% of full`));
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
	assert.match(await visit.text("remarks"), /Errors on 1 of/);
	assert.equal((await visit.drawn()).strokes[RED], 2);
	await visit.click("leaf7");
	assert.match(await visit.text("choice"), /leaf7:5\t.*symbol_errors 4,321/);
	await visit.page.selectOption("#overlay", "traffic");
	assert.match(await visit.text("legend"), /75 to 100% of the busiest/);
}
