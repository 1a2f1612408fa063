import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { chromium } from "playwright-core";
import { expect, onTestFinished, test } from "vitest";
import { referenceCode } from "../../grader/engine/pick/sources.ts";
import { Recorder } from "../../grader/workbench/tap/recorder.ts";
import { makeWorkspace } from "../../scripts/workspace.ts";
import { scratch, writeCode } from "../support/mcplab.ts";
import { browserPath, startWeb } from "../support/web.ts";
import { SDK_SERVER } from "../workbench/sdk-server.js";

const MARKUP = "<img src=x onerror=alert(1)>";

async function visit(path) {
  const root = makeWorkspace(scratch());
  writeCode(join(root, "labs"), referenceCode());
  const web = await startWeb(root);
  onTestFinished(web.stop);
  const browser = await chromium.launch({ executablePath: browserPath() });
  onTestFinished(() => browser.close());
  const page = await browser.newPage({ baseURL: web.url, viewport: { width: 1440, height: 900 } });
  page.setDefaultTimeout(90_000);
  await page.goto(path);

  async function press(button) {
    await button.click();
    await page.locator(".try-it:not([aria-busy])").waitFor();
  }
  async function use(name, fields = {}) {
    const item = page.locator("#try-body > details", {
      has: page.getByText(name, { exact: true }),
    });
    await item.evaluate((details) => details.setAttribute("open", ""));
    for (const [key, text] of Object.entries(fields))
      await item.locator(`[name$="${key}"]`).fill(text);
    await press(item.getByRole("button").first());
  }
  const start = () => press(page.getByRole("button", { name: "Start my server" }));
  const result = () => page.locator("#try-result > pre").textContent();
  return { root, web, page, press, use, start, result };
}

test("a learner calls their server, which keeps its state until its code changes", async () => {
  const { root, web, page, use, start, result } = await visit("/labs/02-server/README.md");
  await start();
  await use("save_note", { title: "7", text: MARKUP });
  expect(await page.locator("#try-result .sequence").textContent()).toContain(
    "tools/call save_note",
  );
  await use("notes://{title}", { uri: "notes://7" });
  expect(await result()).toBe(MARKUP);

  const file = join(root, "labs/02-server/notebook.ts");
  writeFileSync(file, readFileSync(file, "utf8").replace("No such note", "Not here"));
  await use("notes://{title}", { uri: "notes://7" });
  expect(await result()).toContain("Error -32002: Not here");

  const post = async (folder, headers = {}) =>
    (await fetch(`${web.url}/labs/${folder}/try`, { method: "POST", headers })).status;
  expect(await post(encodeURIComponent(SDK_SERVER))).toBe(404);
  expect(await post("01-json-rpc")).toBe(400);
  expect(await post("02-server", { origin: "http://127.0.0.1:1" })).toBe(403);
});

test("a form is typed by its schema, a question is answered, and a crash is told", async () => {
  const { root, page, press, use, start, result } = await visit("/labs/05-first-server/README.md");
  const main = join(root, "labs/05-first-server/main.ts");
  writeFileSync(
    main,
    `process.argv[1] = ${JSON.stringify(SDK_SERVER)}; await import(process.argv[1]);`,
  );
  await start();
  await use("repeat", { word: "1", times: "two" });
  expect(await result()).toContain("times must be a whole number");
  await use("repeat", { times: "2" });
  expect(await result()).toBe('{"word":"1","times":2}');

  await use("book");
  await page.locator('[name="argument.seats"]').fill("4");
  await press(page.getByRole("button", { name: "Accept" }));
  expect(JSON.parse(await result())).toEqual({
    action: "accept",
    content: { seats: 4, window: true },
  });

  writeFileSync(main, "throw new Error('It broke')");
  await use("book");
  expect(await page.locator("#try-result").textContent()).toMatch(
    /exited with status 1.*It broke/s,
  );
});

test("a recording is drawn, with its broken rule marked and its text as text", async () => {
  const { root, page } = await visit("/recordings");
  const name = "notes-20260101T000000-1.jsonl";
  const recorder = new Recorder(join(root, ".mcplab/recordings", name), String, "node notes.js");
  recorder.add("client", '{"jsonrpc":"2.0","id":1,"method":"ping"}');
  recorder.add("server", MARKUP);
  await page.reload();
  await page.getByRole("link", { name }).click();
  expect(await page.locator(".culprit pre").textContent()).toBe(MARKUP);
  expect(await page.locator(".culprit > p").textContent()).toContain("not-a-message");
  expect((await page.goto("/recordings/..%2Fprogress.json")).status()).toBe(404);
});
