import type { IncomingMessage } from "node:http";
import { parse } from "../01-json-rpc/jsonrpc.ts";
import type { Message } from "../01-json-rpc/messages.ts";
import { Refusal } from "./exchange.ts";
import { JSON_TYPE, mediaType } from "./media.ts";

/** Reads the one message that a POST carries. */
export async function readMessage(request: IncomingMessage, maxBytes: number): Promise<Message> {
  if (mediaType(request.headers["content-type"]) !== JSON_TYPE)
    throw new Refusal(415, "JSON, please");
  const parsed = parse(await readBody(request, maxBytes));
  if (parsed.ok) return parsed.message;
  throw new Refusal(400, parsed.reply);
}

function readBody(request: IncomingMessage, maxBytes: number): Promise<string> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let room = maxBytes;
    request.on("data", (chunk: Buffer) => {
      room -= chunk.length;
      if (room >= 0) chunks.push(chunk);
      else reject(new Refusal(413, "Too much", { Connection: "close" }));
    });
    request.on("end", () => resolve(Buffer.concat(chunks).toString()));
    request.on("error", (error) => reject(new Refusal(400, error.message)));
  });
}
