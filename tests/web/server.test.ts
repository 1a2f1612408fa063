import { once } from "node:events";
import { existsSync, rmSync, writeFileSync } from "node:fs";
import { createServer, request } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { afterAll, beforeAll, expect, test } from "vitest";
import { FINAL_KEY, loadFinal } from "../../grader/quiz/index.ts";
import { startWeb } from "../../scripts/web.ts";
import { makeWorkspace } from "../../scripts/workspace.ts";
import { answersTo, finalAnswersText, wrongAnswer } from "../quiz/support.ts";
import { read, readJson, tree } from "../support/files.ts";
import { scratch } from "../support/mcplab.ts";

const workspace = scratch(afterAll);
const portHolder = createServer();
let web: Awaited<ReturnType<typeof startWeb>>;

beforeAll(async () => {
  await once(portHolder.listen(0, "127.0.0.1"), "listening");
  web = await startWeb(makeWorkspace(workspace), portHolder.address().port);
});

afterAll(async () => {
  portHolder.close();
  await web?.stop();
});

/** Unlike fetch, this sends a path and a Host as they are written. */
async function call(path, { form, headers } = {}) {
  const sent = request(web.url, { path, headers, method: form ? "POST" : "GET" });
  const [reply] = await once(sent.end(form && String(new URLSearchParams(form))), "response");
  return { status: reply.statusCode, headers: reply.headers, body: await text(reply) };
}

test("a busy port is named, and another is used", async () => {
  expect(web.printed).toContain(`Port ${portHolder.address().port} is not free.`);
  const { status, headers } = await call("/");
  expect(status).toBe(200);
  expect(headers["content-security-policy"]).toMatch(/^default-src 'none'/);
  expect(headers["content-security-policy"]).not.toMatch(/unsafe|http|\*/);
});

test.each([
  { host: "example.com" },
  { host: "localhost.example.com" },
  { origin: "https://example.com" },
  { origin: "http://127.0.0.1:1" },
  { origin: "null" },
  { "sec-fetch-site": "cross-site", "sec-fetch-dest": "image" },
])("a request with %o is refused, and changes nothing", async (headers) => {
  expect(
    (await call("/path", { form: { path: "wire-first" }, headers: { origin: web.url } })).status,
  ).toBe(303);
  for (const path of ["/", "/events"]) expect((await call(path, { headers })).status).toBe(403);
  expect((await call("/path", { form: { path: "sdk-first" }, headers })).status).toBe(403);
  expect(readJson(workspace, ".mcplab/progress.json").path).toBe("wire-first");
});

test("localhost works too, and so does a link from another site", async () => {
  const link = { "sec-fetch-site": "cross-site", "sec-fetch-dest": "document" };
  const headers = { host: `localhost:${new URL(web.url).port}`, ...link };
  expect((await call("/", { headers })).status).toBe(200);
});

test.each([
  `/${FINAL_KEY}`,
  "/course/quizzes/errors.yaml",
  "/solutions/01-json-rpc/jsonrpc.ts",
  "/docs/..%2Fpackage.json",
  "/docs/..%2Fnode_modules%2Fhono%2FREADME.md",
  "/docs/%00.md",
  "/labs/99-none/README.md",
  "/quiz/gone/1",
])("%s is not served", async (path) => {
  expect((await call(path)).status).toBe(404);
});

test("a lesson saved with a BOM and CRLF under a name with a space reads like any other", async () => {
  tree({ "course/my notes.md": "\ufeff# Mine\r\n\r\n[me](my%20notes.md)\r\n" }, workspace);
  const { body } = await call("/course/my%20notes.md");
  expect(body).toMatch(/<h1>Mine<\/h1>.*<a href="\/course\/my%20notes.md">me/s);
});

test("bad input is refused with its cause", async () => {
  expect((await call("/path", { form: { path: "uphill" } })).body).toMatch(/no path .*uphill/);
  expect((await call("/quiz", { form: { topic: "knitting" } })).body).toMatch(/no quiz .*knitting/);
  expect((await call("/quiz", { form: { topic: "x".repeat(20_000) } })).status).toBe(413);
});

test("the solution of a lab that is not passed is shown only after asking", async () => {
  const address = "/labs/01-json-rpc/solution";
  expect((await call(address)).body).not.toContain("line reference");
  expect((await call(`${address}?anyway=yes`)).body).toContain("line reference");
});

test("each backup has a button, and a repeated request changes nothing", async () => {
  const [lab, work] = ["/labs/01-json-rpc", join(workspace, "labs/01-json-rpc/jsonrpc.ts")];
  const page = async () => (await call(`${lab}/README.md`)).body;
  for (const text of ["// a week of work", "// one line"]) {
    writeFileSync(work, text);
    for (const _click of [1, 2]) await call(`${lab}/reset`, { form: {} });
  }
  expect(await page()).toMatch(/Your work is in.*Bring back 1.*Bring back 2/s);

  writeFileSync(work, "// more");
  for (const _click of [1, 2]) await call(`${lab}/restore`, { form: { backup: 1 } });
  expect((await call(`${lab}/restore`, { form: {} })).status).toBe(400);
  expect(read(work)).toBe("// a week of work");
  expect((await page()).match(/What it replaced|Bring back \d/g)).toEqual([
    "What it replaced",
    ...["Bring back 1", "Bring back 2", "Bring back 3"],
  ]);
});

