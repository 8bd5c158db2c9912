// The SVG, as a browser renders it.
import assert from "node:assert/strict";

function measure() {
	// Without its stroke, which only some browsers count.
	const rectOf = (element) => {
		const [{ x, y, width, height }, { a, e, f }] = [element.getBBox(), element.getScreenCTM()];
		return new DOMRect(a * x + e, a * y + f, a * width, a * height).toJSON();
	};
	const pointsOf = (path) =>
		Array.from({ length: 201 }, (_, i) => {
			const { x, y } = path
				.getPointAtLength((i * path.getTotalLength()) / 200)
				.matrixTransform(path.getScreenCTM());
			return { x, y };
		});
	const all = (selector) => [...document.querySelectorAll(selector)];
	return {
		picture: rectOf(document.documentElement),
		texts: all("text").map((text) => ({
			text: text.textContent,
			size: text.getAttribute("font-size") * text.getScreenCTM().a,
		})),
		hosts: all("rect.host:has(title)").map((host) => ({
			name: host.textContent.trim(),
			...rectOf(host),
		})),
		marked: all("path.marked").map(pointsOf),
	};
}

/** Each marked cable ends at one of the hosts in SHOWN, and runs over none. */
export async function markedCables({ page }) {
	const { hosts, marked } = await page.evaluate(measure);
	const at = ({ x, y }, slack) =>
		hosts
			.filter(
				({ left, right, top, bottom }) =>
					x > left - slack && x < right + slack && y > top - slack && y < bottom + slack,
			)
			.map(({ name }) => name);
	assert.equal(
		marked
			.flatMap((points) => at(points.at(-1), 0.5))
			.sort()
			.join(" "),
		process.env.SHOWN,
	);
	assert.deepEqual(
		marked.flat().flatMap((point) => at(point, -0.5)),
		[],
	);
}

export async function legible({ page }) {
	const { picture, texts } = await page.evaluate(measure);
	assert(picture.width <= 1366 && picture.height <= 1080);
	assert.deepEqual(
		texts.filter(({ size }) => size < 9),
		[],
	);
	for (const name of process.env.SHOWN.split(" "))
		assert(
			texts.some(({ text }) => text === name),
			name,
		);
}
