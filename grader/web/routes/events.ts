import { Hono } from "hono";
import { streamSSE } from "hono/streaming";
import type { LiveListener, LiveResults } from "../live.ts";
import { labAddress, verdictRegion } from "../pages/lab.ts";

const RECONNECT_MS = 1000;

/** The events that keep an open page up to date. assets/live.js reads them. */
export function eventRoute(live: LiveResults): Hono {
  return new Hono().get("/", (c) =>
    streamSSE(c, async (stream) => {
      const listener: LiveListener = {
        changed: () => void stream.writeSSE({ data: "changed", retry: RECONNECT_MS }),
        rerun(lab, state) {
          const region = { page: labAddress(lab), html: String(verdictRegion(lab, state)) };
          void stream.writeSSE({ event: "region", data: JSON.stringify(region) });
        },
      };
      live.listeners.add(listener);
      // Something may have changed between the page's request and this one.
      listener.changed();
      await new Promise<void>((resolve) => stream.onAbort(resolve));
      live.listeners.delete(listener);
    }),
  );
}
