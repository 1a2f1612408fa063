// Given: the help desk as a stdio server. Its optional arguments are a refund policy and a JSON
// array of tickets to serve in place of the samples, which is how the grader supplies its own.

import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { Desk, sampleDesk } from "./desk.ts";
import { createHelpdesk } from "./helpdesk.ts";

const [refundPolicy, tickets] = process.argv.slice(2);
const desk = refundPolicy && tickets ? new Desk(refundPolicy, JSON.parse(tickets)) : sampleDesk();
// Built once here, so that a faulty registration shows its cause and not just "Internal error".
createHelpdesk(desk);
serveStdio(() => createHelpdesk(desk));
