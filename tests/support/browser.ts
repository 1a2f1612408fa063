import { renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import axe from "axe-core";
import { chromium } from "playwright-core";
import { expect, onTestFinished } from "vitest";
import { browserPath, startWeb } from "../../scripts/web.ts";
import { linkPackages } from "../../scripts/workspace.ts";
import { read } from "./files.ts";
import { mcplab, scratch } from "./mcplab.ts";
import { runIn } from "./workspace.ts";

const PATIENCE_MS = 90_000;

/** A new workspace, its server and a browser. An error in the page fails the test. */
export async function newUser(pageOptions = {}) {
  const root = scratch();
  expect((await mcplab(["init", root, "--no-install"])).exitCode).toBe(0);
  linkPackages(root);
  const web = await startWeb(root);
  onTestFinished(web.stop);
  const browser = await chromium.launch({ executablePath: browserPath() });
  onTestFinished(() => browser.close());

  const viewport = { width: 1440, height: 900 };
  const page = await browser.newPage({ baseURL: web.url, viewport, ...pageOptions });
  page.setDefaultTimeout(PATIENCE_MS);
  const complaints = [];
  page.on("pageerror", ({ message }) => complaints.push(message));
  page.on("console", (it) => it.type() === "error" && complaints.push(it.text()));
  page.on("request", (it) => it.url().startsWith(web.url) || complaints.push(it.url()));

  const file = join(root, "labs/01-json-rpc/jsonrpc.ts");
  return {
    page,
    root,
    web,
    complaints,
    work: () => read(file),
    save(text) {
      writeFileSync(`${file}.tmp`, text);
      renameSync(`${file}.tmp`, file);
    },
    sees: (text, within = "main p, main h2") =>
      page.locator(within).filter({ hasText: text, visible: true }).first().waitFor(),
    /** With Enter, so that everything pressed is shown to take the focus. */
    press: (role, name) => page.getByRole(role, { name }).first().press("Enter"),
    terminal: (...args) => runIn(root, ...args),
  };
}

/** What axe finds on the page as it is now, in light and in dark. */
export async function axeViolations(page) {
  const found = [];
  await page.evaluate(axe.source);
  for (const colorScheme of ["light", "dark"]) {
    await page.emulateMedia({ colorScheme });
    const { violations } = await page.evaluate(() =>
      window.axe.run({ resultTypes: ["violations"] }),
    );
    for (const { id, nodes } of violations) {
      found.push(`${page.url()} ${colorScheme} ${id}: ${nodes[0].html} ${nodes[0].failureSummary}`);
    }
  }
  return found;
}
