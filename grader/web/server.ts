import { once } from "node:events";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { HTTPException } from "hono/http-exception";
import { diskProblem } from "../engine/course/disk.js";
import { UsageError } from "../engine/course/errors.ts";
import { loadSyllabus, type Syllabus } from "../engine/course/syllabus.ts";
import { readCourseProgress, withUnlistedLabs } from "./course-progress.ts";
import { ownPagesOnly, strictHeaders } from "./guard.ts";
import { LiveResults } from "./live.ts";
import { problemPage, send } from "./pages/frame.ts";
import { assetRoutes } from "./routes/assets.ts";
import { courseRoutes } from "./routes/course.ts";
import { eventRoute } from "./routes/events.ts";
import { finalRoutes } from "./routes/final.ts";
import { labRoutes } from "./routes/labs.ts";
import { quizRoutes } from "./routes/quiz.ts";
import { recordingRoutes } from "./routes/recordings.ts";
import { tryItRoutes } from "./routes/try-it.ts";
import { viewDocumentRoute, viewEventRoute } from "./routes/views.ts";
import { Trials } from "./trials.ts";

const LOOPBACK = "127.0.0.1";
const MAX_FORM_BYTES = 16 * 1024;

/** Serves until the process ends, on another port if this one is not free. */
export async function serveCourse(port: number): Promise<URL> {
  const syllabus = await withUnlistedLabs(loadSyllabus());
  const app = courseApp(syllabus, await LiveResults.start());
  // The grader runs in this process, and must meet the real Request and Response.
  const server = createServer(getRequestListener(app.fetch, { overrideGlobalObjects: false }));
  await listen(server, port).catch((error: NodeJS.ErrnoException) => {
    // Windows says EACCES of a port that it has reserved.
    if (error.code !== "EADDRINUSE" && error.code !== "EACCES") throw error;
    return listen(server, 0);
  });
  return new URL(`http://${LOOPBACK}:${(server.address() as AddressInfo).port}`);
}

function listen(server: Server, port: number): Promise<unknown> {
  return once(server.listen(port, LOOPBACK), "listening");
}

function courseApp(syllabus: Syllabus, live: LiveResults): Hono {
  const trials = new Trials();
  return new Hono()
    .route("/views", viewDocumentRoute(trials))
    .use(strictHeaders, ownPagesOnly, bodyLimit({ maxSize: MAX_FORM_BYTES }))
    .route("/", assetRoutes())
    .route("/events", eventRoute(live))
    .use((c, next) => {
      c.set("course", readCourseProgress(syllabus));
      return next();
    })
    .route("/quiz/final", finalRoutes())
    .route("/quiz", quizRoutes())
    .route("/labs", labRoutes(live))
    .route("/labs", tryItRoutes(trials))
    .route("/views", viewEventRoute(trials))
    .route("/recordings", recordingRoutes())
    .route("/", courseRoutes())
    .notFound((c) => send(c, problemPage("No such page", "The course has nothing here."), 404))
    .onError((error, c) => {
      if (error instanceof HTTPException) return error.getResponse();
      if (error instanceof UsageError) {
        return send(c, problemPage("That did not work", error.message), 400);
      }
      const problem = diskProblem(error);
      if (problem) return send(c, problemPage("That did not work", problem), 507);
      console.error(error);
      const message = `This is no verdict on your code. ${error.message}`;
      return send(c, problemPage("mcplab itself failed", message), 500);
    });
}
