// SPDX-License-Identifier: BSD-3-Clause
// Moving about, unfolding, searching and the panel, mostly on the small GPU pod.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

const hits = (visit) => visit.page.locator("#hits li button").allInnerTexts();

export async function search(visit) {
	const ports = JSON.parse(readFileSync("ports.json"));
	const adapter = ports.find(({ name }) => name === "gpu06:mlx5_2");
	const leaf = ports.find(({ name }) => name === "leaf7");
	for (const [query, expected] of [
		["GPU06.example.org", "gpu06"],
		["leaf7", "leaf7"],
		[leaf.guid, "leaf7"],
		[leaf.guid.slice(2).match(/..../g).join(":"), "leaf7"],
		[adapter.guid, "gpu06:mlx5_2"],
		[adapter.port_guid, "gpu06:mlx5_2"],
		[`lid:${adapter.lid}`, "gpu06:mlx5_2"],
		[`${adapter.lid}`, "gpu06:mlx5_2"],
		["spine", "spine1 spine2"],
		["07", "leaf3 gpu07"],
		["gpu[01-02,07], leaf3", "gpu01 gpu02 gpu07 leaf3"],
	]) {
		await visit.enter("query", query);
		assert.equal((await hits(visit)).join(" "), expected, query);
	}
	assert((await visit.labels()).includes("gpu07"));
	await visit.enter("query", "7");
	assert((await hits(visit)).includes("leaf7") && (await hits(visit)).length === 3);
	for (const [query, problem] of [
		["gpu[08-10]", /1 found\s+Not on this fabric: gpu09, gpu10/],
		["gpu[1-", /brackets .* do not match/],
		["gpu[9-1]", /no range/],
		["a[1-99999]b[1-99999]", /over 100,000 names/],
	]) {
		await visit.enter("query", query);
		assert.match(await visit.text("hits"), problem);
	}
}

export async function unfold(visit) {
	const shows = async (text) => (await visit.labels()).includes(text);
	const place = async () => (await visit.drawn()).labels.find(({ text }) => text === "leaf4");
	assert(!(await shows("gpu02")));
	await visit.click("gpu[01-04]");
	assert((await shows("gpu02")) && !(await shows("gpu05")));
	await visit.page.getByRole("button", { name: "Fold" }).click();
	assert(!(await shows("gpu02")));

	const before = await place();
	await visit.page.mouse.move(600, 100);
	await visit.page.mouse.down();
	await visit.page.mouse.move(630, 150, { steps: 3 });
	await visit.page.mouse.up();
	const after = await place();
	assert.deepEqual([after.x - before.x, after.y - before.y].map(Math.round), [30, 50]);

	await visit.page.getByRole("button", { name: "Zoom in" }).click();
	assert((await shows("gpu04")) && (await shows("gpu05")));
	await visit.page.getByRole("button", { name: "Fit" }).click();
	assert.deepEqual(await place(), before);
}

export async function director(visit) {
	assert(!(await visit.labels()).includes("L01"));
	await visit.click("dir2");
	assert.equal((await visit.labels()).filter((text) => /^[LS]0\d$/.test(text)).length, 6);

	// Two cables to each director are one line, until their switch is chosen.
	const { labels } = await visit.drawn();
	const { x, y } = labels.find(({ text }) => text === "edge1");
	await visit.page.click("#canvas", { position: { x, y: y - 40 } });
	assert.match(await visit.text("choice"), /2 cables\s+edge1:5 to dir1-L01:3 4xHDR/);
	await visit.click("L03");
	assert.match(await visit.text("choice"), /^dir2-L03/);
}

export async function panels(visit) {
	await visit.click("leaf2");
	const ports = await visit.text("choice");
	assert.match(ports, /1\tgpu01:mlx5_1\t4xHDR\t1\t31\n/);
	assert.match(ports, /5\tspine1:2\t4xHDR\t14\t56\n/);
	await visit.page.getByRole("button", { name: "gpu03:mlx5_1" }).click();
	const host = await visit.text("choice");
	assert.match(host, /2 NUMA nodes, 4 GPUs/);
	assert.match(host, /mlx5_3\t3\tleaf4:3\t4xHDR/);
	assert.match(host, /mlx5_3\t1\tnvml3\tpci-switch/);
	assert((await visit.labels()).includes("gpu03"));
}

