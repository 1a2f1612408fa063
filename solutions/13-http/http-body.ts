import type { IncomingMessage } from "node:http";
import { parse } from "../01-json-rpc/jsonrpc.ts";
import type { Message } from "../01-json-rpc/messages.ts";
import { Refusal } from "./exchange.ts";
import { JSON_TYPE, mediaType } from "./media.ts";

/** Reads the one message that a POST carries. */
export async function readMessage(request: IncomingMessage, maxBytes: number): Promise<Message> {
  // #region TODO 2: Read the body with `readBody`, and `parse` it.
  // If the `mediaType` of its Content-Type is not JSON_TYPE, refuse with 415.
  // If it is no message, refuse with 400, and let the Refusal carry the reply from `parse`.
  if (mediaType(request.headers["content-type"]) !== JSON_TYPE) {
    throw new Refusal(415, `Send ${JSON_TYPE}`);
  }
  const parsed = parse(await readBody(request, maxBytes));
  if (!parsed.ok) throw new Refusal(400, parsed.reply);
  return parsed.message;
  // #endregion
}

function readBody(request: IncomingMessage, maxBytes: number): Promise<string> {
  // #region TODO 2: Collect the "data" chunks, and at the "end" decode them together as UTF-8.
  // Refuse with 413 as soon as more than `maxBytes` have come, and keep none of the rest.
  // Count the bytes yourself: a body need not have a Content-Length, nor ever end.
  // An "error" means that the sender has gone: refuse with 400.
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let size = 0;
    request.on("data", (chunk: Buffer) => {
      size += chunk.length;
      if (size <= maxBytes) chunks.push(chunk);
      else reject(new Refusal(413, `The body is larger than ${maxBytes} bytes`));
    });
    request.on("end", () => resolve(Buffer.concat(chunks).toString("utf8")));
    request.on("error", () => reject(new Refusal(400, "The body was cut short")));
  });
  // #endregion
}
