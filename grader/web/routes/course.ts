import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Hono } from "hono";
import { UsageError } from "../../engine/course/errors.ts";
import { ROOT } from "../../engine/course/paths.ts";
import { setPath } from "../../learn/progress.ts";
import { markRead, placeOf } from "../course-progress.ts";
import { addressOf, publicFile } from "../files.ts";
import { send } from "../pages/frame.ts";
import { homePage, pathsPage } from "../pages/home.ts";
import { docsPage, readingPage } from "../pages/reading.ts";
import { field } from "./form.ts";

/** The learner's path and progress, and every page that is only read. */
export function courseRoutes(): Hono {
  return new Hono()
    .get("/", (c) => send(c, (c.var.course.path ? homePage : pathsPage)(c.var.course)))
    .get("/path", (c) => send(c, pathsPage(c.var.course)))
    .post("/path", async (c) => {
      const path = await field(c, "path");
      if (!c.var.course.paths.some(({ id }) => id === path)) {
        throw new UsageError(`The syllabus has no path "${path}".`);
      }
      setPath(path);
      return c.redirect("/", 303);
    })
    .post("/read", async (c) => {
      const file = await field(c, "lesson");
      const { step, after } = placeOf(c.var.course, file);
      if (step?.kind !== "lesson") throw new UsageError(`"${file}" is not a lesson.`);
      markRead(step.id);
      return c.redirect(after ? addressOf(after.file) : "/", 303);
    })
    .get("/docs", (c) => send(c, docsPage()))
    .get("/:path{.+}", (c) => {
      const file = publicFile(c.req.param("path"));
      if (!file) return c.notFound();
      if (file !== c.req.param("path")) return c.redirect(addressOf(file));
      if (file.endsWith(".md")) return send(c, readingPage(c.var.course, file));
      return c.body(readFileSync(join(ROOT, file)), 200, { "Content-Type": "image/png" });
    });
}
