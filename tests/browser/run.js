// SPDX-License-Identifier: BSD-3-Clause
// Usage: node run.js SCENARIO PAGE. tests/cli/viewer.bats makes the pages.
import { launch, Visit } from "./browser.js";
import * as exploring from "./exploring.js";
import * as overlays from "./overlays.js";
import * as robustness from "./robustness.js";
import * as routing from "./routing.js";

const [name, file] = process.argv.slice(2);
// The same engine without tabs, profiles and extensions, which take longer to start than a scenario.
const browser = await launch("chromium-headless-shell");
try {
	const visit = await Visit.open(browser, file);
	const scenario = { ...exploring, ...overlays, ...robustness, ...routing }[name];
	await scenario(visit, (fragment, options) => Visit.open(browser, file, fragment, options));
	await visit.drawn();
} finally {
	await browser.close();
}
