// A handshake-era server on no SDK, as someone might write it in any language. It does lab 05.
// Its argument says what it does with a method that it does not know.
import { appendFileSync } from "node:fs";
import { createInterface } from "node:readline";

const [onUnknown] = process.argv.slice(2);
/** @param {object} message */
const send = (message) => console.log(JSON.stringify({ jsonrpc: "2.0", ...message }));
const properties = { message: { type: "string" } };
const inputSchema = { type: "object", properties, required: ["message"] };

const { RECEIVED_LOG, MOST_CALLS } = process.env;
let calls = 0;

createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, method, params } = JSON.parse(line);
  if (RECEIVED_LOG)
    appendFileSync(RECEIVED_LOG, `${JSON.stringify({ pid: process.pid, id, method })}\n`);
  if (id === undefined) return;
  if (method === "tools/call" && ++calls > Number(MOST_CALLS)) process.exit(1);
  if (method === "initialize") {
    const serverInfo = { name: process.env.SERVER_NAME ?? "pkb", version: "0" };
    send({
      id,
      result: { protocolVersion: "2025-06-18", capabilities: { tools: {} }, serverInfo },
    });
  } else if (method === "tools/list") {
    send({ id, result: { tools: [{ name: "echo", description: "Parrots.", inputSchema }] } });
  } else if (method === "tools/call") {
    const text = params.arguments.message;
    if (typeof text === "string") send({ id, result: { content: [{ type: "text", text }] } });
    else send({ id, error: { code: -32602, message: "Bad message" } });
  } else if (onUnknown === "crash") {
    throw new Error(`Unknown method ${method}`);
  } else if (onUnknown !== "ignore") {
    send({ id, error: { code: -32002, message: "Not initialized" } });
  }
});
