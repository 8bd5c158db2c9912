// From a line of a log to a node, and what the panel tells of it.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";

/** ./spellings has a line for each: the text, a tab, and the switches or hosts that it means. */
export async function addresses(visit) {
	const rows = readFileSync("spellings", "utf8").trimEnd().split("\n");
	assert(rows.length > 1);
	for (const [text, meant = ""] of rows.map((row) => row.split("\t"))) {
		await visit.page.fill("#query", text);
		const hits = await visit.page.locator("#hits li button").allInnerTexts();
		assert.equal(hits.map((hit) => hit.split(":")[0]).join(" "), meant, text);
		// The command too finds the one, or names the ways to tell several apart.
		const { status, stdout, stderr } = spawnSync("netloc", [
			"where",
			"-i",
			process.env.SOURCE,
			text,
		]);
		if (status)
			assert.match(
				`${stderr}`,
				meant ? /hex or decimal|system image GUID of/ : /no port has|nothing/,
				text,
			);
		else
			assert(
				meant && `${stdout}`.split("\n")[1].split(/[ :]+/).includes(meant.split(" ")[0]),
				text,
			);
	}
}

export async function chipPeer(visit) {
	await visit.enter("query", "edge1");
	assert.match(await visit.text("choice"), /5\tdir1-L01:3/);
	await visit.press("dir1-L01:3");
	assert.match(await visit.text("choice"), /^dir1-L01\s+A chip of dir1/);
}

export async function fewDirectors(visit) {
	const { labels } = await visit.drawn();
	const texts = labels.map(({ text }) => text);
	for (const part of [/^dir2$/, /^L(01|\[01-)/, /^S(01|\[01-)/, /^\d+ hosts$/])
		assert(
			texts.some((text) => part.test(text)),
			part,
		);
	assert.match(
		await visit.text("caption"),
		/fat-tree.* 14 switches, 8 hosts, \d+ cables, 2 directors/,
	);
	assert.match(await visit.text("health"), /^1 warning; routes not checked/);
}

export async function leftOut(visit) {
	await visit.enter("query", "leaf2");
	assert.match(await visit.text("choice"), /1\tgpu01:mlx5_1\t4xHDR/);
	assert.doesNotMatch(await visit.text("choice"), /aggregation/);
}

export async function inventory(visit) {
	assert.match(await visit.text("contents"), /managers\s+1[^]*master SM\s+gpu02:mlx5_0/);
	await visit.press("gpu02:mlx5_0");
	assert.match(
		await visit.text("choice"),
		/firmware\s+20.39.1002\s+psid\s+MT_0000000223[^]*sm state\s+master/,
	);
	await visit.enter("query", "leaf1");
	assert.match(await visit.text("choice"), /firmware\s+27.2012.1010/);
}

export async function lostPlane(visit) {
	await visit.page.locator(".annotation").first().click();
	assert.match(await visit.page.innerText(".spot"), /Cable[^]*600 Gb\/s[^]*planes\s+3 of 4/);
	assert.equal((await visit.spotlit(/./)).length, 1);
}
