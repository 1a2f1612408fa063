// Given: the notebook as a real stdio server. `node mcplab run stdio` starts it.

import { notebook } from "../02-server/notebook.ts";
import { Session } from "../02-server/session.ts";
import { protectStdout, serveStdio } from "./stdio-server.ts";

protectStdout();
const server = notebook();
console.log("notebook: waiting for messages on stdin, one per line");
await serveStdio((send) => new Session(server, send));