export async function fragment(visit, open) {
	await visit.click("gpu[05-08]");
	await visit.click("gpu06");
	await visit.click("leaf1", ["Shift"]);
	await visit.page.selectOption("#overlay", "rate");
	await visit.page.locator(".route").first().click();
	await visit.click("spine2");
	await visit.page.keyboard.press("t");
	await visit.page.keyboard.press("ArrowLeft");
	await visit.fragment("view=");
	const view = async () => [
		(await visit.drawn()).labels.map(({ text, x, y }) => [text, Math.round(x), Math.round(y)]),
		(await visit.drawn()).strokes,
		await visit.page.innerText("body"),
	];
	const before = await view();
	assert.match(before[2], /spine2[^]*gpu06 to leaf1[^]*Link rate/);
	await visit.page.reload();
	assert.deepEqual(await view(), before);

	await visit.page.evaluate(() => (location.hash = "select=leaf3"));
	await visit.page.getByRole("heading", { name: "leaf3" }).waitFor();
	const junk =
		"#view=1e99,NaN,0&select=~~~~gpu01&open=leaf1,%&remark=7&leg=99&cable=x&from=[&to=%00&fabric=?";
	assert((await (await open(junk)).labels()).includes("spine1"));
}

export async function keyboard(visit) {
	const { keyboard } = visit.page;
	await keyboard.press("/");
	await keyboard.type("gpu07\n");
	assert.match(await visit.text("choice"), /^gpu07/);
	await keyboard.press("Escape");
	assert(await visit.page.isHidden("#choice"));
	await keyboard.press("n");
	assert.match(await visit.text("list"), /Cable\s+Rate\s+1xHDR/);

	const focused = () => visit.page.evaluate(() => document.activeElement.textContent);
	for (let presses = 0; (await focused()) !== "gpu[01-04]"; presses++) {
		assert(presses < 30);
		await keyboard.press("Tab");
	}
	await keyboard.press("Enter");
	assert.equal(await focused(), "Open");
	await keyboard.press("Enter");
	assert((await visit.labels()).includes("gpu01"));
	await keyboard.press("+");
	assert.match(await visit.fragment("view="), /,1\.5\b/);
}

export async function appearance(visit, open) {
	const corner = ({ page }) =>
		page.evaluate(
			() => document.querySelector("canvas").getContext("2d").getImageData(0, 0, 1, 1).data[0],
		);
	const dark = await open("", { colorScheme: "dark" });
	await Promise.all([visit.drawn(), dark.drawn()]);
	assert((await corner(visit)) > 200 && (await corner(dark)) < 50);

	const [download] = await Promise.all([
		visit.page.waitForEvent("download"),
		visit.page.getByRole("button", { name: "PNG" }).click(),
	]);
	const png = readFileSync(await download.path());
	assert.equal(png.toString("latin1", 1, 4), "PNG");
	assert.equal(png.readUInt32BE(16), (await visit.page.locator("#canvas").boundingBox()).width);
	assert(png.length > 20000);
}

export async function tabs(visit) {
	assert.equal(await visit.page.getByRole("tab").count(), 2);
	assert(!(await visit.labels()).includes("store1"));
	await visit.enter("query", "store1");
	await visit.page.getByRole("button", { name: "Found on" }).click();
	assert((await visit.labels()).includes("store2"));
	await visit.fragment("fabric=");
	await visit.page.reload();
	assert((await visit.labels()).includes("store2"));
	await visit.page.getByRole("tab").first().click();
	assert((await visit.labels()).includes("leaf8"));
}

export async function jobTab(visit) {
	assert((await visit.labels()).includes("store1"));
	await visit.page.getByRole("tab").first().click();
	await visit.page.fill("#from", "io01");
	await visit.page.fill("#to", "io05");
	await visit.page.getByRole("button", { name: "Found on" }).click();
	assert.match(await visit.text("routes"), /io01 to io05/);
	assert.match(await visit.text("list"), /^Job's load/);
}
