import {
  brief,
  type Check,
  exactly,
  legacy,
  sdkTransport,
  type Tester,
} from "../../../grader/author.ts";
import { newHost, someGeneration, somePrompt, someRoots } from "./fixtures.ts";

function everything(t: Tester) {
  const generation = someGeneration(t);
  const offers = {
    fillForm: () => ({ action: "accept" as const }),
    offerUrl: () => "decline" as const,
    sampler: { approve: () => true, model: () => generation },
    roots: someRoots(t),
  };
  return { offers, generation };
}

const DECLARES: Record<string, [capability: string, value: object]> = {
  fillForm: ["elicitation", { form: {} }],
  offerUrl: ["elicitation", { url: {} }],
  sampler: ["sampling", {}],
  roots: ["roots", { listChanged: true }],
};

export const offers: Check[] = [
  {
    id: "declares",
    title: "The client declares just what its host offers",
    category: "lifecycle",
    points: 3,
    about: "9",
    rule: legacy(
      "basic/lifecycle#capability-negotiation",
      "A client declares the features that it supports.",
    ),
    nudge: "What does `elicitation: {}` tell a server?",
    outline:
      "Add `elicitation` only if there is `fillForm` or `offerUrl`, with `form: {}` for the first and `url: {}` for the second. Add `sampling: {}` if there is a sampler, and `roots: { listChanged: true }` if there are roots.",
    async run(t) {
      const all = Object.entries({ ...everything(t).offers, roots: [] });
      // Every choice of the four offers, by the bits of a number.
      for (let choice = 2 ** all.length - 1; choice >= 0; choice--) {
        const offered = Object.fromEntries(all.filter((_offer, bit) => choice & (2 ** bit)));
        const capabilities = exactly(capabilitiesOf(Object.keys(offered)));
        t.note(`The host offers ${Object.keys(offered).join(" and ") || "nothing"}`);
        const wire = await (await newHost(t, offered)).open();
        wire.remote.initialize().catch(t.abort);
        await t.transcript.routine(() => wire.expect("initialize", { capabilities }));
      }
    },
  },
  {
    id: "official-server",
    title: "The official server gets all three of its questions answered",
    category: "wire-fidelity",
    points: 2,
    about: "5",
    rule: brief("The client's answers work with a server that you did not write."),
    nudge: "The official server asks only what was declared, and checks each answer.",
    outline: "Make the other client checks pass first.",
    async run(t) {
      const { Server } = await t.graderWork(import("@modelcontextprotocol/sdk/server/index.js"));
      const { offers, generation } = everything(t);
      const wire = await (await newHost(t, offers)).open();
      const server = new Server({ name: "official", version: "1.0.0" });
      t.cleanUp(() => server.close());
      await server.connect(sdkTransport(wire));
      await t.until(wire.remote.initialize(), "the handshake");

      const sdk = (work: Promise<unknown>) => t.blame(work, "The official server");
      const city = t.random.name();
      const properties = { city: { type: "string", default: city } } as const;
      const requestedSchema = { type: "object", properties } as const;
      const answer = await sdk(server.elicitInput({ message: t.random.text(), requestedSchema }));
      t.match(answer, { action: "accept", content: { city } }, "The form");
      t.match(await sdk(server.createMessage(somePrompt(t))), generation, "The generation");
      t.match(await sdk(server.listRoots()), { roots: offers.roots }, "The list of roots");
    },
  },
];

/** What a host with the offers of these names declares. */
function capabilitiesOf(names: string[]): object {
  const declared: Record<string, object> = {};
  for (const name of names) {
    const [capability = "", value] = DECLARES[name] ?? [];
    declared[capability] = { ...declared[capability], ...value };
  }
  return declared;
}
