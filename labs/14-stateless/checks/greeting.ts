import {
  checkGroup,
  exactly,
  META,
  modern,
  someIdentity,
  VERSIONS,
} from "../../../grader/author.ts";
import {
  answers,
  discovered,
  greetsAfter,
  learns,
  metaFor,
  newHost,
  PROBE_MS,
  shakesHands,
} from "./clients.ts";

const FALLBACK = "basic/transports/stdio#backward-compatibility";

export const greeting = checkGroup({ category: "lifecycle", points: 3, about: "B1 greet" }, [
  {
    id: "client-discovers",
    title: "The client opens with server/discover, and sends no initialize",
    rule: modern(
      "server/discover",
      "A client learns a modern server's versions and capabilities from server/discover.",
    ),
    nudge: "The server's name is not where `initialize` had it.",
    outline:
      "In `greet`, build an object with Meta.protocolVersion, Meta.clientCapabilities and Meta.clientInfo, and await `this.probe` with it, which calls `this.discover`. With no result, return `handshake(this.inner, identity)`. Otherwise keep the object in `this.meta`, and return the server's details, with the info from `metaOf(result)[Meta.serverInfo]`.",
    async run(t) {
      const identity = someIdentity(t);
      const { client, wire } = await (await newHost(t)).newClient(identity);
      for (const method of ["initialize", "notifications/initialized"]) {
        wire.never({ method }, "This server is modern, and has no handshake.");
      }
      const found = client.initialize();
      const request = await wire.expect("server/discover", { _meta: metaFor(identity) });

      const about = { ...someIdentity(t), instructions: t.random.text() };
      const { info, ...fields } = about;
      const supportedVersions = ["2099-01-01", VERSIONS.modern, VERSIONS.legacy];
      const _meta = { [META.serverInfo]: info };
      wire.reply(request, discovered({ ...fields, supportedVersions, _meta }));
      await learns(t, found, { ...about, protocolVersion: VERSIONS.modern });
    },
  },
  {
    id: "client-stamps",
    title: "Every request carries the version and the capabilities",
    category: "wire-fidelity",
    about: "B1 request",
    rule: modern(
      "basic/index#meta",
      "Every request has protocolVersion and clientCapabilities in its _meta.",
    ),
    nudge: "Other wrappers put things into `_meta` too, and time-outs travel in `options`.",
    outline:
      "Call `this.inner.request` with the method, the params and the `options`. If `this.meta` is set, the params are `withMeta(params, this.meta)`.",
    async run(t) {
      const [host, identity] = [await newHost(t), someIdentity(t)];
      const { client, wire } = await host.modernClient(identity);
      t.note("another client, with another identity, connects too");
      await host.modernClient();
      const params = { name: t.random.name(), arguments: { text: t.random.text() } };
      const own = { "com.example/trace": t.random.name() };
      const call = client.request("tools/call", { ...params, _meta: own });
      const request = await answers(t, wire, "tools/call", call, { resultType: "complete" });
      const _meta = { ...own, ...metaFor(identity) };
      const expected = { ...params, arguments: exactly(params.arguments), _meta };
      t.match(request.params, expected, "The request's params");

      const bare = client.request("com.example/slow", undefined, 1000);
      const slow = await wire.expect("com.example/slow");
      t.match(
        slow,
        { params: { _meta: { ...metaFor(identity), "com.example/trace": undefined } } },
        "A request with no params",
      );
      await host.wait(1000);
      await t.rejection(bare, "A request whose timeoutMs has passed");
    },
  },
  {
    id: "no-common-version",
    title: "The client gives up on a server that has none of its versions",
    points: 1,
    rule: modern(
      "basic/versioning#protocol-version-negotiation",
      "With no version in common, a client reports an error.",
    ),
    nudge: "An answer to `server/discover` is not yet an agreement.",
    outline: "Throw unless `supportedVersions` includes MODERN_VERSION.",
    async run(t) {
      const host = await newHost(t);
      await host.modernClient();
      const future = `${t.random.int(2030, 2999)}-01-01`;
      for (const supportedVersions of [
        [future],
        [`${VERSIONS.modern}-draft`, VERSIONS.legacy],
        [],
      ]) {
        const { client, wire } = await host.newClient();
        wire.on("server/discover", () => discovered({ supportedVersions }));
        wire.on("initialize", (request) =>
          t.fail(
            "A server that lists its versions is modern. With none in common, greet should throw.",
            request,
          ),
        );
        await t.rejection(client.initialize(), "With no version in common, initialize");
      }
    },
  },
]);

