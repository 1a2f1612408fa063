import type { Wire } from "../engine/converse/wire.ts";

/** The transport interface of the official SDKs, 1.x and 2.x alike. */
export interface SdkTransport {
  // biome-ignore lint/suspicious/noExplicitAny: each SDK has its own type for a message, and validates it
  onmessage?: (message: any) => void;
  onclose?: () => void;
  start(): Promise<void>;
  send(message: unknown): Promise<void>;
  close(): Promise<void>;
}

/** Puts an official client or server on the grader's end of a wire, still recorded and judged. */
export function sdkTransport(wire: Wire): SdkTransport {
  const transport: SdkTransport = {
    async start() {
      const early = [...wire.heard];
      wire.onMessage = (message) => transport.onmessage?.(message);
      wire.onEnd = () => transport.onclose?.();
      for (const message of early) wire.onMessage(message);
    },
    async send(message) {
      if (wire.isOver) throw new Error("The check is over.");
      wire.sendRaw(message);
    },
    async close() {
      wire.onMessage = undefined;
      transport.onclose?.();
    },
  };
  return transport;
}
