// SPDX-License-Identifier: BSD-3-Clause
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";

const squeeze = (text) => text.replace(/\s+/g, " ").trim();

/** Between each two of ENDS in turn, the page tells what the command does for SOURCE. */
export async function routes(visit) {
	const ends = process.env.ENDS.split(" ");
	for (let i = 0; i < ends.length; i += 2) {
		const [from, to] = ends.slice(i, i + 2);
		const { stdout } = spawnSync("netloc", ["route", "-i", process.env.SOURCE, from, to]);
		const expected = stdout.toString().replace(/ \([\d.]+ Gb\/s\)|:$/gm, "");
		await visit.enter("from", from);
		await visit.enter("to", to);
		const shown = await visit.page.locator("#routes :is(h3, .route)").allInnerTexts();
		assert(shown.length >= 4);
		assert.equal(squeeze(shown.join(" ")), squeeze(expected));
		assert(from === to || (await visit.drawn()).strokes["#3b2fb5"] > 0);
	}
	await visit.enter("to", "nowhere");
	assert.match(await visit.text("routes"), /Nothing is called “nowhere”/);
}

export async function shortest(visit) {
	await visit.enter("from", "gpu01:mlx5_1");
	await visit.enter("to", "gpu08");
	const text = squeeze(await visit.text("routes"));
	assert.match(text, /a shortest path, not the real route/);
	assert.match(
		text,
		/gpu01:mlx5_1 \S+ \[1\]leaf2\[5\] \S+ \[2\]spine1\[6\] \S+ \[5\]leaf6\[4\] \S+ gpu08:mlx5_1/,
	);
	await visit.press("PNG");
	const saved = await visit.page.evaluate(() =>
		window.saved.labels.map(({ text }) => text).join(" "),
	);
	assert.match(
		saved,
		/gpu01:mlx5_1 to gpu08. This is a shortest path, not the real route[^]*route back/,
	);
}

export async function large(visit) {
	assert.match(await visit.text("notice"), /tables are left out: a page holds 25 million/);
	await visit.enter("query", "node09999");
	assert((await visit.labels()).includes("node09998"));
}

/** Between each two of ENDS in turn, the page has as many paths as the command, or none. */
export async function adaptive(visit) {
	const ends = process.env.ENDS.split(" ");
	for (let i = 0; i < ends.length; i += 2) {
		const [from, to] = ends.slice(i, i + 2);
		const flags = ["--json", "--routing", "adaptive", "-i", process.env.SOURCE];
		const told = JSON.parse(spawnSync("netloc", ["route", ...flags, from, to]).stdout);
		await visit.enter("from", from);
		await visit.enter("to", to);
		const shown = await visit.page.locator("#routes .route").allInnerTexts();
		const count = (text) =>
			/does not reach/.test(text) ? null : +(/(\d+) paths/.exec(text)?.[1] ?? 1);
		assert.deepEqual(
			shown.map(count),
			[...told.routes, ...told.return_routes].map((route) => route.path_count),
		);
		assert.match(await visit.text("routes"), new RegExp(process.env.BASIS));
		const { path_count: paths, cables } = told.routes[0];
		if (paths > 1)
			assert(
				(await visit.drawn()).lines.filter(({ colour }) => colour === "#3b2fb5").length >
					cables.length,
			);
	}
}

export async function planes(visit) {
	const switches = (await visit.labels()).filter((label) => /^(leaf|spine)/.test(label));
	assert.deepEqual(switches.sort(), ["leaf1", "leaf2", "spine1"]);
}

export async function unknownRoute(visit) {
	await visit.enter("from", "gpu01:mlx5_0");
	await visit.enter("to", "gpu07");
	assert.match(await visit.text("routes"), /is not known beyond leaf5, where the source lacks/);
	assert.equal(await visit.page.locator("#routes .route .problem").count(), 0);
	assert.equal((await visit.drawn()).strokes["#c73e00"], undefined);
}

/** The first cable of the route is slow. */
export async function routeOverOverlay(visit) {
	await visit.enter("from", "gpu02:mlx5_0");
	await visit.enter("to", "gpu08");
	for (const overlay of ["findings", "rate"]) {
		await visit.page.selectOption("#overlay", overlay);
		const colours = (await visit.spotlit(/./)).map((line) => line.split(" ")[0]);
		const count = (colour) => colours.filter((other) => other === colour).length;
		assert.deepEqual(["#3b2fb5", "#00806b", "#d98a00"].map(count), [4, 4, 2]);
	}
}
