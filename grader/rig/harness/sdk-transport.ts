// A transport to the grader, for a student's client or server on the official SDK.

import type { Transport } from "@modelcontextprotocol/client";

/** The grader's end, such as the `connection` of a ScriptedServer. */
export interface Connection {
  /** The grader calls `deliver` with each message, and `disconnect` to end the connection. */
  open(deliver: (text: string) => unknown, disconnect: () => unknown): unknown;
  send(text: string): unknown;
  close(): unknown;
}

export function transportOver(connection: Connection): Transport {
  let isOpen = true;
  const end = () => {
    if (!isOpen) return;
    isOpen = false;
    transport.onclose?.();
  };
  const transport: Transport = {
    async start() {
      await connection.open(
        (text) => void (isOpen && transport.onmessage?.(JSON.parse(text))),
        end,
      );
    },
    async send(message) {
      if (!isOpen) throw new Error("Not connected");
      await connection.send(JSON.stringify(message));
    },
    async close() {
      try {
        await connection.close();
      } finally {
        end();
      }
    },
  };
  return transport;
}

/** A transport for each server of a host, by name. */
export function transportsOver(connections: Record<string, Connection>): Record<string, Transport> {
  const entries = Object.entries(connections);
  return Object.fromEntries(entries.map(([name, each]) => [name, transportOver(each)]));
}
