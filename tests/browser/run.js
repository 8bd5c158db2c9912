// Usage: node run.js SCENARIO FILE. tests/cli/viewer.bats makes the pages, and TEST_BROWSER may be firefox.
import { launch, launchFirefox, Visit } from "./browser.js";
import * as exploring from "./exploring.js";
import * as findings from "./findings.js";
import * as lookup from "./lookup.js";
import * as moving from "./moving.js";
import * as overlays from "./overlays.js";
import * as robustness from "./robustness.js";
import * as routing from "./routing.js";
import * as svg from "./svg.js";

const [name, file] = process.argv.slice(2);
// The same engine without tabs, profiles and extensions, which take longer to start than a scenario.
const browser = await (process.env.TEST_BROWSER === "firefox"
	? launchFirefox()
	: launch("chromium-headless-shell"));
try {
	const visit = await Visit.open(browser, file);
	const scenario = {
		...exploring,
		...findings,
		...lookup,
		...moving,
		...overlays,
		...robustness,
		...routing,
		...svg,
	}[name];
	await scenario(visit, (fragment, options) => Visit.open(browser, file, fragment, options));
	if (!(name in svg)) await visit.drawn();
} finally {
	await browser.close();
}
