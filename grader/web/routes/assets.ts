import { Hono } from "hono";
import { streamSSE } from "hono/streaming";
import { baseStyles } from "../../engine/report/html/styles.ts";
import { readText } from "../files.ts";
import type { LiveResults } from "../live.ts";

const SHEETS = ["controls.css", "frame.css", "reading.css", "lab.css", "quiz.css", "try-it.css"];
const RECONNECT_MS = 1000;

const asset = (name: string): string => readText(`grader/web/assets/${name}`);
const type = (name: string) => ({ "Content-Type": `${name}; charset=utf-8` });

/** What every page loads, and the events that tell it to load itself again. */
export function assetRoutes(live: LiveResults): Hono {
  return new Hono()
    .get("/style.css", (c) =>
      c.body([baseStyles(), ...SHEETS.map(asset)].join("\n"), 200, type("text/css")),
    )
    .get("/live.js", (c) => c.body(asset("live.js"), 200, type("text/javascript")))
    .get("/lab.js", (c) => c.body(asset("lab.js"), 200, type("text/javascript")))
    .get("/controls.js", (c) => c.body(asset("controls.js"), 200, type("text/javascript")))
    .get("/try-it.js", (c) => c.body(asset("try-it.js"), 200, type("text/javascript")))
    .get("/view-frame.js", (c) => c.body(asset("view-frame.js"), 200, type("text/javascript")))
    .get("/icon.svg", (c) => c.body(asset("icon.svg"), 200, type("image/svg+xml")))
    .get("/events", (c) =>
      streamSSE(c, async (stream) => {
        const tell = () => void stream.writeSSE({ data: "changed", retry: RECONNECT_MS });
        live.listeners.add(tell);
        // Something may have changed between the page's request and this one.
        tell();
        await new Promise<void>((resolve) => stream.onAbort(resolve));
        live.listeners.delete(tell);
      }),
    );
}
