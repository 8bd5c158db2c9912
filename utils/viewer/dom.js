// SPDX-License-Identifier: BSD-3-Clause
// Making elements. A string only ever becomes a text node, so the fabric's text stays text.
import { grouped } from "./model.js";

/** @typedef {string | globalThis.Node | false | undefined} Part */

/**
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag @param {string} className @param {...(Part | Part[])} parts
 */
export function element(tag, className, ...parts) {
	const made = document.createElement(tag);
	if (className) made.className = className;
	for (const part of parts.flat()) if (part) made.append(part);
	return made;
}

/** @param {string} className @param {() => void} action @param {...Part} parts */
export function button(className, action, ...parts) {
	const made = element("button", className, ...parts);
	// After the first half of a double click, another button may be in this place.
	made.addEventListener("click", (event) => event.detail < 2 && action());
	return made;
}

/** @template {HTMLElement} T @param {string} id @param {new () => T} type */
export function byId(id, type) {
	const found = document.getElementById(id);
	if (found instanceof type) return found;
	throw new TypeError(`the page has no ${id}`);
}

/** A column in which every cell is empty is left out. @param {string[]} heads @param {Part[][]} rows */
export function grid(heads, rows) {
	const isUsed = heads.map((_, column) => rows.some((row) => row[column]));
	/** @param {"th" | "td"} tag @param {Part[]} cells */
	const line = (tag, cells) =>
		element(
			"tr",
			"",
			cells.map((cell, column) => isUsed[column] && element(tag, "", cell)),
		);
	return element(
		"table",
		"",
		line("th", heads),
		rows.map((row) => line("td", row)),
	);
}

/** Those that have a value. @param {[string, Part][]} pairs */
export function facts(pairs) {
	const known = pairs.filter(([, value]) => value);
	return element(
		"dl",
		"",
		known.flatMap(([name, value]) => [element("dt", "", name), element("dd", "", value)]),
	);
}

export const PAGE_SIZE = 100;

/** A long list comes a page at a time. @template T @param {T[]} items @param {(item: T, index: number) => Part} show */
export function pagedList(items, show, first = PAGE_SIZE) {
	const list = element("ul", "");
	const extend = (/** @type {number} */ from, /** @type {number} */ to) => {
		items
			.slice(from, to)
			.forEach((item, i) => list.append(element("li", "", show(item, from + i))));
		if (to >= items.length) return;
		const showMore = () => {
			last.remove();
			extend(to, to + PAGE_SIZE);
			list.children[to].querySelector("button")?.focus();
		};
		const last = element(
			"li",
			"",
			button("link", showMore, `and ${grouped(items.length - to)} more`),
		);
		list.append(last);
	};
	extend(0, first);
	return list;
}
