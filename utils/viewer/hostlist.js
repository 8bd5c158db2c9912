// SPDX-License-Identifier: BSD-3-Clause
// Slurm's notation for lists of names: gpu[01-03,10],login1.

const NAMES_MAX = 100000;

/** @param {string} ranges such as "01-03,10" @param {number} most */
function expandRanges(ranges, most) {
	return ranges.split(",").flatMap((range) => {
		const [, low, high = low] = /^(\d{1,9})(?:-(\d{1,9}))?$/.exec(range) ?? [];
		const length = Number(high) - Number(low) + 1;
		if (!(length > 0)) throw new RangeError(`“${range}” is no range like 01-16.`);
		if (length > most) throw new RangeError("The list has over 100,000 names.");
		return Array.from({ length }, (_, i) => String(Number(low) + i).padStart(low.length, "0"));
	});
}

/** @param {string} word @param {number} most @returns {string[]} */
function expandWord(word, most) {
	const [, head, ranges, tail] = /^([^[\]]*)\[([^[\]]*)\](.*)$/.exec(word) ?? [];
	if (ranges === undefined && /[[\]]/.test(word))
		throw new RangeError(`The brackets in “${word}” do not match.`);
	if (ranges === undefined) return [word];
	const [numbers, tails] = [expandRanges(ranges, most), expandWord(tail, most)];
	if (numbers.length * tails.length > most)
		throw new RangeError("The list has over 100,000 names.");
	return numbers.flatMap((number) => tails.map((end) => head + number + end));
}

/** It throws a RangeError that tells the user what is wrong. @param {string} list */
export function expandHostlist(list, most = NAMES_MAX) {
	return (list.match(/(?:\[[^\]]*\]|[^\s,])+/g) ?? []).flatMap((word) => expandWord(word, most));
}
