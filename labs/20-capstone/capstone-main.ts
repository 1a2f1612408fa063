// Given: serves the fixtures with your library, on stdio or, with `--http PORT`, on loopback.

import { parseArgs } from "node:util";
import { protectStdout, serveStdio } from "../04-stdio/stdio-server.ts";
import { createHttpServer, listen } from "../13-http/http-server.ts";
import { acceptEveryone, assemble, endpointForEveryone } from "./capstone-server.ts";
import { fixtureApplication } from "./fixtures.ts";

protectStdout();
const { values } = parseArgs({ options: { http: { type: "string" } } });
const application = fixtureApplication();
const service = assemble(application);

if (values.http === undefined) {
  await serveStdio(acceptEveryone(service, application));
} else {
  const server = createHttpServer({ "/mcp": endpointForEveryone(service, application) });
  const { url } = await listen(server, Number(values.http)).catch((error: Error) => {
    console.error(`Error: port ${values.http} cannot be used. ${error.message}`);
    process.exit(1);
  });
  console.error(`Serving ${url}`);
}
