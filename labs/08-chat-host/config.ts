// Given: servers of your own choice, from a file in the format that desktop hosts use.

import { readFile } from "node:fs/promises";
import { StreamableHTTPClientTransport, type Transport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import * as z from "zod";
import { reasonOf } from "./servers.ts";

const strings = z.record(z.string(), z.string());
const Entry = z.union(
  [
    z.object({
      command: z.string(),
      args: z.array(z.string()).optional(),
      env: strings.optional(),
      cwd: z.string().optional(),
    }),
    z.object({ url: z.url({ protocol: /^https?$/ }), headers: strings.optional() }),
  ],
  "A server needs a `command` (its `args` and `env` are strings), or an HTTP `url`",
);
const Config = z.object({ mcpServers: z.record(z.string(), Entry) });

export async function readServers(file: string): Promise<Record<string, Transport>> {
  try {
    const { mcpServers } = Config.parse(JSON.parse(new TextDecoder().decode(await readFile(file))));
    const entries = Object.entries(mcpServers);
    return Object.fromEntries(entries.map(([name, entry]) => [name, transportFor(entry)]));
  } catch (error) {
    const reason = error instanceof z.ZodError ? z.prettifyError(error) : reasonOf(error);
    throw new Error(`Cannot use ${file}: ${reason}`);
  }
}

function transportFor(entry: z.infer<typeof Entry>): Transport {
  if ("command" in entry) return new StdioClientTransport(entry);
  const requestInit = { headers: entry.headers };
  return new StreamableHTTPClientTransport(new URL(entry.url), { requestInit });
}
