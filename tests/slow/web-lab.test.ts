// A lab's page over time, and every kind of page before axe.

import { appendFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { axeViolations, newUser } from "../support/browser.ts";
import { solved, solvedLabs } from "../support/code.ts";
import { readJson } from "../support/files.ts";
import { writeCode } from "../support/mcplab.ts";

const LAB = "/labs/01-json-rpc/README.md";
const SERVER = "/labs/02-server/README.md";
const eventually = (read) => expect.poll(read, { timeout: 90_000 });
const WRONG_CODE = solved().replace("ErrorCode.ParseError", "ErrorCode.InternalError");

test("a save in an earlier lab makes it current, and no verdict outlasts its cause", async () => {
  const { page, root, web, sees } = await newUser();
  const labs = join(root, "labs");
  const progress = () => readJson(root, ".mcplab/progress.json");
  await page.goto("/labs/03-client/README.md");
  appendFileSync(join(labs, "03-client/demo.ts"), "// mine\n");
  await eventually(() => progress().current).toBe("client");

  writeCode(labs, solvedLabs("01-json-rpc", "02-server"));
  await eventually(() => progress().labs.server?.passed).toBe(true);
  appendFileSync(join(labs, "02-server/session.ts"), 'export const n: number = "1";\n');
  await eventually(() => progress().current).toBe("server");
  await page.goto(SERVER);
  await sees("not assignable to type 'number'", "#lab-types");

  // The checks are not among the files whose saves are followed.
  renameSync(join(labs, "02-server/checks"), join(root, "away"));
  appendFileSync(join(labs, "02-server/session.ts"), "// again\n");
  await sees("is missing", "#page-alert");
  await page.reload();
  appendFileSync(join(labs, "01-json-rpc/jsonrpc.ts"), "// elsewhere\n");
  await eventually(() => progress().current).toBe("json-rpc");
  renameSync(join(root, "away"), join(labs, "02-server/checks"));
  await sees("02-server passes");

  await sees("Grades each save", ".score small");
  await web.stop();
  await sees("Not connected", ".score small");
  expect(await page.getByText("Grades each save").isVisible()).toBe(false);
});

test("the check that was failing shows its new result before the page is fetched again", async () => {
  const { page, save, sees } = await newUser();
  save(WRONG_CODE);
  await page.goto(LAB);
  await sees("-32603", ".failed");
  await page.route(`**${LAB}`, () => {});
  save(solved().replace("ErrorCode.ParseError", "4821"));
  await sees("4821", ".failed");
  expect(await page.locator("#lab-list").textContent()).not.toContain("4821");
});

test.each([1440, 960])(
  "at %i px, the verdict and the place in the brief stay in view",
  async (width) => {
    const { page, complaints, save, sees } = await newUser({ viewport: { width, height: 500 } });
    save(WRONG_CODE);
    await page.goto(LAB);
    await page.locator(".failed").waitFor({ state: "attached" });
    await page.evaluate(() => scrollTo(0, 700));
    for (const step of ["Nudge", "Rule", "Outline"]) {
      await page.keyboard.press("h");
      await sees(step, "#lab-hints b");
      await eventually(() => page.evaluate(() => document.activeElement.id)).toBe("lab-hints");
    }
    const top = async () => (await page.locator("#lab-verdict h2").boundingBox()).y;
    await page.locator("#lab-hints").evaluate((it) => it.scrollIntoView({ block: "start" }));
    expect(await top()).toBeLessThan(0);
    if (width > 960) await page.evaluate(() => scrollTo(0, 700));

    const loop = 'for (let i = 0; i < 900; i++) console.log(i); throw new Error("after the loop");';
    save(solved().replace(/^export function request.*$/m, (line) => line + loop));
    await sees("after the loop", ".failed");
    expect(await top()).toBeGreaterThan(50);
    expect((await page.locator(".failed").boundingBox()).height).toBeLessThan(1200);

    if (width === 960) await page.getByRole("link", { name: "Brief", exact: true }).click();
    expect(await page.evaluate(() => scrollY)).toBe(700);
    expect(complaints).toEqual([]);
  },
);

test("an untouched lab has no red mark, and its checks are grouped by part and TODO", async () => {
  const { page, sees } = await newUser();
  for (const folder of ["10-migrate", "14-stateless"]) {
    await page.goto(`/labs/${folder}/README.md`);
    await sees("Every check");
    expect(await page.locator(".failed, .checks > details > summary .fail").count()).toBe(0);
  }
  const headings = await page.locator(".checks h3").allTextContents();
  expect(headings.join("\n")).toMatch(/^Part A\nTODO A1 0\/\d+\n.*Part B\nTODO B1 .*whole lab/s);
});

test("every kind of page passes axe's checks, in light and dark", async () => {
  const { page, save, sees, press } = await newUser();
  const found = [];
  const audit = async () => found.push(...(await axeViolations(page)));
  async function visit(...addresses) {
    for (const address of addresses) {
      await page.goto(address);
      await audit();
    }
  }

  await visit("/");
  await press("button", /Wire first/);
  await press("link", "Continue");
  await sees("Why MCP exists", "h1");
  await audit();
  await visit("/", "/labs", "/quiz", "/quiz/final", "/quiz/final/4", "/recordings", "/docs");
  await visit("/docs/learning.md", "/nothing", "/labs/01-json-rpc/solution?anyway=1");
  await page.goto("/labs/05-first-server/README.md");
  await sees("Every check");
  await audit();

  save(WRONG_CODE);
  await page.goto(LAB);
  await sees(/-32700.*-32603/, ".failed");
  await page.keyboard.press("h");
  await sees("Nudge", "#lab-hints");
  await audit();
  await page.setViewportSize({ width: 400, height: 800 });
  await audit();
  expect(found).toEqual([]);
});
