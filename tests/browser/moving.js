// Going back, clearing, folding, small screens and the help.
import assert from "node:assert/strict";

export async function back(visit) {
	const { page } = visit;
	const shows = (name) => page.locator("#choice h2", { hasText: name }).waitFor();
	await visit.click("leaf2");
	await visit.fragment("select=leaf2");
	await page.keyboard.press("ArrowLeft");
	await visit.fragment("view=");
	const place = await visit.place("leaf2");
	await page.locator("#query").pressSequentially("gpu07", { delay: 60 });
	await visit.fragment("find=gpu07");
	await page.keyboard.press("Enter");
	await visit.fragment("select=gpu07");
	await page.evaluate(() => history.go(-2));
	await shows("leaf2");
	assert(Math.abs((await visit.place("leaf2")).x - place.x) < 1);
	assert.equal(await page.inputValue("#query"), "");
	await page.evaluate(() => history.back());
	await page.locator("#choice").waitFor({ state: "hidden" });
	await page.evaluate(() => history.forward());
	await shows("leaf2");
}

export async function staleLink(_, open) {
	for (const [fragment, name] of [
		["select=leaf99", "leaf99"],
		["cable=leaf1:77", "leaf1:77"],
		["remark=slow-link%20x", "slow-link x"],
		["fabric=old", "old"],
	]) {
		const visit = await open(`#${fragment}`);
		assert(
			(await visit.text("notice")).includes(`names “${name}”, which this picture does not have`),
		);
		await visit.click("leaf1");
		assert(await visit.page.isHidden("#notice"));
	}
}

export async function folding(visit) {
	const { page } = visit;
	const isOpen = async () => (await visit.labels()).includes("gpu06");
	const offered = () => page.innerText("#choice p button");
	await page.dblclick("#canvas", { position: await visit.place("gpu[05-08]") });
	assert.deepEqual([await isOpen(), await offered()], [true, "Fold"]);
	await page.dblclick("#choice p button");
	assert.deepEqual([await isOpen(), await offered()], [false, "Open"]);
	await visit.press("Fit");
	await visit.press("Zoom in");
	assert.deepEqual([await isOpen(), await offered()], [true, "Fold"]);
	await visit.press("Zoom out");
	assert.deepEqual([await isOpen(), await offered()], [false, "Open"]);
}

export async function escape(visit) {
	const { page } = visit;
	for (const focus of [
		"#canvas",
		"#query",
		"#to",
		"#overlay",
		"#filter",
		"#contents button",
		"header button",
	]) {
		for (const [id, text] of [
			["query", "leaf"],
			["from", "gpu01"],
			["to", "gpu08"],
			["filter", "slow"],
		])
			await page.fill(`#${id}`, text);
		await page.locator("#hits button").first().click();
		await page.locator(focus).first().focus();
		await page.keyboard.press("Escape");
		for (const id of ["query", "from", "to", "filter"])
			assert.equal(await page.inputValue(`#${id}`), "", focus);
		for (const id of ["choice", "hits", "routes"]) assert(await page.isHidden(`#${id}`), focus);
	}
}

export async function narrow(visit) {
	const { page } = visit;
	for (const [width, height] of [
		[1920, 1080],
		[1024, 768],
		[800, 600],
		[390, 844],
	]) {
		await page.setViewportSize({ width, height });
		const { labels } = await visit.drawn();
		for (const name of ["Core", "Spines", "Leaves"])
			assert(
				labels.some(({ text, height }) => text === name && height >= 10),
				`${name} at ${width}`,
			);
		assert(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
		await visit.press("Help");
		assert.match(await page.innerText("dialog[open]"), /Find something[^]*Escape clears/);
		await page.keyboard.press("Escape");
		assert(await page.isHidden("dialog"));
	}
	await page.keyboard.press("?");
	assert(await page.isVisible("dialog"));
}
