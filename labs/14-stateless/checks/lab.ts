import type { Lab } from "../../../grader/author.ts";
import { awkward } from "./awkward.ts";
import { caching } from "./caching.ts";
import { clientHeaders } from "./client-headers.ts";
import { endpoint } from "./endpoint.ts";
import { onePipe, oneUrl } from "./eras.ts";
import { fallback, greeting } from "./greeting.ts";
import { headerChecks } from "./header-checks.ts";
import { listening } from "./listening.ts";
import { requests } from "./requests.ts";
import { differences, discovery } from "./results.ts";

const server = [
  requests,
  discovery,
  differences,
  listening,
  onePipe,
  endpoint,
  headerChecks,
  oneUrl,
];
const client = [greeting, fallback, caching, clientHeaders];

export default {
  title: "No handshake",
  summary: "Requests that stand alone, discovery, caching, subscriptions, and both eras at once.",
  revision: "2026-07-28",
  minutes: 120,
  needs: ["long-calls", "http"],
  run: { main: "demo.ts", server: "notebook", serverArgs: ["--stdio"] },
  awkwardValues: true,
  checks: [...server, ...client, awkward].flat(),
} satisfies Lab;
