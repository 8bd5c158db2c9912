// From a finding or a change to the cable to touch.
import assert from "node:assert/strict";

const [DOTTED_WARNING, WARNING, DOTTED_ERROR] = ["#d98a00 2,5", "#d98a00 8,3", "#c73e00 2,5"];
const SWITCHES = /^(leaf|spine)\d$/;
const NODES = /^(leaf|spine|gpu)\d+$/;

export async function missingCable(visit) {
	await visit.press("there is no link");
	assert.deepEqual(await visit.spotlit(SWITCHES), [`${DOTTED_WARNING} spine2 leaf3`]);
	const labels = await visit.labels();
	assert(labels.includes("leaf3:6") && labels.includes("spine2:3"));
	assert.match(await visit.page.innerText(".spot"), /leaf3:6\tspine2:3\tnothing/);

	await visit.page.keyboard.press("Escape");
	const [a, b] = (await visit.drawn()).lines.find(({ dash }) => dash === "2,5").points;
	await visit.page.click("#canvas", {
		position: { x: 0.3 * a.x + 0.7 * b.x, y: 0.3 * a.y + 0.7 * b.y },
	});
	assert.match(await visit.page.innerText("[aria-pressed=true]"), /no link between leaf3:6/);
}

/** leaf2 and gpu07 are gone, whichever source tells so. */
export async function missingNodes(visit) {
	const x = async (name) => (await visit.place(name)).x;
	assert((await x("leaf1")) < (await x("leaf2")) && (await x("leaf2")) < (await x("leaf3")));
	assert.equal((await visit.place("leaf2")).y, (await visit.place("leaf1")).y);
	assert((await visit.labels()).includes("1 missing"));
	await visit.click("leaf2");
	assert.match(await visit.text("choice"), /^leaf2[^]*leaf2 is (missing|gone)[^]*It is not there/);
	await visit.page.locator(".reason", { hasText: /leaf2 is/ }).click();
	const lines = await visit.spotlit(NODES);
	assert(
		lines.includes(`${DOTTED_ERROR} spine1 leaf2`) &&
			lines.includes(`${DOTTED_ERROR} spine2 leaf2`),
	);
	await visit.press(/gpu07 is/);
	assert.equal((await visit.place("gpu07")).y, (await visit.place("gpu08")).y);
	assert.match(await visit.page.innerText(".spot"), /gpu07:mlx5_3\tleaf8:3\tnothing/);
	await visit.enter("from", "gpu07");
	await visit.enter("to", "gpu01");
	assert.match(await visit.text("routes"), /gpu07 is not there/);
}

export async function miscabled(visit) {
	await visit.press("should go to");
	assert.deepEqual(await visit.spotlit(SWITCHES), [
		`${DOTTED_WARNING} spine1 leaf1`,
		`${DOTTED_WARNING} spine2 leaf8`,
		`${WARNING} spine1 leaf8`,
		`${WARNING} spine2 leaf1`,
	]);
	assert.match(
		await visit.page.innerText(".spot"),
		/Should go to\tGoes to\s+leaf1:5\tspine1:1\tspine2:8/,
	);
}

export async function many(visit) {
	const { page } = visit;
	const groups = () => page.locator(".group").allInnerTexts();
	assert.match(
		(await groups()).join(),
		/^200 missing-rail\s+warning: a missing cable,400 slow-link\s+warning: a bad cable or port$/,
	);
	assert.equal(await page.locator(".annotation").count(), 0);
	assert.match(await visit.text("health"), /^600 warnings/);
	await visit.press("400 slow-link");
	assert.equal(await page.locator(".annotation").count(), 100);
	for (const [filter, expected] of [
		["missing", "200 missing-rail"],
		["slow GPU123", "1 slow-link"],
		["error", ""],
	]) {
		await page.fill("#filter", filter);
		assert.equal((await groups()).map((text) => text.split("\n")[0]).join(), expected);
	}
	await page.fill("#filter", "gpu400");
	assert.match(await visit.text("annotations"), /leaves 1 of 600[^]*gpu400:mlx5_0/);
	await page.focus("#canvas");
	await page.keyboard.press("n");
	assert((await visit.labels()).includes("gpu400:mlx5_0"));
}

/** One of edge1's two cables to dir1 is slow. */
export async function reasons(visit) {
	await visit.click("edge1");
	assert.match(
		await visit.text("choice"),
		/^edge1\s+slow-link\s+edge1:6 to dir1-L\d+:\d+ runs at 1xHDR/,
	);
	assert.match(
		await visit.page.innerText("#choice tr:has(.mark)"),
		/^6\tdir1-L\d+:\d+\s+slow-link/,
	);
	await visit.page.keyboard.press("Escape");
	const [a, b] = (await visit.drawn()).lines.find(({ dash }) => dash === "8,3").points;
	await visit.page.click("#canvas", {
		position: { x: 0.1 * a.x + 0.9 * b.x, y: 0.1 * a.y + 0.9 * b.y },
	});
	const listed = await visit.page.locator("#choice li").allInnerTexts();
	assert.deepEqual(
		listed.map((text) => /^edge1:(\d)[^]*?(slow-link)?$/.exec(text).slice(1)),
		[
			["6", "slow-link"],
			["5", undefined],
		],
	);
}

export async function lowInList(visit) {
	const { page } = visit;
	for (const size of [
		{ width: 1600, height: 900 },
		{ width: 390, height: 844 },
	]) {
		await page.setViewportSize(size);
		if (!(await page.locator(".annotation").count())) await page.click(".group");
		for (const nth of [5, 30, 29]) {
			await page.locator(".annotation").nth(nth).click();
			assert(await visit.isInView(".annotation[aria-pressed=true]"));
			assert(await visit.isInView(".spot tr"));
		}
		await page.keyboard.press("n");
		assert(await visit.isInView(".annotation[aria-pressed=true]"));
		await page.locator(".spot button").first().click();
		assert(await visit.isInView("#choice h2"));
		await page.locator("#contents li button").last().click();
		assert(await visit.isInView("#choice h2"));
	}
}
