// SPDX-License-Identifier: BSD-3-Clause
import assert from "node:assert/strict";

export async function hostile(visit) {
	await visit.enter("query", "onerror");
	assert.match(await visit.text("choice"), /gpu01 <\/script><img src=x onerror=alert\(1\)><!--\\/);
	await visit.enter("query", "</title>");
	assert((await visit.text("choice")).includes('</title>]]>&amp; "q" \\"]; x -- y \\N'));
	await visit.enter("from", "<img src=x>");
	await visit.enter("to", "gpu02");
	assert.equal(await visit.page.locator("img").count(), 0);
	assert.equal(await visit.page.locator("script").count(), 2);
}

export async function small(visit) {
	const names = process.env.SHOWN.split(" ");
	for (const name of names) {
		await visit.click(name);
		assert((await visit.text("choice")).startsWith(name));
	}
	await visit.enter("from", names[0]);
	await visit.enter("to", names.at(-1));
	assert.match(await visit.text("routes"), names.length > 1 ? /-4xHDR-> right/ : /no cabled port/);
}

function assertApart(labels) {
	assert(labels.length > 0);
	for (const [i, a] of labels.entries())
		for (const b of labels.slice(0, i))
			assert(
				2 * Math.abs(a.x - b.x) >= a.width + b.width ||
					2 * Math.abs(a.y - b.y) >= a.height + b.height,
				`“${a.text}” covers “${b.text}”`,
			);
}

/** At first sight, near and far from one box, and with many tags. */
export async function labels(visit) {
	const { page } = visit;
	assertApart((await visit.drawn()).labels);
	await page.locator("#contents li button").nth(1).click();
	await page.locator("#canvas").focus();
	for (const key of "++----") {
		assertApart((await visit.drawn()).labels);
		await page.keyboard.press(key);
	}
	await visit.enter("query", "e");
	assertApart((await visit.drawn()).labels);
	await page.setViewportSize({ width: 1000, height: 600 });
	assertApart((await visit.drawn()).labels);
}
