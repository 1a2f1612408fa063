import {
  brief,
  checkGroup,
  exactly,
  initializeParams,
  jsonRpc,
  legacy,
  oneOf,
  someInfo,
} from "../../../grader/author.ts";
import { newServer, optionalFields, refusesAll } from "./fixtures.ts";

const NEGOTIATION = "basic/lifecycle#version-negotiation";

export const handshake = checkGroup({ category: "lifecycle", points: 2, about: "A2" }, [
  {
    id: "initialize",
    title: "initialize introduces the server and its capabilities",
    points: 3,
    rule: legacy(
      "basic/lifecycle#initialization",
      "The server answers with its capabilities and info.",
    ),
    nudge: "What does the client need to know about the server? Look at `this.service`.",
    outline:
      "Throw InvalidParams unless protocolVersion is a string, and capabilities and clientInfo are objects. Keep the version if HANDSHAKE_VERSIONS has it, or else take LATEST_VERSION. Set `this.client` to { protocolVersion: that version, capabilities, info: clientInfo }. Return protocolVersion, and the service's capabilities, instructions and info (as serverInfo).",
    async run(t) {
      const capabilities = {
        tools: {},
        prompts: { listChanged: true },
        experimental: { [t.random.name()]: {} },
      };
      const [info, instructions] = [{ ...someInfo(t), ...optionalFields(t) }, t.random.text()];
      const wire = await (await newServer(t, { info, capabilities, instructions })).connect();
      await wire.gives("initialize", initializeParams({ roots: {} }), {
        protocolVersion: "2025-11-25",
        capabilities: exactly(capabilities),
        serverInfo: info,
        instructions,
      });
      t.about = "A1 handle";
      await wire.gives("ping", undefined, exactly({}));
    },
  },
  {
    id: "version-kept",
    title: "An older version that the server speaks is kept",
    rule: legacy(NEGOTIATION, "A supported version is answered with itself."),
    nudge: "A client that asks for an older version may not speak your newest.",
    outline: "If HANDSHAKE_VERSIONS includes the client's version, answer with that one.",
    async run(t) {
      const wire = await (await newServer(t)).connect();
      const protocolVersion = "2025-06-18";
      await wire.gives("initialize", initializeParams({}, protocolVersion), {
        protocolVersion,
        instructions: oneOf(undefined, ""),
      });
    },
  },
  {
    id: "version-offered",
    title: "An unknown version is answered with a supported one, not an error",
    rule: legacy(NEGOTIATION, "Otherwise the server offers one that it supports."),
    nudge: "The client decides whether it can work with your version.",
    outline: "For a version outside HANDSHAKE_VERSIONS, succeed with LATEST_VERSION.",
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
    rule: brief(
      "initialize needs protocolVersion, capabilities and clientInfo, else InvalidParams.",
    ),
    nudge: "Params come from the client. What if a field is missing, or has another type?",
    outline: "Test the three fields first, and throw an RpcError with InvalidParams.",
    async run(t) {
      const wire = await (await newServer(t)).connect();
      const flaws = [undefined, null, [], 2025].flatMap((bad) =>
        ["protocolVersion", "capabilities", "clientInfo"].map((key) => ({ [key]: bad })),
      );
      const flawed = flaws.map((flaw) => ({ ...initializeParams(), ...flaw }));
      await refusesAll(t, wire, "initialize", [...flawed, undefined], -32602);
      await wire.open();
      t.about = "A1 handle";
      await wire.result("ping");
    },
  },
  {
    id: "unknown-method",
    title: "An unknown method is refused with -32601",
    category: "error-codes",
    about: "A3 dispatch",
    rule: jsonRpc("error_object", "A method that does not exist is -32601."),
    nudge: "The method table in server.ts knows which methods exist.",
    outline:
      "In `serve`, throw InvalidRequest if `this.client` is unset. Otherwise return this.service.dispatch(method, params ?? {}, context), with createContext(request, this.client, this.send, extras). In `dispatch`, get the handler from `this.methods`, throw MethodNotFound if there is none, and return handler(params, context).",
    async run(t) {
      const wire = await (await newServer(t)).client();
      for (const method of [`tools/${t.random.name()}`, "constructor", "server/discover"]) {
        await wire.error(method, undefined, -32601);
      }
    },
  },
  {
    id: "method-table",
    title: "A method in the table gets the whole params, and gives the result",
    category: "primitives",
    points: 1,
    about: "A3 serve",
    rule: brief("`serve` and `dispatch` pass a request on as it is, whatever its method."),
    nudge: "Later labs add methods, and read fields of the params that you do not know.",
    outline: "Pass `request.params ?? {}` and the context on, and return what the handler gives.",
    async run(t) {
      const server = await newServer(t);
      const [wire, method] = [await server.client(), `example/${t.random.name()}`];
      t.note(`methods.set(${method}), with a handler that returns { params }`);
      await server.remote.addMethod(method, (inputs) => ({ returns: { params: inputs?.[0] } }));
      const params = { [t.random.name()]: t.random.text(), _meta: { progressToken: 0 } };
      await wire.gives(method, params, exactly({ params }));
      await wire.gives(method, undefined, exactly({ params: {} }));
    },
  },
  {
    id: "sessions-apart",
    title: "One client's handshake does not count for another",
    rule: brief("Each client has its own session, which serves nothing before its own initialize."),
    nudge: "Where do you keep the fact that initialize has happened?",
    outline: "Keep it in `this.client`, and refuse with InvalidRequest while that is unset.",
    async run(t) {
      const server = await newServer(t);
      const [first, second] = [await server.client(), await server.connect()];
      await first.error(t.random.name(), undefined, -32601);
      await second.error(t.random.name(), undefined, -32600);
    },
  },
]);
