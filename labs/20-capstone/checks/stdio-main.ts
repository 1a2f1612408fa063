// A real process: the sample application on the student's stdio server.

import { serveStdio } from "../../04-stdio/stdio-server.ts";
import { acceptEveryone } from "../capstone-server.ts";
import { sampleApp } from "./sample-app.ts";

const { service, application } = sampleApp(JSON.parse(process.argv[2] ?? ""));
await serveStdio(acceptEveryone(service, application));
