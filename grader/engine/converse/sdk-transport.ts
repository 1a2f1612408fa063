import type { Json } from "../wire/json.ts";
import type { Wire } from "./wire.ts";

/** The transport interface of the official SDKs, 1.x and 2.x alike. */
export interface SdkTransport {
  onmessage?: (message: Json) => void;
  onclose?: () => void;
  start(): Promise<void>;
  send(message: Json): Promise<void>;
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
