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
  // #region TODO 3: Return an initialized DualEraClient that has every feature of your library.
  // It declares the host's offers (lab 12) and tasks (lab 16). The offers answer a server's
  // questions wherever they come: in requests from the server, in round trips (lab 15) and in
  // tasks. The last round of a call may be answered with a task. A legacy server is told when the
  // roots change, and a modern one is not. If initialization fails, the client is closed before the
  // error reaches the caller.
  const { info, offers = {} } = host;
  const answers = answersFor(offers);
  const client = new DualEraClient(
    transport,
    { info, capabilities: declareTasks(capabilitiesFor(offers)) },
    { answers, wrap: (link) => followingTasks(retryingWithInput(link, answers), answers) },
  );
  try {
    await client.initialize();
  } catch (error) {
    await client.close();
    throw error;
  }
  if (!client.isModern) offers.roots?.announceTo(client.link);
  return client;
  // #endregion
}

export function connectStdio(server: ServerCommand, host: Host): Promise<DualEraClient> {
  return connect(new SubprocessTransport(server), host);
}

/** Every HTTP request goes through `fetch`, which is where lab 17 signs in. */
export async function connectHttp(url: string, host: Host, fetch?: Fetch): Promise<DualEraClient> {
  // #region TODO 4: Connect over lab 14's HTTP transport, which sends every request with `fetch`.
  // When the transport has replaced a lost session, the server may have other tools than before.
  // The client must not keep using the old list.
  let client: DualEraClient | undefined;
  const transport = new DualEraHttpTransport(url, { fetch, renewed: () => client?.forgetTools() });
  client = await connect(transport, host);
  return client;
  // #endregion
}
