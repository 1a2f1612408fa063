import { join } from "node:path";
import { Hono } from "hono";
import { RECORDINGS } from "../../learn/store.ts";
import { recordingsIn } from "../../workbench/tap/recorder.ts";
import { readRecording } from "../../workbench/tap/recording.ts";
import { send } from "../pages/frame.ts";
import { recordingPage, recordingsPage } from "../pages/recordings.ts";

/** Only what `tap` has put in this workspace's own folder. */
export function recordingRoutes(): Hono {
  return new Hono()
    .get("/", (c) => send(c, recordingsPage(recordingsIn(RECORDINGS))))
    .get("/:name", (c) => {
      const name = recordingsIn(RECORDINGS).find((each) => each === c.req.param("name"));
      return name
        ? send(c, recordingPage(name, readRecording(join(RECORDINGS, name))))
        : c.notFound();
    });
}
