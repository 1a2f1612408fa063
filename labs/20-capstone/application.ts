// Given: what an application provides. Your library does the rest of an MCP server's work.

import type { Server } from "../02-server/server.ts";
import type { Suggest } from "../11-long-calls/completion.ts";
import type { HintTable } from "../14-stateless/stateless.ts";

export interface Application {
  /** Its tools, resources and prompts. */
  server: Server;
  suggest: Suggest;
  /** How long its lists and reads may be cached. */
  hints?: HintTable;
  pageSize?: number;
  /** Signs request state. Instances with the same secret can finish each other's round trips. */
  secret?: string;
}
