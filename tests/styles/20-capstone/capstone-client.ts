import type { Implementation } from "../02-server/protocol.ts";
import type { Transport } from "../03-client/links.ts";
import { type ServerCommand, SubprocessTransport } from "../04-stdio/stdio-client.ts";
import { answersFor, capabilitiesFor, type Offers } from "../12-ask-the-client/offers.ts";
import type { Fetch } from "../13-http/fetching.ts";
import { DualEraClient } from "../14-stateless/dual-era-client.ts";
import { DualEraHttpTransport } from "../14-stateless/stateless-transport.ts";
import { retryingWithInput } from "../15-round-trips/round-trip-client.ts";
import { declareTasks } from "../16-tasks/extension.ts";
import { followingTasks } from "../16-tasks/task-client.ts";

/** Who the host is, and what it can do for a server. */
export interface Host {
  info: Implementation;
  offers?: Offers;
}

/** Gives a client that is ready for use, whichever era the server belongs to. */
export async function connect(transport: Transport, host: Host): Promise<DualEraClient> {
  const offers = host.offers ?? {};
  const answers = answersFor(offers);
  const identity = { capabilities: declareTasks(capabilitiesFor(offers)), info: host.info };
  const client = new DualEraClient(transport, identity, {
    wrap: (link) => followingTasks(retryingWithInput(link, answers), answers),
    answers,
  });
  try {
    await client.initialize();
  } catch (cause) {
    await client.close();
    throw new Error("Could not connect", { cause });
  }
  if (!client.isModern) offers.roots?.announceTo(client.link);
  return client;
}

export function connectStdio(server: ServerCommand, host: Host): Promise<DualEraClient> {
  return connect(new SubprocessTransport(server), host);
}

/** Every HTTP request goes through `fetch`, which is where lab 17 signs in. */
export async function connectHttp(url: string, host: Host, fetch?: Fetch): Promise<DualEraClient> {
  const made: DualEraClient[] = [];
  const renewed = () => made[0]?.forgetTools();
  const client = await connect(new DualEraHttpTransport(url, { renewed, fetch }), host);
  made.push(client);
  return client;
}
