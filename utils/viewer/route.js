// SPDX-License-Identifier: BSD-3-Clause
// Routes, as netloc/model/route.c walks them and `netloc route` pairs them.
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

/**
 * The next hops of adaptive routing's model: up and then down, or else any shortest way.
 * @param {Fabric} fabric @param {number[]} tiers @param {Port} to
 * @returns {(node: Node) => number[]}
 */
function upAndDown(fabric, tiers, to) {
	const goal = to.node.kind === "switch" ? to : farEnd(to);
	const tierOf = new Map(fabric.nodes.map((node, i) => [node, tiers[i]]));
	const tier = (/** @type {Node} */ node) => tierOf.get(node) ?? -1;
	const ways = new Map(goal ? [[goal.node, { depth: 0, direction: -1 }]] : []);
	/** @param {Node} from @param {Node} next @param {number} direction -1 is down, and 0 any */
	const leads = (from, next, direction) =>
		!direction || Math.sign(tier(next) - tier(from)) === direction;
	/** @param {Node} node @param {number} direction */
	const addSenders = (node, direction) => {
		const depth = (ways.get(node)?.depth ?? 0) + 1;
		for (const far of node.ports.map(farEnd)) {
			if (far?.node.kind !== "switch" || !leads(far.node, node, direction)) continue;
			const known = ways.get(far.node);
			if (!known || (known.direction === direction && known.depth > depth))
				ways.set(far.node, { depth, direction });
		}
	};
	for (const node of ways.keys()) addSenders(node, -1);
	for (let level = tiers.reduce((a, b) => Math.max(a, b), 0); level > 0; level--)
		for (const node of ways.keys()) if (tier(node) === level) addSenders(node, 1);
	for (const node of ways.keys()) addSenders(node, 0);
	return (node) => {
		if (node === goal?.node) return [goal.number];
		const own = ways.get(node);
		return node.ports.flatMap((port) => {
			const next = farEnd(port)?.node;
			const way = next && ways.get(next);
			if (!own || !way || way.depth !== own.depth - 1 || !leads(node, next, own.direction))
				return [];
			return own.direction && !(way.direction === -1 || way.direction === own.direction)
				? []
				: [port.number];
		});
	};
}

/**
 * The ports by which each switch may send, or why it has none.
 * @param {Fabric} fabric @param {NonNullable<Fabric["data"]["adaptive"]>} adaptive
 * @param {Port} to @param {number} lid
 * @returns {(node: Node) => number[] | string}
 */
function adaptively(fabric, adaptive, to, lid) {
	const modelled = upAndDown(fabric, adaptive.tiers, to);
	const groupsOf = new Map(fabric.nodes.map((node, i) => [node, adaptive.groups[i]]));
	return (node) => {
		const groups = groupsOf.get(node);
		if (!groups) return modelled(node).length ? modelled(node) : "no-path";
		const run = groups.runs.findIndex((end, i) => i % 2 === 0 && end > lid);
		const entry = lid ? tableEntry(node, lid) : "no-lid";
		if (run >= 0 && groups.runs[run + 1] >= 0) return groups.ports[groups.runs[run + 1]];
		return typeof entry === "string" ? entry : [entry];
	};
}

/**
 * All paths as one route; or if one of them is broken, that one.
 * @param {Port} from @param {Port} to @param {(node: Node) => number[] | string} nextHops
 * @returns {Route}
 */
function spread(from, to, nextHops) {
	/** @type {Map<Node, {paths: number, left: number, choice: number | string, isBroken: boolean}>} */
	const seen = new Map();
	const cables = from.number ? [from] : [];
	const visit = (/** @type {Node} */ node) => {
		const known = seen.get(node);
		if (known) return known;
		const hops = nextHops(node);
		// Until it is done, a path that comes back to it is a loop.
		const step = {
			paths: 0,
			left: 0,
			choice: typeof hops === "string" ? hops : hops[0],
			isBroken: true,
		};
		const working = typeof hops === "string" ? [] : hops.filter((n) => !n || farEnd(node.ports[n]));
		let isBroken = !working.length;
		seen.set(node, step);
		for (const number of working) {
			const end = farEnd(node.ports[number]) ?? node.ports[0];
			const goesOn = number && end.node.kind === "switch";
			const rest = goesOn ? visit(end.node) : { paths: 1, left: -1, isBroken: end !== to };
			if (!isBroken) step.choice = number;
			if (number) cables.push(node.ports[number]);
			isBroken ||= rest.isBroken;
			step.paths += rest.paths;
			step.left = Math.max(step.left, rest.left + 1);
		}
		step.isBroken = isBroken;
		return step;
	};
	const route = walk(from, to, (node) => visit(node).choice);
	const [first] = seen.values();
	if (route.status !== "ok" || !first || first.paths === 1) return route;
	const steps = Array.from({ length: first.left + 1 }, (_, i) =>
		[...seen].filter(([, { left }]) => left === first.left - i).map(([node]) => node),
	);
	return { ...route, cables, paths: first.paths, steps };
}

/** One that is only unknown may well arrive. @param {Route} route */
export function fails({ status }) {
	return status !== "ok" && status !== "no-table";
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
		.flatMap(({ box, port }) => {
			if (box.kind === "switch" && !box.missing && (!port || port.node.box))
				return [fabric.nodes[box.index].ports[0]];
			return port ? [port] : box.ports;
		})
		.filter((port) => port.peer || !port.number);
	let problem = "";
	if (!hits.length) problem = `Nothing is called “${name}”.`;
	else if (hits.some(({ box }) => box !== hits[0].box || box.children.length))
		problem = `“${name}” is ambiguous; use a GUID.`;
	else if (hits[0].box.missing) problem = `${name} is not there.`;
	else if (!ports.length) problem = `${name} has no cabled port.`;
	return { ports, problem, lid: hits[0]?.lid ?? 0 };
}

/**
 * @param {Fabric} fabric @param {string} from @param {string} to
 * @returns {{out: Route[], back: Route[], isShortest: boolean, problem: string}}
 */
export function trace(fabric, from, to) {
	const { adaptive, tables } = fabric.data;
	const hasTables = tables === "included";
	const isShortest = !hasTables && !adaptive && fabric.nodes.some((node) => node.kind === "switch");
	if (!from.trim() || !to.trim()) return { out: [], back: [], isShortest, problem: "" };
	const [a, b] = [findEnd(fabric, from), findEnd(fabric, to)];
	const problem = a.problem || b.problem;
	/** @param {typeof a} sources @param {typeof a} targets */
	const travel = (sources, targets) =>
		(problem ? [] : pairByRail(sources.ports, targets.ports)).map(([source, target]) => {
			const lid = targets.lid || target.lid;
			const byTables = (/** @type {Node} */ node) => (lid ? tableEntry(node, lid) : "no-lid");
			const route = walk(source, target, isShortest ? towards(target) : byTables);
			// Some packets take the static route under adaptive routing too.
			if (!adaptive || (hasTables && fails(route))) return route;
			return spread(source, target, adaptively(fabric, adaptive, target, lid));
		});
	return { out: travel(a, b), back: travel(b, a), isShortest, problem };
}
