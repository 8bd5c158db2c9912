// SPDX-License-Identifier: BSD-3-Clause
// Routes, as netloc/core/route.c walks them and `netloc route` pairs them.
/** @import { Fabric, Node, Port, Route } from "./types.js" */
import { findExactly } from "./search.js";

const HOPS_MAX = 64;
const PORT_ZERO = "=".charCodeAt(0);

/** @param {Node} node @param {number} lid @returns {number | "no-table" | "unreachable"} */
export function tableEntry({ table }, lid) {
	if (!table || table[lid] === ".") return "no-table";
	return lid >= table.length || table[lid] === "-"
		? "unreachable"
		: table.charCodeAt(lid) - PORT_ZERO;
}

/** A source that records no state lists only cables that work. @param {Port | undefined} port */
function farEnd(port) {
	return !port?.state || port.state.toLowerCase() === "active" ? port?.peer : undefined;
}

/**
 * @param {Port} from @param {Port} to
 * @param {(node: Node) => number | string} forward the port to send by, or why there is none
 * @returns {Route}
 */
function walk(from, to, forward) {
	/** @type {Port[]} */
	const cables = [];
	const crossed = new Set();
	let last = from;
	const end = (/** @type {string} */ status) => ({ from, to, status, cables, last });

	if (from === to && from.number) return end("ok");
	for (;;) {
		let out = from;
		if (last.node.kind === "switch") {
			if (crossed.has(last.node) || crossed.size === HOPS_MAX) return end("routing-loop");
			crossed.add(last.node);
			const entry = forward(last.node);
			if (typeof entry === "string") return end(entry);
			out = last.node.ports[entry];
			if (!entry) return end(out === to ? "ok" : "wrong-destination");
		}
		const far = farEnd(out);
		if (!far) {
			last = out ?? last;
			return end("link-down");
		}
		cables.push(out);
		last = far;
		if (far.node.kind !== "switch") return end(far === to ? "ok" : "wrong-destination");
	}
}

/** One of the shortest paths, by the fastest cable at each step. @param {Port} to */
function towards(to) {
	const goal = to.node.kind === "switch" ? to : farEnd(to);
	const depths = new Map(goal ? [[goal.node, 0]] : []);
	for (const [node, depth] of depths)
		for (const far of node.kind === "switch" ? node.ports.map(farEnd) : [])
			if (far?.node.kind === "switch" && !depths.has(far.node)) depths.set(far.node, depth + 1);
	return (/** @type {Node} */ node) => {
		if (node === goal?.node) return goal.number;
		const wanted = (depths.get(node) ?? 0) - 1;
		const nearer = node.ports.filter((port) => {
			const far = farEnd(port);
			return far && depths.get(far.node) === wanted;
		});
		return nearer.sort((a, b) => b.gbps - a.gbps)[0]?.number ?? "no-path";
	};
}

/** A switch is on every rail. @param {Port[]} sources @param {Port[]} targets */
function pairByRail(sources, targets) {
	const pairs = sources.flatMap((from) =>
		targets
			.filter((to) => from.rail === to.rail || from.rail < 0 || to.rail < 0)
			.map((to) => [from, to]),
	);
	return pairs.length ? pairs : [[sources[0], targets[0]]];
}

/** @param {Fabric} fabric @param {string} name */
function findEnd(fabric, name) {
	const hits = findExactly(fabric, name);
	const ports = hits
		.flatMap(({ box, port }) =>
			box.kind === "switch" && (!port || port.node.box)
				? [fabric.nodes[box.index].ports[0]]
				: port
					? [port]
					: box.ports,
		)
		.filter((port) => port.peer || !port.number);
	const problem = !hits.length
		? `Nothing is called “${name}”.`
		: hits.some(({ box }) => box !== hits[0].box)
			? `“${name}” is ambiguous; use a GUID.`
			: ports.length
				? ""
				: `${name} has no cabled port.`;
	return { ports, problem, lid: Number(/^\s*lid:(\w+)/i.exec(name)?.[1] ?? 0) };
}

/**
 * @param {Fabric} fabric @param {string} from @param {string} to
 * @returns {{out: Route[], back: Route[], isShortest: boolean, problem: string}}
 */
export function trace(fabric, from, to) {
	const isShortest =
		fabric.data.tables !== "included" && fabric.nodes.some((node) => node.kind === "switch");
	if (!from.trim() || !to.trim()) return { out: [], back: [], isShortest, problem: "" };
	const [a, b] = [findEnd(fabric, from), findEnd(fabric, to)];
	const problem = a.problem || b.problem;
	/** @param {typeof a} sources @param {typeof a} targets */
	const travel = (sources, targets) =>
		(problem ? [] : pairByRail(sources.ports, targets.ports)).map(([source, target]) => {
			const lid = targets.lid || target.lid;
			const byTables = (/** @type {Node} */ node) => (lid ? tableEntry(node, lid) : "no-lid");
			return walk(source, target, isShortest ? towards(target) : byTables);
		});
	return { out: travel(a, b), back: travel(b, a), isShortest, problem };
}
