import type { Lab } from "../../../grader/author.ts";
import { awkward } from "./awkward.ts";
import { shutdown, talking } from "./client.ts";
import { framing } from "./framing.ts";
import { officialClients, officialServer } from "./official.ts";
import { cleanliness, leaving, serving } from "./server.ts";

const serverSide = [serving, officialClients, cleanliness, leaving];
const clientSide = [talking, officialServer, shutdown];

export default {
  title: "The stdio transport",
  summary: "The same server and client over a real subprocess: framing, a clean stdout, shutdown.",
  revision: "2025-11-25",
  minutes: 60,
  needs: ["client"],
  programs: { server: "checks/server-program.ts" },
  run: { main: "notebook-server.ts", server: "notebook" },
  awkwardValues: true,
  checks: [framing, ...serverSide, ...clientSide, awkward].flat(),
} satisfies Lab;
