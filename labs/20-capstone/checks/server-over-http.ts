// What the endpoint has to put together again, since it does not share it with stdio.

import {
  anyText,
  brief,
  checkGroup,
  fieldsOf,
  type HeaderChanges,
  httpClient,
  INHERITED_NAMES,
  initializeParams,
  legacy,
  modernMeta,
  nearMisses,
  type Tester,
  VERSIONS,
} from "../../../grader/author.ts";
import { httpServer, newSeeds, said } from "./peers.ts";
import type { Seeds } from "./sample-app.ts";
import { expectCarefulQuestions, NEEDS_TASKS } from "./server-assembly.ts";

/** Starts one more instance, and returns the function that posts a modern request to it. */
async function instance(t: Tester, seeds: Seeds) {
  const client = await httpServer(t, seeds);
  client.wire.meta = modernMeta({ elicitation: {} });
  return async (method: string, params: object, headers?: HeaderChanges) => {
    const reply = await client.post(client.compose(method, params), headers);
    return { status: reply.status, ...fieldsOf(await reply.next(`an answer to ${method}`)) };
  };
}

export const serverOverHttp = checkGroup({ points: 2, about: "2" }, [
  {
    id: "same-over-http",
    title: "Cache hints and the check on task subscriptions work over HTTP too",
    category: "primitives",
    rule: brief("The stateless endpoint serves the same connections as stdio does."),
    nudge: "You have written the modern Accept already. What does it take?",
    outline: "Give `statelessEndpoint` the Accept `acceptModern(service, hints)`.",
    async run(t) {
      const seeds = newSeeds(t);
      const post = await instance(t, seeds);
      const read = await post("resources/read", { uri: `notes://${t.random.name()}` });
      t.match(read, { result: { ttlMs: seeds.ttlMs } }, "The answer to resources/read");
      const notifications = { taskIds: [t.random.name()] };
      const refusal = await post("subscriptions/listen", { notifications });
      t.match(refusal, NEEDS_TASKS, "For a client without the extension, the answer");
      const headers = { "mcp-protocol-version": VERSIONS.modern };
      const mixed = await post("initialize", { ...initializeParams(), _meta: {} }, headers);
      t.match(mixed, { error: {} }, "For initialize under the modern version's header, the answer");
    },
  },
  {
    id: "two-instances",
    title: "A round trip that starts on one instance ends on another",
    category: "security",
    points: 3,
    about: "1 assemble",
    rule: brief("Instances with the same secret accept each other's request state. Others do not."),
    nudge: "Which secret does `withRoundTrips` use if you give it none?",
    outline: "Pass `{ secret }` from the Application to `withRoundTrips`.",
    async run(t) {
      const [seeds, name] = [{ ...newSeeds(t), secret: t.random.text() }, t.random.name()];
      const [first, second] = [await instance(t, seeds), await instance(t, seeds)];
      const interim = { result: { resultType: "input_required", requestState: anyText } };
      const asked = t.match(
        await first("tools/call", { name: "greet" }),
        interim,
        "The first answer",
      );
      const inputResponses = { who: { action: "accept", content: { name } } };
      const retry = { name: "greet", inputResponses, requestState: asked.result.requestState };
      const result = said(seeds, `Hello ${name}`);
      t.match(await second("tools/call", retry), { result }, "The other instance's answer");
      const foreign = await instance(t, { ...seeds, secret: t.random.text() });
      const refusal = await foreign("tools/call", retry);
      t.match(refusal, { error: { code: -32602 } }, "With another secret, the answer");

      t.note("two more instances start, and neither is given a secret");
      const unkeyed = { ...seeds, secret: undefined };
      const [one, other] = [await instance(t, unkeyed), await instance(t, unkeyed)];
      const {
        result: { requestState },
      } = t.match(await one("tools/call", { name: "greet" }), interim, "The first answer");
      const stray = await other("tools/call", { ...retry, requestState });
      t.match(
        stray,
        { error: { code: -32602 } },
        "With no secret in common, the other instance's answer",
      );
    },
  },
  {
    id: "marked-headers",
    title: "Mcp-Param headers are checked, without revealing a hidden tool",
    category: "security",
    rule: brief(
      "The endpoint checks the marked arguments of listed tools. A hidden tool looks like an unknown one.",
    ),
    nudge:
      "Does your lookup also find hidden tools? What would an error about their headers tell a client?",
    outline:
      "Give `statelessEndpoint` a function that finds the name in `server.tools.list().tools`.",
    async run(t) {
      const [seeds, region] = [newSeeds(t), t.random.name()];
      const post = await instance(t, seeds);
      const call = (name: string, headers?: HeaderChanges) =>
        post("tools/call", { name, arguments: { region } }, headers);
      const routed = await call("route", { "mcp-param-region": region });
      t.match(routed, { result: said(seeds, region) }, "The answer");
      const bare = await call("route");
      t.match(bare, { status: 400, error: { code: -32020 } }, "Without the header, the answer");
      const hidden = await call("hidden");
      t.match(hidden, { status: 200, error: { code: -32602 } }, "For a hidden tool, the answer");
      for (const { value } of [
        ...nearMisses("route").slice(0, 4),
        ...INHERITED_NAMES.slice(0, 1),
      ]) {
        t.match(
          await call(value),
          { status: 200, error: { code: -32602 } },
          `For the unknown tool ${value}, the answer`,
        );
      }
      await post("tools/call", { name: "touch", arguments: { addTool: true } });
      const late = await call("late");
      t.match(
        late,
        { status: 400, error: { code: -32020 } },
        "For a tool that was added later, and no header, the answer",
      );
    },
  },
  {
    id: "cancel-in-session",
    title: "A call in an HTTP session can be cancelled",
    category: "lifecycle",
    rule: legacy("basic/utilities/cancellation", "A receiver stops a request that was cancelled."),
    nudge: "On stdio, one wrapper did this for both eras. Here the sessions need their own.",
    outline: "Give `sessionEndpoint` the legacy Accept inside `withCancellation`.",
    async run(t) {
      const seeds = newSeeds(t);
      const client = await httpServer(t, seeds);
      await client.open();
      t.assert(
        client.session["mcp-session-id"],
        "The reply to initialize has no Mcp-Session-Id header.",
      );
      const held = client.compose("tools/call", { name: "hold", _meta: { progressToken: 1 } });
      await (await client.post(held)).next("the call's progress report");
      await client.notify("notifications/cancelled", { requestId: held.id });
      const reply = await client.post(client.compose("tools/call", { name: "report" }));
      const last = (await reply.messages("tools/call")).at(-1);
      t.match(last, { result: said(seeds, "1 stopped") }, "After the cancellation, the count");
    },
  },
  {
    id: "sessions-over-http",
    title: "Each HTTP session has its own subscriptions, log level and questions",
    category: "permission-gating",
    rule: brief(
      "A session over HTTP can do all that one on stdio can, and shares none of it with another.",
    ),
    nudge: "You have written the legacy Accept already. Does each session get all its layers?",
    outline: "Give `sessionEndpoint` the Accept `withCancellation(acceptLegacy(service))`.",
    async run(t) {
      const seeds = newSeeds(t);
      const client = await httpServer(t, seeds);
      const other = httpClient(t, client.url.href);
      for (const each of [client, other]) {
        await each.open("legacy", { elicitation: {} });
        (await each.send("GET")).expectMessages("A GET").readToEnd();
      }
      t.about = "1 acceptLegacy";
      const uri = `notes://${t.random.name()}`;
      await client.wire.result("resources/subscribe", { uri });
      await client.wire.result("logging/setLevel", { level: "error" });
      await other.wire.result("tools/call", { name: "touch", arguments: { uri } });
      await client.wire.expect("notifications/resources/updated", { uri });
      other.wire.never(
        { method: "notifications/resources/updated" },
        "This update went to a session that had not subscribed.",
      );
      await other.wire.result("tools/call", { name: "report" });
      t.assert(
        other.wire.all({ method: "notifications/message" }).length > 0,
        "One session's log level silenced another session.",
      );
      t.about = undefined;
      await expectCarefulQuestions(t, client.wire);
    },
  },
]);
