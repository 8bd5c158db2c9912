// SPDX-License-Identifier: BSD-3-Clause
// GUIDs and LIDs as logs spell them. netloc/query/endpoint.c reads the same spellings.

const LID_MAX = 0xbfff;

/** Decimal, or hex after 0x. @param {string} text @returns {number[]} */
function asLid(text) {
	return /^(\d+|0x[\da-f]{1,16})$/i.test(text) && Number(text) <= LID_MAX ? [Number(text)] : [];
}

/** @param {string} digits */
const asGuid = (digits) => `0x${digits.toLowerCase().padStart(16, "0")}`;

/** The GUID in a GID. @param {string} text */
function readGid(text) {
	if (!/^[\da-f:]+$/i.test(text) || !URL.canParse(`x://[${text}]`)) return "";
	const [head, tail = []] = text.split("::").map((half) => half.split(":").filter(Boolean));
	const words = [...head, ...Array(8 - head.length - tail.length).fill(""), ...tail];
	return asGuid(
		words
			.slice(4)
			.map((word) => word.padStart(4, "0"))
			.join(""),
	);
}

/** All that a text may be. @param {string} text @returns {{guid: string, lids: number[]}} */
export function readAddress(text) {
	const [, lid] = /^lid[:= ]+(.*)$/i.exec(text) ?? [];
	// opensm writes four hex digits, and a person who types that may mean decimal.
	if (/^LID:[:= ]*[\da-fA-F]{4}$/.test(text))
		return { guid: "", lids: [...asLid(`0x${lid}`), ...(lid[0] === "0" ? [] : asLid(lid))] };
	if (lid !== undefined) return { guid: "", lids: asLid(lid) };
	const [, digits] = /^(?:[HSR]-|0[xX])([\da-fA-F]{1,16})$/.exec(text) ?? [];
	if (digits) return { guid: asGuid(digits), lids: asLid(text) };
	if (/^([\da-f]{9,16}|([\da-f]{4}:){3}[\da-f]{4})$/i.test(text))
		return { guid: asGuid(text.replaceAll(":", "")), lids: asLid(text) };
	return { guid: readGid(text), lids: asLid(text) };
}
