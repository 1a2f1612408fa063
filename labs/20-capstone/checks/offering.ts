// What the host offers, as servers of either era see it.

import {
  ALL_FEATURES,
  brief,
  checkGroup,
  discoverResult,
  type Era,
  exactly,
  META,
  type Sent,
  someElicitation,
  someInfo,
  someInitializeResult,
  someRootsRequest,
  someSampling,
  type Tester,
} from "../../../grader/author.ts";
import { askTwice } from "./client-assembly.ts";
import type * as Harness from "./harness.ts";
import { returned } from "./peers.ts";

const ERAS = ["legacy", "modern"] as const;

/** Connects the student's client to a server of this era. */
async function connectTo(t: Tester, era: Era, host: Sent<Harness.HostSetup>) {
  const wire = t.wire("client", { name: `${era} server` });
  const remote = await t.harness<typeof Harness>().connectInMemory(wire.receive, host);
  wire.connect(remote.deliver);
  wire.on("server/discover", () => (era === "modern" ? discoverResult(ALL_FEATURES) : {}));
  wire.on("initialize", () => someInitializeResult(t, ALL_FEATURES));
  const client = await returned(t, remote.connect(), "connect");
  const params = wire.all({ method: era === "modern" ? "server/discover" : "initialize" })[0]
    ?.params;
  const declared = {
    info: params?.clientInfo ?? params?._meta?.[META.clientInfo],
    capabilities: params?.capabilities ?? params?._meta?.[META.clientCapabilities],
  };
  return { wire, client, declared, changeRoots: remote.changeRoots };
}

export const offering = checkGroup({ points: 2, about: "3" }, [
  {
    id: "roots-by-era",
    title: "Only a legacy server is told that the roots have changed",
    category: "list-changed",
    rule: brief(
      "A change of roots is announced to a legacy server. The 2026-07-28 revision has no such notification.",
    ),
    nudge: "After `initialize`, the client knows whom it is talking to.",
    outline: "Unless `client.isModern`, call `offers.roots?.announceTo(client.link)`.",
    async run(t) {
      const changed = "notifications/roots/list_changed";
      for (const era of ERAS) {
        const host = { info: someInfo(t), offers: { roots: [] } };
        const { wire, changeRoots } = await connectTo(t, era, host);
        await changeRoots([{ uri: `file:///${t.random.name()}` }]);
        await t.settle();
        const told = wire.all({ method: changed });
        t.assert(
          told.length === (era === "modern" ? 0 : 1),
          `This ${era} server got ${told.length} of ${changed}.`,
          told[0],
        );
      }

      t.note("the next hosts offer nothing");
      await connectTo(t, "legacy", { info: someInfo(t) });
      await connectTo(t, "legacy", { info: someInfo(t), offers: {} });
    },
  },
  {
    id: "all-offers",
    title: "The client declares and answers what the host offers, and no more",
    category: "permission-gating",
    rule: brief(
      "The host's info and all its offers reach a server of either era, in requests, round trips and tasks.",
    ),
    nudge: "A host may offer forms, URLs, a model and roots, or none of them.",
    outline:
      "Give the whole of `offers` to `capabilitiesFor` and `answersFor`, and `info` as it is.",
    async run(t) {
      const [form, sampling, roots] = [someElicitation(t), someSampling(t), someRootsRequest(t)];
      const questions = [form, sampling, roots];
      const offers = {
        fillForm: () => form.answer,
        offerUrl: () => "decline" as const,
        sampler: { approve: () => true, model: () => sampling.answer },
        roots: roots.answer.roots,
      };
      const info = { ...someInfo(t), title: t.random.text() };
      for (const era of ERAS) {
        const extensions =
          era === "modern" ? { extensions: { "io.modelcontextprotocol/tasks": {} } } : {};
        const bare = await connectTo(t, era, { info });
        const none = { elicitation: undefined, sampling: undefined, roots: undefined };
        t.match(
          bare.declared,
          { info: exactly(info), capabilities: { ...none, ...extensions } },
          "For a host that offers nothing, the client's declaration",
        );

        const { wire, client, declared } = await connectTo(t, era, { info, offers });
        const all = { elicitation: { form: {}, url: {} }, sampling: {}, roots: {}, ...extensions };
        t.match(
          declared.capabilities,
          all,
          "For a host that offers everything, the client's declaration",
        );
        if (era === "legacy") {
          for (const { request, answer } of questions)
            await wire.gives(request.method, request.params, answer);
          continue;
        }
        askTwice(t, wire, questions, { resultType: "complete", content: [] });
        await returned(t, client.callTool("any"), "callTool");
      }
    },
  },
]);
