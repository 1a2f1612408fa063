// `node stdio-server.js FAULT...` serves the faulty server on stdio, with the faults of that transport.

import { spawnSync } from "node:child_process";
import { createInterface } from "node:readline";
import { Transform } from "node:stream";
import { faultyServer, nestDeeply, refusal } from "./faulty-server.js";

const faults = process.argv.slice(2);
const has = (fault) => faults.includes(fault);
const held = [];

function send(message) {
  let text = `${JSON.stringify(message, null, has("pretty-printed-json") ? 2 : 0)}\n`;
  if (has("integer-id-as-float")) text = text.replace(/"id":(\d+)/, '"id":$1.0');
  if (has("content-length-framing"))
    text = `Content-Length: ${Buffer.byteLength(text) - 1}\r\n\r\n${text.trim()}`;
  if (has("non-utf8-output")) text = text.replace(/[^\0-ÿ]/gu, "?");
  if (has("nested-too-deeply")) text = nestDeeply(text);
  if (has("no-newline")) text = text.trim();
  if (has("stdout-not-flushed")) held.push(text);
  else process.stdout.write(text, has("non-utf8-output") ? "latin1" : "utf8");
}

const answer = faultyServer(faults, send);
const cancelled = new Set();
let isFramed = false;
let isStuck = has("hangs");

function receive(line) {
  isFramed ||= line.startsWith("Content-Length");
  if (isStuck || (has("content-length-framing") && (!isFramed || !line.startsWith("{")))) return;
  if (line.length > 2 ** 16 && has("short-lines")) process.exit(1);
  let message;
  try {
    message = JSON.parse(has("non-utf8-input") ? Buffer.from(line).toString("latin1") : line);
  } catch (error) {
    if (has("crash-on-bad-json")) throw error;
    if (has("prints-on-bad-json")) return console.log("Bad input");
    return send(refusal(null, -32700));
  }
  const { id, method, params } = message;
  if (method === "server/discover" && has("exit-on-discover-probe")) process.exit(1);
  if (method === "notifications/cancelled" && has("crash-on-cancel"))
    throw new Error("No such request");
  if (method === "notifications/cancelled") cancelled.add(params.requestId);
  if (method === "prompts/get" && has("crash-on-prompt")) throw new Error("Out of prompts");
  if (/^(resources|prompts).*list$/.test(method) && has("crash-on-lists")) process.exit(1);
  if (method === "prompts/get" && has("hangs-later")) isStuck = true;
  if (params?.name === "count" && has("child-inherits-stdin"))
    spawnSync(process.execPath, ["-e", "process.stdin.resume()"], { stdio: "inherit" });
  const response = answer(message);
  if (!response || isStuck) return;
  if (params?.uri === "note://a" && has("slow-read")) {
    setTimeout(() => (has("reply-after-cancel") || !cancelled.has(id)) && send(response), 600);
  } else if (method === "tools/list" && has("exit-before-replies")) {
    setTimeout(send, 100, response);
  } else {
    send(response);
  }
}

function flood(text) {
  process.stdout.write(text, () => setImmediate(flood, text));
}

if (has("never-starts")) throw new Error("API_KEY is not set");
if (has("stdout-logging")) console.log("\u001b[2JListening");
if (has("floods-lines")) flood("spam\n".repeat(1000));
if (has("floods-bytes")) flood("x".repeat(2 ** 20));
if (has("no-exit-on-eof")) setInterval(() => {}, 1000);
if (has("slow-start")) await new Promise((resolve) => setTimeout(resolve, 2500));

// This ends a line wherever a read ends.
const unbuffered = () => process.stdin.map((chunk) => `${String(chunk).trimEnd()}\n`);

// From Node 24 on, readline also ends a line at U+2028 and U+2029, which JSON text may hold.
const escapeSeparators = new Transform({
  decodeStrings: false,
  transform: (text, _encoding, done) =>
    done(null, text.replaceAll("\u2028", "\\u2028").replaceAll("\u2029", "\\u2029")),
});
const buffered = () => process.stdin.setEncoding("utf8").pipe(escapeSeparators);

createInterface({ input: has("no-buffer") ? unbuffered() : buffered() })
  .on("line", receive)
  .on("close", () => {
    process.stdout.write(held.join(""));
    if (has("exit-before-replies")) process.exit();
  });
