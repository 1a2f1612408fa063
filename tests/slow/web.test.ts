import { expect, onTestFinished, test } from "vitest";
import { loadSyllabus } from "../../grader/engine/course/syllabus.ts";
import { startWatch } from "../../scripts/workspace.ts";
import { axeViolations, newUser } from "../support/browser.ts";
import { solved } from "../support/code.ts";
import { read } from "../support/files.ts";

const LAB = "/labs/01-json-rpc/README.md";
const SOLVED = solved();

test("a new user starts, fails, takes a hint, passes, moves on, is quizzed, resets and recovers", async () => {
  const { page, root, complaints, work, save, sees, press, terminal } = await newUser();
  const skeleton = work();

  await page.goto("/");
  await press("button", /Wire first/);
  await press("link", "Continue");
  for (const title of ["Why MCP exists", "Host, client and server", "One question, end to end"]) {
    await sees(title, "h1");
    await press("button", "Mark as read and continue");
  }
  await sees("TODO 1 is not filled in yet.");
  await sees("Build a request", ".excerpt");

  save(SOLVED.replace("ErrorCode.ParseError", "ErrorCode.InternalError"));
  await sees(/-32700.*-32603/, ".failed");
  await page.keyboard.press("h");
  await sees("Nudge", "#lab-hints");
  expect((await terminal("hint")).stdout).toMatch(/Nudge.*Rule/s);
  await sees("Rule", "#lab-hints b");

  save(SOLVED);
  await sees("01-json-rpc passes");
  expect((await terminal("list")).stdout).toMatch(/^1 of \d+ labs passed/m);
  await press("link", /^Go on to/);
  await sees("The three server primitives", "h1");

  await press("button", "Quiz me on this");
  await sees("Question 1 of", "h1");
  // The keys work once the scripts are in.
  await page.waitForLoadState();
  let asked = 0;
  while (await page.locator("fieldset").count()) {
    asked += Number(/^Question/.test(await page.title()));
    expect(await axeViolations(page)).toEqual([]);
    await page.keyboard.type((await page.getByLabel("Error code").count()) ? "-1" : "a");
    await press("button", "Answer");
    await sees(/^(Right|Not quite)\./, "#quiz-verdict");
    expect(await axeViolations(page)).toEqual([]);
    const answered = page.url();
    await press("link", /Next question|See how you did/);
    await page.waitForURL((url) => url.href !== answered);
  }
  await sees(new RegExp(`\\d+ of ${asked} right`), "h1");
  expect(await axeViolations(page)).toEqual([]);
  const { topics } = JSON.parse((await terminal("quiz", "--list", "--json")).stdout);
  const { known, due } = topics.find(({ id }) => id === "primitives");
  expect(known + due).toBe(asked);

  await page.goto(LAB);
  await page.getByText("Start again").press("Enter");
  await press("button", "Reset this lab");
  await sees("TODO 1 is not filled in yet.");
  await sees("Your work is in");
  expect(work()).toBe(skeleton);
  const [, backup] = (await page.locator("#lab-notice").innerText()).split("Your work is in ");
  expect(read(root, backup.trim(), "jsonrpc.ts")).toBe(SOLVED);

  await page.getByRole("button", { name: "Bring back 1" }).dblclick();
  await sees("01-json-rpc passes");
  expect(work()).toBe(SOLVED);
  expect(complaints).toEqual([]);
});

test("beside watch mode, a save shows as text in both, and leaves open what was open", async () => {
  const { page, root, web, complaints, save, sees, press } = await newUser();
  await page.goto("/");
  await press("button", /Wire first/);
  await sees("Up next");
  const watch = startWatch(root);
  onTestFinished(() => watch.quit());
  await watch.shows(/TODO 1/);
  await page.goto(LAB);
  const row = page.locator(".checks > details").first();
  await row.locator("> summary").press("Enter");

  const markup = '<i id="planted">hello</i>';
  const noisy = `console.log('${markup}'); const n: number = "1"; throw new Error('${markup}');`;
  save(SOLVED.replace(/^export function request.*$/m, (line) => line + noisy));
  await sees(markup, ".failed .verbatim");
  await sees("not assignable to type 'number'", "#lab-types");
  await watch.shows(/planted/);
  expect(await page.locator("#planted").count()).toBe(0);

  save(SOLVED);
  await sees("01-json-rpc passes");
  await watch.shows(/01-json-rpc passes/);
  expect(await row.evaluate((it) => it.open && it.contains(document.activeElement))).toBe(true);
  const message = row.locator(".sequence details").last();
  await message.locator("summary").press("Enter");
  expect(await message.locator("pre").innerText()).toContain("jsonrpc");
  expect(complaints).toEqual([]);

  await web.stop();
  await sees("Not connected", "#page-alert");
});

test("on a phone in the dark, every page fits, and the menu, tabs and theme work", async () => {
  const phone = { viewport: { width: 360, height: 740 }, colorScheme: "dark" };
  const { page, complaints, sees, press } = await newUser(phone);
  const fits = () => page.evaluate(() => document.documentElement.scrollWidth <= innerWidth);
  const isDark = () =>
    page.evaluate(() => getComputedStyle(document.body).backgroundColor.match(/\d+/)[0] < 128);

  const { lessons, labs } = loadSyllabus();
  const steps = [...lessons, ...labs.slice(0, 2)].map(({ file }) => `/${file}`);
  for (const address of ["/", "/quiz", "/quiz/final", "/docs", "/course/glossary.md", ...steps]) {
    await page.goto(address);
    expect(await fits(), address).toBe(true);
  }

  await press("button", "Menu");
  await press("link", /JSON-RPC messages/);
  await sees("JSON-RPC messages", "h1");
  await press("link", /^Checks/);
  await sees("TODO 1 is not filled in yet.");
  expect([await page.locator("h1").isVisible(), await fits()]).toEqual([false, true]);

  expect(await isDark()).toBe(true);
  await press("button", /light and dark/);
  await page.goto("/quiz/final/4");
  expect(await isDark()).toBe(false);

  const order = () => page.locator(".ordered span").allInnerTexts();
  const [first, second, ...rest] = await order();
  await press("button", "Move down");
  await press("button", "Save and go on");
  await sees("Question 5 of", "h1");
  await page.goto("/quiz/final/4");
  expect(await order()).toEqual([second, first, ...rest]);
  expect(complaints).toEqual([]);
});
