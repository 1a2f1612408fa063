import {
  connector,
  type Sent,
  slowTool,
  someRootsRequest,
  someSampling,
  type Tester,
} from "../../../grader/author.ts";
import type * as Harness from "./harness.ts";
import type * as ClientEnd from "./harness-client.ts";

export const ALL_THREE = { elicitation: { form: {} }, sampling: {}, roots: {} };

export const someRoots = (t: Tester) => someRootsRequest(t).answer.roots;
export const somePrompt = (t: Tester) => someSampling(t).request.params;
export const someGeneration = (t: Tester) => someSampling(t).answer;

export function someForm(t: Tester) {
  const properties = { city: { type: "string" }, nights: { type: "integer", minimum: 1 } };
  return {
    message: t.random.text(),
    requestedSchema: { type: "object", properties, required: ["city"] },
  };
}

export function somePage(t: Tester, url = `https://${t.random.int(1000, 9999)}.invalid/sign-in`) {
  return { mode: "url", message: t.random.text(), url, elicitationId: t.random.name() };
}

/** The student's server, with a tool that runs for as long as the check likes. */
export async function newServer(t: Tester, { guarded = false } = {}) {
  const remote = await t.harness<typeof Harness>().createServer(guarded);
  const connect = connector(t, "server", remote.connect);
  return {
    ...(await slowTool(t, remote.addSlowTool)),
    remote,
    /** A new client that has said nothing yet. */
    connect,
    /** A new client that has finished the handshake. */
    async client(capabilities: object = ALL_THREE, extras?: Parameters<typeof connect>[0]) {
      const wire = await connect(extras);
      await wire.open("legacy", capabilities);
      return wire;
    },
  };
}

/** The student's host. The person and the model in `setup` run here in the grader. */
export async function newHost(t: Tester, setup: Sent<ClientEnd.Setup>) {
  const remote = await t.harness<typeof Harness>().createHost(setup);
  const open = connector(t, "client", remote.open);
  return {
    remote,
    /** A new server, played by the grader, to which the host has said nothing yet. */
    open,
    /** A new server whose questions the host answers. */
    async server() {
      const wire = await open();
      await wire.remote.skipHandshake();
      return wire;
    },
  };
}
