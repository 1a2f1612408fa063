import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { chromium } from "playwright-core";
import { expect, onTestFinished, test } from "vitest";
import { referenceCode } from "../../grader/engine/pick/sources.ts";
import { Recorder } from "../../grader/workbench/tap/recorder.ts";
import { browserPath, startWeb } from "../../scripts/web.ts";
import { makeWorkspace } from "../../scripts/workspace.ts";
import { axeViolations } from "../support/browser.ts";
import { scratch, writeCode } from "../support/mcplab.ts";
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
  expect(await axeViolations(page)).toEqual([]);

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

const VIEW_LAB = "/labs/24-app/README.md";

function editIn(root, name, from, to) {
  const file = join(root, "labs/24-app", name);
  const text = readFileSync(file, "utf8");
  expect(text).toContain(from);
  writeFileSync(file, text.replace(from, to));
}

/** A server of this test, which notes the paths that it is asked for. */
async function listener() {
  const paths = [];
  const server = createServer((request, response) => {
    paths.push(request.url);
    response.writeHead(200, { "access-control-allow-origin": "*" }).end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close());
  return { paths, origin: `http://127.0.0.1:${server.address().port}` };
}

test("a tool's view is shown live, votes through the page, and follows its theme", async () => {
  const { root, page, use, start, result } = await visit(VIEW_LAB);
  const view = page.frameLocator("#try-result iframe");
  await start();
  await use("show_poll", { poll_id: "lunch" });
  await view.locator("li", { hasText: "Fish & chips" }).getByRole("button").click();
  await view.locator("li", { hasText: "Fish & chips1" }).waitFor();
  await page.locator("#try-log > pre", { hasText: 'voted for "Fish & chips"' }).waitFor();
  const heightOf = async (it) => Math.ceil((await it.boundingBox()).height);
  const border = 2;
  expect(await heightOf(page.locator("iframe"))).toBe(
    (await heightOf(view.locator("html"))) + border,
  );
  await page.locator("#page-theme").click();
  await view.locator("html[data-theme=dark]").waitFor();

  await use("close_poll", { poll_id: "lunch" });
  expect(await result()).toContain("Fish & chips: 1");
  expect(await page.locator("iframe").count()).toBe(0);

  expect(await page.locator('[name="name"][value="vote"]').count()).toBe(0);
  const body = "name=vote&argument.poll_id=tags&argument.option_id=b";
  const forced = await page.request.post("/labs/24-app/try", { data: body });
  expect(await forced.text()).not.toContain("tools/call vote");

  editIn(
    root,
    "poll-view.html",
    "applyTheme(hostContext);",
    'reportError(new Error("<b>It broke"));',
  );
  await use("show_poll", { poll_id: "tags" });
  await view.getByText("<b>, because it is short2").waitFor();
  await page.locator("#try-log .fail", { hasText: /<b>It broke, in line \d+/ }).waitFor();

  editIn(root, "poll-server.ts", ";profile=mcp-app", "");
  await use("show_poll");
  expect(await page.locator("#try-result > .fail").textContent()).toContain("must be text/html;");
});

test("a view reaches its declared origins and its own tools, and nothing of the page", async () => {
  const { root, web, page, use, start } = await visit(VIEW_LAB);
  const [declared, other] = [await listener(), await listener()];
  // The page's own origin is declared too, so that only the guard of its routes stands in the way.
  const csp = JSON.stringify({
    connectDomains: [declared.origin, web.url],
    resourceDomains: [declared.origin],
  });
  editIn(root, "poll-server.ts", "{ resourceDomains: [...new Set(origins)] }", csp);
  await page.context().addCookies([{ name: "mcplab-theme", value: "light", url: web.url }]);
  await start();
  await use("show_poll", { poll_id: "lunch" });
  const view = page.frameLocator("iframe");
  await view.getByText("Pizza").waitFor();
  const frame = page.frames()[1];

  for (const { origin } of [declared, other]) {
    await frame.evaluate(async (at) => {
      await fetch(`${at}/data`).catch(() => {});
      await Object.assign(new Image(), { src: `${at}/picture` })
        .decode()
        .catch(() => {});
    }, origin);
  }
  expect(declared.paths).toEqual(["/data", "/picture"]);
  await page.locator("#try-log .fail", { hasText: `blocked ${other.origin}/data` }).waitFor();

  const errors = await frame.evaluate(() =>
    [() => document.cookie, () => parent.document.title, () => localStorage.length].map((read) => {
      try {
        return read();
      } catch (error) {
        return error.name;
      }
    }),
  );
  expect(errors).toEqual(Array(3).fill("SecurityError"));

  // The poll is looked at below, to see that neither of these has changed it.
  const params = { name: "vote", arguments: { poll_id: "lunch", option_id: "fish" } };
  const vote = { kind: "message", value: { jsonrpc: "2.0", id: 1, method: "tools/call", params } };
  for (const [url, init] of [
    [web.url, { mode: "cors" }],
    [
      `${web.url}/labs/24-app/try`,
      { method: "POST", body: "name=close_poll&argument.poll_id=lunch" },
    ],
    [frame.url(), { method: "POST", body: JSON.stringify(vote) }],
  ]) {
    const attempt = frame.evaluate(
      ([url, init]) => fetch(url, { mode: "no-cors", credentials: "include", ...init }),
      [url, init],
    );
    await expect(attempt).rejects.toThrow("Failed to fetch");
  }

  const ask = (params) =>
    frame.evaluate(
      (params) =>
        new Promise((resolve) => {
          const id = String(Math.random());
          addEventListener("message", ({ data }) => data.id === id && resolve(data));
          parent.postMessage({ jsonrpc: "2.0", id, method: "tools/call", params }, "*");
        }),
      params,
    );
  const args = { poll_id: "lunch" };
  expect((await ask({ name: "close_poll", arguments: args })).error.message).toContain(
    "visibility",
  );
  const { structuredContent: poll } = (await ask({ name: "show_poll", arguments: args })).result;
  expect([poll.closed, poll.options[2].votes]).toEqual([false, 0]);
  expect((await ask({ name: "vote", long: "x".repeat(100_000) })).error.message).toContain(
    "too large",
  );

  const blocked = page.waitForEvent("console", (it) => it.text().includes("frame-src"));
  await frame.evaluate((at) => location.assign(`${at}/away`), other.origin);
  await blocked;
  expect(other.paths).toEqual([]);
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
  expect(await axeViolations(page)).toEqual([]);
  expect((await page.goto("/recordings/..%2Fprogress.json")).status()).toBe(404);
});
