// Given: the help desk as a stdio server.

import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { sampleDesk } from "./desk.ts";
import { createHelpdesk } from "./helpdesk.ts";

const desk = sampleDesk();
serveStdio(() => createHelpdesk(desk));
