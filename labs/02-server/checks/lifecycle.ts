import {
  brief,
  type Check,
  exactly,
  initializeParams,
  jsonRpc,
  legacy,
} from "../../../grader/author.ts";
import { calls, neverRuns, newServer } from "./fixtures.ts";

export const handshake: Check[] = [
  {
    id: "ping",
    title: "ping gets an empty result, even before initialize",
    category: "lifecycle",
    points: 2,
    about: "A1 handle",
    rule: legacy("basic/utilities/ping#behavior-requirements", "A ping is answered with {}."),
    hints: {
      nudge: "Start in session.ts, with `handle` and `respond`.",
      outline: "For a request, return respond(message.id, work), where the work for ping gives {}.",
    },
    async run(t) {
      const wire = await (await newServer(t)).connect();
      await wire.gives("ping", undefined, exactly({}));
    },
  },
  {
    id: "ids",
    title: 'Requests with the ids 0, "" and "7" are answered under them',
    category: "wire-fidelity",
    points: 2,
    about: "A1 handle",
    rule: legacy("basic/index#result-responses", "A response has the same id as its request."),
    hints: {
      nudge: "A request is a message that has an id, whatever that id's value is.",
      outline: "Tell requests apart with `isRequest`, and pass message.id on untouched.",
    },
    async run(t) {
      const wire = await (await newServer(t)).connect();
      for (const id of [0, "", String(t.random.int(1, 99))])
        await wire.result("ping", undefined, id);
    },
  },
  {
    id: "notification-silence",
    title: "A notification gets no reply",
    category: "lifecycle",
    points: 2,
    about: "A1 handle",
    rule: legacy("basic/index#notifications", "The receiver of a notification must not respond."),
    hints: {
      nudge: "That holds for notifications that you have never heard of, too.",
      outline: "`handle` resolves with undefined for everything that is not a request.",
    },
    async run(t) {
      const wire = await (await newServer(t)).connect();
      await t.transcript.routine(() => wire.result("ping"));
      const unknown = `notifications/${t.random.name()}`;
      for (const method of ["notifications/initialized", unknown, "ping"]) {
        wire.notify(method);
        await t.settle();
        const [, reply] = wire.heard;
        t.assert(
          !reply,
          "Your server answered a message that has no id. It must send nothing back.",
          reply,
        );
      }
    },
  },
  {
    id: "response-silence",
    title: "A stray response gets no reply",
    category: "wire-fidelity",
    points: 1,
    about: "A1 handle",
    rule: jsonRpc("response_object", "Only a request is answered."),
    hints: {
      nudge: "A response has an id too. Two ends that answer answers never stop.",
      outline: "Answer only when `isRequest(message)` holds.",
    },
    async run(t) {
      const wire = await (await newServer(t)).connect();
      const id = t.random.name();
      wire.never({ id }, "Your server answered a response.");
      wire.reply({ id }, {});
      await wire.result("ping");
    },
  },
  {
    id: "initialize",
    title: "initialize introduces the server and its capabilities",
    category: "lifecycle",
    points: 3,
    about: "A2",
    rule: legacy(
      "basic/lifecycle#initialization",
      "The server answers with its capabilities and info.",
    ),
    hints: {
      nudge: "Everything that you need to say is on `this.service`.",
      outline: "Return protocolVersion, capabilities, serverInfo and instructions.",
    },
    async run(t) {
      const capabilities = {
        [t.random.pick(["tools", "prompts"])]: { listChanged: true },
        logging: {},
      };
      const instructions = t.random.text();
      const server = await newServer(t, { capabilities, instructions });
      await (await server.connect()).gives("initialize", initializeParams(), {
        protocolVersion: "2025-11-25",
        capabilities: exactly(capabilities),
        serverInfo: server.info,
        instructions,
      });
    },
  },
  {
    id: "version-kept",
    title: "An older version that the server speaks is kept",
    category: "lifecycle",
    points: 2,
    about: "A2",
    rule: legacy(
      "basic/lifecycle#version-negotiation",
      "A supported version is answered with itself.",
    ),
    hints: {
      nudge: "A client that asks for an older version may not speak your newest.",
      outline: "If HANDSHAKE_VERSIONS includes the client's version, answer with that one.",
    },
    async run(t) {
      const wire = await (await newServer(t)).connect();
      const protocolVersion = "2025-06-18";
      await wire.gives("initialize", initializeParams({}, protocolVersion), { protocolVersion });
    },
  },
  {
    id: "version-offered",
    title: "An unknown version gets a counter-offer, not an error",
    category: "lifecycle",
    points: 2,
    about: "A2",
    rule: legacy(
      "basic/lifecycle#version-negotiation",
      "Otherwise the server offers one that it supports.",
    ),
    hints: {
      nudge: "It is for the client to decide whether it can live with your version.",
      outline: "For a version outside HANDSHAKE_VERSIONS, succeed with LATEST_VERSION.",
    },
    async run(t) {
      const server = await newServer(t);
      for (const year of [t.random.int(2030, 2099), t.random.int(1990, 2023)]) {
        const wire = await server.connect();
        const params = initializeParams({}, `${year}-01-01`);
        await wire.gives("initialize", params, { protocolVersion: "2025-11-25" });
      }
    },
  },
  {
    id: "initialize-params",
    title: "An incomplete initialize is refused with -32602",
    category: "error-codes",
    points: 1,
    about: "A2",
    rule: brief(
      "initialize needs protocolVersion, capabilities and clientInfo, else InvalidParams.",
    ),
    hints: {
      nudge: "Params come from the other end, so their types are only a hope.",
      outline: "Test the three fields first, and throw an RpcError with InvalidParams.",
    },
    async run(t) {
      const wire = await (await newServer(t)).connect();
      for (const flaw of [
        { protocolVersion: 2025 },
        { capabilities: null },
        { clientInfo: undefined },
      ]) {
        await wire.error("initialize", { ...initializeParams(), ...flaw }, -32602);
      }
      await wire.error("initialize", undefined, -32602);
      await wire.open();
      await wire.result("ping");
    },
  },
  {
    id: "unknown-method",
    title: "An unknown method is refused with -32601",
    category: "error-codes",
    points: 2,
    about: "A1 respond",
    rule: jsonRpc("error_object", "A method that does not exist is -32601."),
    hints: {
      nudge: "The method table in server.ts knows which methods exist.",
      outline: "`serve` calls `dispatch`, which throws MethodNotFound if the table has no handler.",
    },
    async run(t) {
      const wire = await (await newServer(t)).client();
      for (const method of [`tools/${t.random.name()}`, "constructor", "server/discover"]) {
        await wire.error(method, undefined, -32601);
      }
    },
  },
  {
    id: "sessions-apart",
    title: "One client's handshake does not count for another",
    category: "lifecycle",
    points: 2,
    about: "A2",
    rule: brief("Each client has its own session, which serves nothing before its own initialize."),
    hints: {
      nudge: "Where do you keep the fact that initialize has happened?",
      outline: "Keep it in `this.client`, and refuse with InvalidRequest while that is unset.",
    },
    async run(t) {
      const server = await newServer(t);
      const [first, second] = [await server.client(), await server.connect()];
      await first.error(t.random.name(), undefined, -32601);
      await second.error(t.random.name(), undefined, -32600);
    },
  },
];

