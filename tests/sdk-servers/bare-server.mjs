// A handshake-era server on no SDK, as someone might write it in any language. It does lab 05.
// Its argument says what it does with a method that it does not know.
import { createInterface } from "node:readline";

const [onUnknown] = process.argv.slice(2);
/** @param {object} message */
const send = (message) => console.log(JSON.stringify({ jsonrpc: "2.0", ...message }));
const properties = { message: { type: "string" } };
const inputSchema = { type: "object", properties, required: ["message"] };

createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) return;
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