export const fallback = checkGroup({ category: "lifecycle", points: 2, about: "B2" }, [
  {
    id: "fallback-on-silence",
    title: "On a pipe, a server that ignores the probe gets the handshake, and a slow one does not",
    about: "B1 probe",
    rule: modern(FALLBACK, "A server that does not answer the probe in good time is a legacy one."),
    nudge: "Some servers drop whatever comes before `initialize`.",
    outline:
      "`within(this.clock, PROBE_MS, discovery)` gives false when the time is up. Return undefined then. Otherwise await that same promise from `this.discover`.",
    async run(t) {
      const host = await newHost(t);
      const [silent, slow] = [await host.newClient(), await host.newClient()];
      const [legacy, late] = [silent.client.initialize(), slow.client.initialize()];
      const probe = await slow.wire.expect("server/discover");
      slow.wire.never({ method: "initialize" }, "This server answered within PROBE_MS.");
      await host.wait(PROBE_MS - 1);
      slow.wire.reply(probe, discovered());
      await learns(t, late, { protocolVersion: VERSIONS.modern });
      await host.wait(1);
      await shakesHands(t, silent.wire, silent.client, legacy);

      t.note("the probe is refused after all, when nobody waits for that any more");
      silent.wire.refuse(await silent.wire.expect("server/discover"), -32021, "Late");
      await answers(t, silent.wire, "tools/call", silent.client.callTool(t.random.name()));
    },
  },
  {
    id: "fallback-on-refusal",
    title: "A server that does not know the probe gets the handshake",
    points: 3,
    rule: modern(FALLBACK, "The fallback to initialize is not tied to any one error code."),
    nudge: "Your own lab 02 server says -32600. Others say -32601, -32602, or anything at all.",
    outline:
      "`meansLegacy` is true for an RpcError unless `isModernError`. `probe` catches such an error and returns undefined, as it does for a result with no `supportedVersions` array. `greet` then returns `handshake(this.inner, identity)`, and does not set `this.meta`.",
    async run(t) {
      const host = await newHost(t);
      const identity = someIdentity(t);
      const { client, wire } = await host.newClient(identity);
      const found = client.initialize();
      wire.refuse(await wire.expect("server/discover"), -32600, t.random.text());
      await shakesHands(t, wire, client, found);
      const codes = [
        -32601,
        -32602,
        -32603,
        -32000,
        -32019,
        -32023,
        0,
        401,
        t.random.int(-30000, -1000),
      ];
      await greetsAfter(t, "RpcError", codes, "send initialize");

      t.about = "B1 greet";
      const params = { clientInfo: identity.info, capabilities: identity.capabilities };
      t.match(wire.all({ method: "initialize" })[0], { params }, "This initialize");
      t.about = "B1 request";
      const slow = client.request("com.example/slow", { page: 2 }, 1000);
      await wire.expect("com.example/slow", { page: 2 });
      await host.wait(1000);
      await t.rejection(slow, "A request to a legacy server whose timeoutMs has passed");

      t.about = "B1 probe";
      for (const supportedVersions of [undefined, null, VERSIONS.modern]) {
        const { client, wire } = await host.newClient();
        const found = client.initialize();
        t.note("the result of the probe has no supportedVersions array");
        wire.reply(await wire.expect("server/discover"), { supportedVersions });
        await shakesHands(t, wire, client, found);
      }
    },
  },
  {
    id: "no-fallback-on-modern-error",
    title: "A modern error is no reason to fall back",
    category: "error-codes",
    rule: modern(
      FALLBACK,
      "An error of this revision shows that the server is modern. The client does not send initialize.",
    ),
    nudge: "Only a modern server can know the codes -32020 to -32022.",
    outline:
      "For an RpcError, `meansLegacy` is `!isModernError(error)`. `probe` rethrows the rest.",
    async run(t) {
      const host = await newHost(t);
      const refusals: [number, object | undefined][] = [
        [-32601, undefined],
        [-32022, { supported: ["2099-01-01"], requested: VERSIONS.modern }],
        [-32021, { requiredCapabilities: { sampling: {} } }],
      ];
      for (const [code, data] of refusals) {
        const { client, wire } = await host.newClient();
        const found = client.initialize();
        wire.refuse(await wire.expect("server/discover"), code, "No", data);
        if (!data) {
          await shakesHands(t, wire, client, found);
          continue;
        }
        wire.on("initialize", (request) =>
          t.fail(`The error ${code} shows that this server is modern.`, request),
        );
        const error = await t.rejection(found, `After the error ${code}, initialize`);
        t.match(error, { code }, "The exception");
      }
      await greetsAfter(t, "RpcError", [-32020, -32022], "throw that failure");
      await greetsAfter(t, "Error", [-32601, 500], "throw that failure");
    },
  },
]);
