// tools/call throughput of the reference server beside the 2.x SDK's.

import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { withTempFolder } from "../../../grader/engine/course/temp-folder.ts";
import type { JsonObject } from "../../../solutions/01-json-rpc/messages.ts";
import { LATEST_VERSION, type ToolResult } from "../../../solutions/02-server/protocol.ts";
import { Meta, MODERN_VERSION } from "../../../solutions/14-stateless/modern.ts";
import { median } from "../measure.ts";
import { httpWire, stdioWire, type Wire } from "./wires.ts";

const IN_FLIGHT = 16;
const ROUNDS = 5;
const ROUND_MS = 600;
const WARM_UP_MS = 1500;
const SERVERS = ["reference-server", "sdk-server"];
const INFO = { name: "load", version: "1" };

type Call = (args: JsonObject) => Promise<ToolResult>;

export interface Throughput {
  transport: string;
  revision: string;
  /** Calls per second. */
  reference: number;
  sdk: number;
}

export function measureThroughput(): Promise<Throughput[]> {
  return withTempFolder(async (folder) => {
    await build({
      entryPoints: SERVERS.map((name) => fileURLToPath(new URL(`${name}.ts`, import.meta.url))),
      outdir: folder,
      outExtension: { ".js": ".mjs" },
      bundle: true,
      platform: "node",
      format: "esm",
    });
    const rows: Throughput[] = [];
    for (const [transport, open] of Object.entries({ stdio: stdioWire, HTTP: httpWire })) {
      for (const revision of [LATEST_VERSION, MODERN_VERSION]) {
        const wires = await Promise.all(SERVERS.map((name) => open(join(folder, `${name}.mjs`))));
        const [reference = 0, sdk = 0] = await race(wires, revision).finally(() => {
          for (const wire of wires) wire.close();
        });
        rows.push({ transport, revision, reference, sdk });
      }
    }
    return rows;
  });
}

/** The servers take turns, so that a busy spell on the machine hits both. Gives their medians. */
async function race(wires: Wire[], revision: string): Promise<number[]> {
  const runners: { call: Call; rates: number[] }[] = [];
  for (const wire of wires) {
    const call = await greet(wire, revision);
    const refused = await call({ item: "tea", count: 0.5 });
    if (!refused.isError) throw new Error("A server does not validate its arguments");
    await callsPerSecond(call, WARM_UP_MS);
    runners.push({ call, rates: [] });
  }
  for (let round = 0; round < ROUNDS; round++) {
    for (const { call, rates } of runners) rates.push(await callsPerSecond(call, ROUND_MS));
  }
  return runners.map(({ rates }) => median(rates));
}

async function greet(wire: Wire, revision: string): Promise<Call> {
  const headers: Record<string, string> = { "mcp-protocol-version": revision };
  let _meta: JsonObject | undefined;
  let id = 0;
  if (revision === MODERN_VERSION) {
    _meta = {
      [Meta.protocolVersion]: revision,
      [Meta.clientCapabilities]: {},
      [Meta.clientInfo]: INFO,
    };
    Object.assign(headers, { "mcp-method": "tools/call", "mcp-name": "order" });
  } else {
    const params = { protocolVersion: revision, capabilities: {}, clientInfo: INFO };
    await wire.send({ jsonrpc: "2.0", id: ++id, method: "initialize", params }, {});
    await wire.send({ jsonrpc: "2.0", method: "notifications/initialized" }, headers);
  }
  return async (args) => {
    const params = { name: "order", arguments: args, _meta };
    const response = await wire.send(
      { jsonrpc: "2.0", id: ++id, method: "tools/call", params },
      headers,
    );
    if (!response?.result) throw new Error(`A call failed: ${JSON.stringify(response)}`);
    return response.result as ToolResult;
  };
}

async function callsPerSecond(call: Call, ms: number): Promise<number> {
  const start = performance.now();
  let calls = 0;
  async function keepCalling(): Promise<void> {
    while (performance.now() - start < ms) {
      const count = ++calls;
      const [answer] = (await call({ item: "tea", count })).content;
      if (answer?.type !== "text" || answer.text !== `${count} x tea`)
        throw new Error("Wrong answer");
    }
  }
  await Promise.all(Array.from({ length: IN_FLIGHT }, keepCalling));
  return (calls * 1000) / (performance.now() - start);
}
