import { huntChecks, type Lab, VERSIONS } from "../../../grader/author.ts";
import { connecting } from "./connecting.ts";
import { BUGS } from "./hunt/bugs.ts";
import { Server } from "./hunt/server.ts";
import { TRAITS, VARIANTS } from "./hunt/variants.ts";
import { bundle } from "./release/bundle.ts";
import { npmPackage } from "./release/npm-package.ts";
import { program } from "./release/program.ts";
import { registry } from "./release/registry.ts";

const hunt = huntChecks({
  bugs: BUGS,
  variants: VARIANTS,
  traits: TRAITS,
  // Each run builds a client and a server, so there are few.
  // A test that guesses passes for one variant less than once in 1,800 times.
  retrials: 2,
  newServer: (setup) => new Server(setup),
  revisionOf: ({ modern }) => (modern ? VERSIONS.modern : VERSIONS.legacy),
});

export default {
  title: "Test it and ship it",
  summary: "Tests that catch planted bugs, an npm package, a registry entry and an MCPB bundle.",
  revision: "both",
  minutes: 100,
  packages: ["@modelcontextprotocol/server", "@modelcontextprotocol/client", "zod", "yazl"],
  programs: { main: "package/src/cli.ts" },
  run: { main: "demo.ts", server: "tickets" },
  // One check runs all the tests, and npm is slow to start.
  patience: 8,
  checks: [connecting, hunt, program, npmPackage, registry, bundle].flat(),
} satisfies Lab;
