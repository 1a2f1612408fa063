import { randomBytes } from "node:crypto";
import {
  createRequestStateCodec,
  McpServer,
  type RequestStateCodec,
} from "@modelcontextprotocol/server";
import { addAddressTool } from "./address-tool.ts";
import { addDraftTools, type Draft } from "./draft-tools.ts";
import type { MailService, Submission } from "./mail-service.ts";
import { addMailboxTool, submitPassword } from "./mailbox-tool.ts";
import { addSendTool, followPause } from "./send-tool.ts";
import { Handles } from "./state-handles.ts";

/** What all connections share. It is made once, since a server lasts only as long as its connection. */
export interface Shared {
  mail: MailService;
  drafts: Handles<Draft>;
  /** One for each link that has been given out. */
  tickets: Handles<true>;
  /** Signs request state. `await codec.mint(value)` gives a string that the client cannot alter. */
  codec: RequestStateCodec;
}

export function createMailer(mail: MailService) {
  const shared: Shared = {
    mail,
    drafts: new Handles(() => mail.now()),
    tickets: new Handles(() => mail.now()),
    codec: createRequestStateCodec({ key: randomBytes(32), ttlSeconds: 600 }),
  };
  return {
    createServer: (user: string) => createServer(shared, user),
    submitPassword: (submission: Submission) => submitPassword(shared, submission),
  };
}

/** The server for one connection of this user. */
function createServer(shared: Shared, user: string): McpServer {
  const server = new McpServer(
    { name: "mailer", version: "1.0.0" },
    // The SDK now refuses altered state, and `ctx.mcpReq.requestState()` gives the minted value.
    { requestState: { verify: shared.codec.verify } },
  );
  const parts = [
    () => addAddressTool(server, shared),
    () => addDraftTools(server, shared, user),
    () => followPause(server, shared, addSendTool(server, shared, user)),
    () => addMailboxTool(server, shared, user),
  ];
  for (const add of parts) {
    try {
      add();
    } catch (error) {
      // An unfilled TODO throws. Carry on, so that you can try each part as soon as it is written.
      console.error(`A part is left out. ${error}`);
    }
  }
  return server;
}
