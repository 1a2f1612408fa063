import {
  brief,
  checkGroup,
  deferred,
  exactly,
  handled,
  legacy,
  oneOf,
  someError,
  someInitializeResult,
  type Tester,
  VERSIONS,
} from "../../../grader/author.ts";
import { EVERYTHING, newClient } from "./fixtures.ts";

const PAGE = "basic/lifecycle#initialization";
const INITIALIZED = { method: "notifications/initialized" };

/** A client whose server answers with this version must close the link and throw. */
export async function refusesVersion(t: Tester, protocolVersion: string | undefined) {
  const { client, wire, transport } = await newClient(t);
  wire.on("initialize", () => ({ ...someInitializeResult(t, EVERYTHING), protocolVersion }));
  wire.never(
    INITIALIZED,
    "Your client said that it is ready for a version that it does not speak.",
  );
  await t.rejection(client.initialize(), "initialize() with an unknown version");
  await t.settle();
  t.assert(transport.isClosed, "Your client gave up, but left the connection open.");
}

export const handshake = checkGroup({ category: "lifecycle", about: "3" }, [
  {
    id: "initialize",
    title: "initialize introduces the client, and returns the server's details",
    points: 3,
    rule: legacy(PAGE, "The client opens with its version, capabilities and info."),
    nudge: "Compare the field names on the wire with those of ClientIdentity and ServerDetails.",
    outline:
      "Request `initialize` with protocolVersion LATEST_VERSION, the identity's capabilities, and its info as clientInfo. Unless HANDSHAKE_VERSIONS includes the result's version, await link.close() and throw. Await link.notify(\"notifications/initialized\"). Return protocolVersion, capabilities, instructions, and serverInfo as `info`.",
    async run(t) {
      const { client, wire, identity } = await newClient(t);
      const details = client.initialize();
      const capabilities = { ...EVERYTHING, logging: {}, experimental: { [t.random.name()]: {} } };
      const { serverInfo: bare, ...rest } = someInitializeResult(t, capabilities);
      const serverInfo = { ...bare, title: t.random.text() };
      const request = await wire.expect("initialize", {
        protocolVersion: VERSIONS.legacy,
        capabilities: exactly(identity.capabilities),
        clientInfo: identity.info,
      });
      wire.reply(request, { serverInfo, ...rest });
      const expected = { ...rest, capabilities: exactly(capabilities), info: serverInfo };
      t.match(await details, expected, "What initialize() returned");
    },
  },
  {
    id: "initialized",
    title: "notifications/initialized follows the answer, once",
    points: 3,
    rule: legacy(PAGE, "After a successful initialize, the client says that it is ready."),
    nudge: "The handshake has a third message, and it is not a request.",
    outline: 'Await the result, then `await link.notify("notifications/initialized")`.',
    async run(t) {
      const { client, wire, transport } = await newClient(t);
      let isDone = false;
      const done = handled(
        client.initialize().then(() => {
          isDone = true;
        }),
      );
      const request = await wire.expect("initialize");
      await t.settle();
      const [, early] = wire.heard;
      t.assert(!early, "Your client went on before initialize was answered.", early);
      const sent = deferred<undefined>();
      await transport.endSendsWith(() => sent.value);
      wire.reply(request, someInitializeResult(t, EVERYTHING));
      t.match(await wire.expect(INITIALIZED.method), { id: undefined }, "The notification");
      await t.settle();
      t.assert(
        !isDone,
        "initialize() returned while the notification was still being sent. Await it.",
      );
      sent.put(undefined);
      await done;
      t.atEnd(() => t.assert(wire.all(INITIALIZED).length === 1, "It was sent more than once."));
    },
  },
  {
    id: "version",
    title: "An older version is accepted, and an unknown one ends the connection",
    points: 2,
    rule: legacy(
      "basic/lifecycle#version-negotiation",
      "A client that cannot use the server's version disconnects. This lab requires it.",
    ),
    nudge: "The server may answer with another version than you asked for.",
    outline:
      "Unless HANDSHAKE_VERSIONS includes it: await link.close(), and throw before notifying.",
    async run(t) {
      const older = await newClient(t);
      const answer = someInitializeResult(t, EVERYTHING, "2025-06-18");
      older.wire.on("initialize", () => ({ ...answer, instructions: undefined }));
      const details = await older.client.initialize();
      t.match(
        details,
        { protocolVersion: "2025-06-18", instructions: oneOf(undefined, "") },
        "What initialize() returned",
      );
      await older.wire.expect(INITIALIZED.method);
      t.assert(!older.transport.isClosed, "Your client closed a connection that it can use.");

      await refusesVersion(t, `${t.random.int(2030, 2099)}-01-01`);
      await refusesVersion(t, "2024-11-05");
    },
  },
  {
    id: "handshake-fails",
    title: "A handshake that goes wrong makes initialize fail",
    points: 1,
    rule: brief("notifications/initialized follows only a usable answer, and has to be sent."),
    nudge: "Both the request and the notification can fail.",
    outline: "Await both, and catch nothing.",
    async run(t) {
      const [refused, { code, message }] = [await newClient(t), someError(t)];
      const first = refused.client.initialize();
      refused.wire.never(INITIALIZED, "Your client said that it is ready after a refusal.");
      refused.wire.refuse(await refused.wire.expect("initialize"), code, message);
      await t.rejection(first, "A refused initialize()");

      const { client, wire, transport } = await newClient(t);
      const second = client.initialize();
      const request = await wire.expect("initialize");
      await transport.endSendsWith(() => message);
      t.note("the next send rejects");
      wire.reply(request, someInitializeResult(t, EVERYTHING));
      await t.rejection(second, "An initialize() whose notification could not be sent");
    },
  },
]);
