import type { Lab } from "../../../grader/author.ts";
import { awkward } from "./awkward.ts";
import { confinedImages, confinedReads, confinedResources, confinedWrites } from "./confinement.ts";
import { definitionChecks, lifecycle } from "./definitions.ts";
import { errors } from "./errors.ts";
import { images } from "./images.ts";
import { links } from "./links.ts";
import { paging } from "./paging.ts";
import { reading } from "./reading.ts";
import { searching } from "./searching.ts";
import { writing } from "./writing.ts";

export default {
  title: "Tools that a model can use",
  summary: "Design search, read and write tools over a real folder, with limits and safe paths.",
  revision: "both",
  minutes: 100,
  packages: ["@modelcontextprotocol/server", "zod"],
  programs: { main: "main.ts" },
  run: { main: "main.ts", server: "notes" },
  takesCommand: true,
  twoProcesses: true,
  checks: [
    [lifecycle, searching, paging, definitionChecks("search")],
    [reading, confinedReads, definitionChecks("read")],
    [images, confinedImages, definitionChecks("image")],
    [writing, confinedWrites, definitionChecks("write")],
    [links, errors, confinedResources, awkward],
  ].flat(2),
} satisfies Lab;
