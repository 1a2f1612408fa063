import type { Lab } from "../../../grader/author.ts";
import { allPages } from "./all-pages.ts";
import { awkwardClient } from "./awkward-client.ts";
import { awkwardRequests } from "./awkward-requests.ts";
import { awkwardServer } from "./awkward-server.ts";
import { cancelNotices } from "./cancel-notices.ts";
import { cancellation } from "./cancellation.ts";
import { completion } from "./completion.ts";
import { interop } from "./interop.ts";
import { logging } from "./logging.ts";
import { pages } from "./pages.ts";
import { progress } from "./progress.ts";
import { subscriptions } from "./subscriptions.ts";
import { timeouts } from "./timeouts.ts";

export default {
  title: "Long calls",
  summary: "Pages, completion, logging, subscriptions, progress, cancellation and time-outs.",
  revision: "2025-11-25",
  minutes: 120,
  needs: ["json-rpc", "server", "client", "stdio"],
  run: { main: "demo.ts", server: "tea-room", serverArgs: ["--stdio"] },
  awkwardValues: true,
  checks: [
    pages,
    allPages,
    completion,
    logging,
    subscriptions,
    progress,
    cancellation,
    interop,
    cancelNotices,
    timeouts,
    awkwardServer,
    awkwardRequests,
    awkwardClient,
  ].flat(),
} satisfies Lab;
