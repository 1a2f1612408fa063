// The child's end of a connection to a ScriptedServer. For the harnesses of the SDK client labs.

import type { Transport } from "@modelcontextprotocol/client";

/** What a ScriptedServer lends to a harness. */
export interface Line {
  open(deliver: (text: string) => unknown, hangUp: () => unknown): unknown;
  send(text: string): unknown;
  close(): unknown;
}

export function transportOver(line: Line): Transport {
  let isOpen = true;
  const end = () => {
    if (!isOpen) return;
    isOpen = false;
    transport.onclose?.();
  };
  const transport: Transport = {
    async start() {
      await line.open((text) => void (isOpen && transport.onmessage?.(JSON.parse(text))), end);
    },
    async send(message) {
      if (!isOpen) throw new Error("Not connected");
      await line.send(JSON.stringify(message));
    },
    async close() {
      try {
        await line.close();
      } finally {
        end();
      }
    },
  };
  return transport;
}
