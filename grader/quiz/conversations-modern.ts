import type { Random } from "../engine/converse/random.ts";
import { META, VERSIONS } from "../engine/wire/json.ts";
import { client, type Fault, server, type Turn } from "./turns.ts";

const NO_CAPABILITIES: Fault = { [`params>_meta>${META.clientCapabilities}`]: undefined };
const NO_VERSION: Fault = { [`params>_meta>${META.protocolVersion}`]: undefined };
const NO_RESULT_TYPE: Fault = { "result>resultType": undefined };
const COMPLETE_META = "Its `_meta` has the version and the capabilities.";

function meta(capabilities: object = {}): object {
  return { [META.protocolVersion]: VERSIONS.modern, [META.clientCapabilities]: capabilities };
}

function toolList(id: number, random: Random): Turn[] {
  const cache = { ttlMs: random.pick([0, 5000]), cacheScope: random.pick(["public", "private"]) };
  return [
    client(
      { id, method: "tools/list", params: { _meta: meta() } },
      COMPLETE_META,
      NO_CAPABILITIES,
      NO_VERSION,
    ),
    server(
      { id, result: { resultType: "complete", tools: [], ...cache } },
      "It has `resultType` and both cache fields. A list may be empty.",
      NO_RESULT_TYPE,
      { "result>ttlMs": undefined },
      { "result>cacheScope": "shared" },
    ),
  ];
}

export function stateless(random: Random): Turn[] {
  const [id, uri] = [random.int(1, 90), `docs://${random.name()}`];
  return [
    ...toolList(id, random),
    client(
      { id: id + 1, method: "resources/read", params: { uri, _meta: meta() } },
      COMPLETE_META,
      NO_CAPABILITIES,
    ),
    server(
      { id: id + 1, error: { code: -32602, message: "No such resource" } },
      "In this revision a missing resource is -32602.",
      { "error>code": -32002 },
    ),
  ];
}

export function listening(random: Random): Turn[] {
  const id = random.int(1, 90);
  const notifications = { toolsListChanged: true };
  const _meta = { [META.subscriptionId]: id };
  return [
    client(
      { id, method: "subscriptions/listen", params: { notifications, _meta: meta() } },
      "It says which notifications it wants, and stays unanswered while the subscription lasts.",
      { "params>notifications": undefined },
      NO_CAPABILITIES,
    ),
    server(
      { method: "notifications/subscriptions/acknowledged", params: { notifications, _meta } },
      "The acknowledgement comes first, as a notification.",
      { id },
    ),
    server(
      { method: "notifications/tools/list_changed", params: { _meta } },
      "It carries the id of the listen request.",
      { params: undefined },
      { [`params>_meta>${META.subscriptionId}`]: id + 1 },
    ),
    ...toolList(id + 1, random),
  ];
}

export function roundTrip(random: Random): Turn[] {
  const [id, name, requestState] = [random.int(1, 90), random.name(), random.name()];
  const _meta = meta({ elicitation: {} });
  const params = { message: "Sure?", requestedSchema: { type: "object", properties: {} } };
  const question = { method: "elicitation/create", params };
  const inputResponses = { sure: { action: "decline" } };
  return [
    client({ id, method: "tools/call", params: { name, _meta } }, COMPLETE_META, {
      "params>name": undefined,
    }),
    server(
      {
        id,
        result: { resultType: "input_required", inputRequests: { sure: question }, requestState },
      },
      "It ends the call with a question that the client declared it can answer.",
      NO_RESULT_TYPE,
      { result: undefined, ...question },
    ),
    client(
      { id: id + 1, method: "tools/call", params: { name, inputResponses, requestState, _meta } },
      "The retry has a new id, an answer, the same state and its own `_meta`.",
      NO_CAPABILITIES,
      NO_VERSION,
    ),
    server(
      { id: id + 1, result: { resultType: "complete", content: [{ type: "text", text: "Kept" }] } },
      "It answers the retry. A tool's result needs no cache fields.",
      NO_RESULT_TYPE,
      { id },
    ),
  ];
}
