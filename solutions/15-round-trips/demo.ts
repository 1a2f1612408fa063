// Given: `node mcplab run round-trips` books a ticket, and then tries to get it for less.

import { Server } from "../02-server/server.ts";
import { toolError } from "../02-server/tools.ts";
import { protectStdout, serveStdio } from "../04-stdio/stdio-server.ts";
import { CONFIRM_FORM } from "../12-ask-the-client/confirm.ts";
import { ELICIT, type ElicitResult } from "../12-ask-the-client/questions.ts";
import { acceptStateless } from "../14-stateless/dual-era-server.ts";
import { eavesdrop } from "./eavesdrop.ts";
import { retryingWithInput } from "./round-trip-client.ts";
import { answersTo, withRoundTrips } from "./round-trip-server.ts";
import { inputRequired } from "./rounds.ts";

const FARES = new Map([
  ["Bergen", 40],
  ["Lisbon", 900],
]);

const server = new Server({
  info: { name: "rail", version: "1.0.0" },
  capabilities: { tools: {} },
});
server.tools.add({ name: "book", inputSchema: { type: "object" } }, ({ to }, context) => {
  // Fares change, so the one that the user was shown travels in the state.
  const quoted = context.round?.state;
  const fare = quoted ?? FARES.get(String(to));
  const message = `Pay ${fare} for a ticket to ${to}?`;
  const questions = { pay: { method: ELICIT, params: { message, requestedSchema: CONFIRM_FORM } } };

  const answers = answersTo(context, questions);
  if (!answers || quoted === undefined) return inputRequired(questions, fare);
  const { action, content } = answers.pay as ElicitResult;
  if (action !== "accept" || !content?.confirm) return toolError("Nothing was booked.");
  return { content: [{ type: "text", text: `Booked to ${to} for ${fare}` }] };
});

// `node mcplab call round-trips` starts it this way, so that you can be the client.
if (process.argv.includes("--stdio")) {
  protectStdout();
  await serveStdio(acceptStateless(withRoundTrips(server)));
}

const link = eavesdrop(withRoundTrips(server), { elicitation: {} });
const yes = { action: "accept", content: { confirm: true } };
const trip = (to: string) => ({ name: "book", arguments: { to } });

console.log("An honest client:\n");
await retryingWithInput(link, new Map([[ELICIT, () => yes]])).request("tools/call", trip("Lisbon"));

console.log("A client that uses the state with Bergen's fare for a trip to Lisbon:\n");
const { requestState } = await link.request("tools/call", trip("Bergen"));
await link
  .request("tools/call", { ...trip("Lisbon"), inputResponses: { pay: yes }, requestState })
  .then(
    () => console.log("The server accepted it."),
    (error) => console.log(`Refused: ${error.message}`),
  );
