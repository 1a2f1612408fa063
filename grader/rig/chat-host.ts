// What the grader plays round a chat host: several servers, and a model.

import type { Reply, ToolCall } from "../../labs/08-chat-host/model.ts";
import type { Tester } from "../engine/converse/tester.ts";
import { type Script, ScriptedServer } from "./scripted-server.ts";

/** One of a host's servers. Its name is seeded, unless the script has one. */
export function namedServer(t: Tester, script: Script): ScriptedServer {
  return new ScriptedServer(t, { ...script, name: script.name ?? t.random.name() });
}

/** Hand these to the harness, which makes transports of them with `transportsOver`. */
export function connectionsTo(servers: ScriptedServer[]) {
  return Object.fromEntries(servers.map(({ name, connection }) => [name, connection]));
}

/** A model's reply: its final words, or the calls that it wants. */
export function modelReply(said: string | ToolCall[]): Reply {
  return typeof said === "string"
    ? { role: "assistant", parts: [{ type: "text", text: said }], calls: [] }
    : { role: "assistant", parts: [], calls: said };
}
