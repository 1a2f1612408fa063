import { Hono } from "hono";
import { baseStyles } from "../../engine/report/html/styles.ts";
import { readText } from "../files.ts";

const SHEETS = ["controls.css", "frame.css", "reading.css", "lab.css", "quiz.css", "try-it.css"];

const asset = (name: string): string => readText(`grader/web/assets/${name}`);
const type = (name: string) => ({ "Content-Type": `${name}; charset=utf-8` });

/** What every page loads. */
export function assetRoutes(): Hono {
  return new Hono()
    .get("/style.css", (c) =>
      c.body([baseStyles(), ...SHEETS.map(asset)].join("\n"), 200, type("text/css")),
    )
    .get("/live.js", (c) => c.body(asset("live.js"), 200, type("text/javascript")))
    .get("/lab.js", (c) => c.body(asset("lab.js"), 200, type("text/javascript")))
    .get("/controls.js", (c) => c.body(asset("controls.js"), 200, type("text/javascript")))
    .get("/try-it.js", (c) => c.body(asset("try-it.js"), 200, type("text/javascript")))
    .get("/view-frame.js", (c) => c.body(asset("view-frame.js"), 200, type("text/javascript")))
    .get("/icon.svg", (c) => c.body(asset("icon.svg"), 200, type("image/svg+xml")));
}
