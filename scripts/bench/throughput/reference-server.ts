// The capstone's reference server, with every feature in place.

import { Server } from "../../../solutions/02-server/server.ts";
import { serveStdio } from "../../../solutions/04-stdio/stdio-server.ts";
import { createHttpServer, listen } from "../../../solutions/13-http/http-server.ts";
import {
  acceptEveryone,
  assemble,
  endpointForEveryone,
} from "../../../solutions/20-capstone/capstone-server.ts";
import { ORDER_SCHEMA, order } from "./order.ts";

const server = new Server({
  info: { name: "reference", version: "1" },
  capabilities: { tools: {}, resources: {} },
});
server.tools.add({ name: "order", inputSchema: ORDER_SCHEMA }, order);
const application = { server, suggest: () => undefined };
const service = assemble(application);

if (process.argv[2] === "stdio") {
  await serveStdio(acceptEveryone(service, application));
} else {
  const http = createHttpServer({ "/mcp": endpointForEveryone(service, application) });
  console.log((await listen(http)).url);
}
