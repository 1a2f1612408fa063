// In 2025-11-25, a cancellation or the answer to an elicitation comes in an HTTP request of its own.
// It has to reach the very McpServer that runs the call. `createMcpHandler` makes a new server for
// each request, so there the call runs on, and the question cannot be asked.

import { randomUUID } from "node:crypto";
import {
  type AuthInfo,
  WebStandardStreamableHTTPServerTransport,
} from "@modelcontextprotocol/server";
import { createDraftServer } from "./draft-tools.ts";
import { userOf } from "./remote-tokens.ts";
import type { Settings } from "./settings.ts";

interface Session {
  owner: string;
  transport: WebStandardStreamableHTTPServerTransport;
  /** From `createDraftServer`. */
  updateTools(): void;
}

export class Sessions {
  private readonly settings: Settings;
  private readonly byId = new Map<string, Session>();

  constructor(settings: Settings) {
    this.settings = settings;
  }

  /** Serves a request whose Mcp-Session-Id header names a session, or that opens one. */
  async fetch(request: Request, authInfo: AuthInfo): Promise<Response> {
    // TODO 3: Serve each client of 2025-11-25 with a server and a transport of its own.
    // `initialize` opens a session with a random id, and DELETE ends it. An id that is unknown,
    // ended or another user's gets 404. What a request may do depends on its own token, and not on
    // the token that opened the session. Then send these clients here from `serveMcp`.
    throw new Error("TODO 3");
  }

  updateTools(): void {
    // TODO 4: Bring the tools of every open session up to date.
    // A session's server was made before the change, and still has the list of that time.
    throw new Error("TODO 4");
  }
}