/** These need a working tool, to show what is and is not served. */
export const ordering: Check[] = [
  {
    id: "before-initialize",
    title: "A call before initialize is refused, and runs nothing",
    category: "lifecycle",
    points: 2,
    about: "A1 handle",
    rule: brief("This lab's own rule: before initialize has succeeded, only ping is served."),
    hints: {
      nudge: "Neither notifications/initialized nor a failed initialize is a handshake.",
      outline: "Set `this.client` only after the params have passed. Test it in `serve`.",
    },
    async run(t) {
      const server = await newServer(t);
      const tool = await server.tool();
      await t.transcript.routine(async () => calls(t, await server.client(), tool));
      neverRuns(t, tool, "this client has not initialized");
      const wire = await server.connect();
      await wire.error("tools/call", { name: tool.name }, -32600);
      wire.notify("notifications/initialized");
      await wire.error("tools/list", undefined, -32600);
      await wire.request("initialize", { protocolVersion: "2025-11-25" });
      await wire.error("tools/call", { name: tool.name }, -32600);
    },
  },
  {
    id: "before-initialized",
    title: "A call right after initialize is served",
    category: "lifecycle",
    points: 1,
    about: "A3 serve",
    rule: brief(
      "Requests are served once initialize has succeeded. Over HTTP they may overtake the notification.",
    ),
    hints: {
      nudge: "`this.ready` is about what the server may send, not what it may be asked.",
      outline: "In `serve`, test `this.client` and not `this.ready`.",
    },
    async run(t) {
      const server = await newServer(t);
      const [tool, wire] = [await server.tool(), await server.connect()];
      await wire.result("initialize", initializeParams());
      await calls(t, wire, tool);
    },
  },
  {
    id: "undeclared-feature",
    title: "A feature that is not declared is not served",
    category: "lifecycle",
    points: 1,
    about: "A3 dispatch",
    rule: legacy(
      "basic/lifecycle#operation",
      "Both sides use only the capabilities that were negotiated.",
    ),
    hints: {
      nudge: "The constructor has already left such methods out of the table.",
      outline: "Let `dispatch` go by `this.methods` alone.",
    },
    async run(t) {
      const server = await newServer(t, { capabilities: { tools: {} } });
      const [tool, prompt] = [await server.tool(), await server.prompt()];
      const wire = await server.client();
      await calls(t, wire, tool);
      await wire.error("prompts/get", { name: prompt.name }, -32601);
      await wire.error("resources/list", undefined, -32601);
    },
  },
];