test("a key stays hidden until the answer, only the first answer counts, and a miss returns", async () => {
  const bank = `format: 1\ntopic: mine\ntitle: Mine\nsee: errors\nquestions:
  - { id: one, kind: code, ask: Which?, code: -32601, why: Since it is unknown. }`;
  tree({ "course/quizzes/mine.yaml": bank }, workspace);
  const first = (await call("/quiz", { form: { topic: "mine" } })).headers.location;
  // After a redirect, Back does not ask to send the form again.
  const slip = await call((await call(first, { form: { answer: "32600" } })).headers.location);
  expect(slip.body).toContain("have a minus sign");
  expect(slip.body + (await call(first)).body).not.toMatch(/-32601|Since it is unknown/);

  for (const answer of ["-32600", "-32601"]) await call(first, { form: { answer } });
  expect((await call(first)).body).toMatch(/Not quite.*Since it is unknown/s);
  const second = first.replace(/1$/, "2");
  expect((await call(second)).body).toContain("Second try 1 of 1");
  await call(second, { form: { answer: "-32601" } });
  expect((await call(first.replace(/1$/, "3"))).body).toContain("0 of 1 right");
  expect(readJson(workspace, ".mcplab/quiz.json").questions).toEqual({
    "mine/one": { asked: 1, missed: 1, streak: 0 },
  });
});

test("a practice question that is open outlasts a restart, and an edit to its bank", async () => {
  const bank = (code) => `format: 1\ntopic: kept\ntitle: Kept\nsee: errors\nquestions:
  - { id: one, kind: code, ask: Is it ${code}?, code: ${code}, why: So. }`;
  tree({ "course/quizzes/kept.yaml": bank(1) }, workspace);
  const address = (await call("/quiz", { form: { topic: "kept" } })).headers.location;
  await web.stop();
  tree({ "course/quizzes/kept.yaml": bank(2) }, workspace);
  web = await startWeb(workspace);

  await call(address, { form: { answer: "1" } });
  expect((await call(address)).body).toMatch(/Is it 1.*Right\./s);
  expect(readJson(workspace, ".mcplab/quiz.json").questions["kept/one"]).toEqual({
    asked: 1,
    missed: 0,
    streak: 1,
  });
  expect((await call("/quiz/gone/1", { form: { answer: "1" } })).body).toContain("was not counted");
});

test("an answer to a question of the final that has changed since it was shown is not saved", async () => {
  const [, edition] = /name="edition" value="(\w+)"/.exec((await call("/quiz/final/1")).body);
  const { headers } = await call("/quiz/final/2", { form: { answer: "a", edition } });
  expect((await call(headers.location)).body).toContain("was not saved");
  expect(existsSync(join(workspace, "labs/final-answers.json"))).toBe(false);
});

test("a quiz says how many questions were skipped", async () => {
  const question = (id) => `  - { id: ${id}, kind: code, ask: Which?, code: 1, why: So. }\n`;
  const bank = `format: 1\ntopic: skips\ntitle: Skips\nsee: errors\nquestions:\n`;
  tree({ "course/quizzes/skips.yaml": bank + ["a", "b", "c"].map(question).join("") }, workspace);
  const first = (await call("/quiz", { form: { topic: "skips" } })).headers.location;
  await call(first, { form: { answer: "1" } });
  expect((await call(first.replace(/1$/, "4"))).body).toMatch(/"lead">You skipped 2 questions\.</);
});

test("a final that is taken up again leads past the answered questions, and counts the others", async () => {
  const { keyed } = loadFinal();
  const answered = keyed.filter((_question, at) => ![0, 4, 9].includes(at));
  tree({ "labs/final-answers.json": finalAnswersText(answersTo(answered)) }, workspace);
  expect((await call("/quiz/final")).body).toContain("Go on: 3 left");
  const { headers } = await call("/quiz/final/1", { form: { answer: wrongAnswer(keyed[0]) } });
  expect(headers.location).toBe("/quiz/final/5");
  expect((await call(headers.location)).body).toMatch(/final\/10">Skip.*2 questions still to/s);
});

test("the final fills the terminal's file, and is judged only when complete and with a key", async () => {
  const [first, ...rest] = loadFinal().keyed;
  const answers = answersTo(rest);
  const file = "labs/final-answers.json";
  writeFileSync(join(workspace, file), finalAnswersText(answers));
  expect((await call("/quiz/final")).body).not.toMatch(/\d+ right/);

  const wrong = wrongAnswer(first);
  await call("/quiz/final/1", { form: { answer: wrong } });
  expect(readJson(workspace, file).answers).toEqual({ ...answers, [first.id]: wrong });
  const { body } = await call("/quiz/final");
  expect(body).toContain(`${rest.length} of ${rest.length + 1} right`);
  expect(body).toMatch(/Reread.*Why question 1 was wrong/s);

  const fromTheKey = { form: { answer: first.key.answer[0] } };
  expect((await call("/quiz/final/1", fromTheKey)).body).toContain("this answer was not saved");
  expect((await call("/quiz/final/1", { form: { answer: wrong } })).status).toBe(303);
  expect((await call("/quiz/final/1")).body).not.toContain('<form method="post">');
  expect((await call("/quiz/final")).body).toContain(`${rest.length} of ${rest.length + 1} right`);

  rmSync(join(workspace, FINAL_KEY));
  expect((await call("/quiz/final")).body).toContain("All answered. Hand in");
});
