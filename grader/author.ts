// All that a lab's checks need. docs/writing-a-lab.md explains it.

import type { Tester } from "./engine/converse/tester.ts";
import type { Check as AnyCheck, LabDefinition } from "./engine/course/lab.ts";

export {
  awkwardIds,
  awkwardTexts,
  INHERITED_NAMES,
  nearMisses,
} from "./engine/converse/awkward.ts";
export { base64Header, EVENT_STREAM, JSON_TYPE } from "./engine/converse/bodies.ts";
export {
  type ControlledServer,
  prepareControlledServer,
} from "./engine/converse/controlled-server.ts";
export { type Deferred, deferred } from "./engine/converse/deferred.ts";
export { Failure } from "./engine/converse/failure.ts";
export type { HeaderChanges } from "./engine/converse/headers.ts";
export { fetchIn, httpClient, serveHttp } from "./engine/converse/http.ts";
export { HttpClient } from "./engine/converse/http-client.ts";
export type { HttpReply } from "./engine/converse/http-reply.ts";
export {
  anyId,
  anyList,
  anyNumber,
  anyObject,
  anyString,
  anyText,
  containing,
  exactly,
  inAnyOrder,
  including,
  listOf,
  type Matched,
  matches,
  oneOf,
  type Pattern,
  present,
  satisfying,
} from "./engine/converse/match.ts";
export { type Program, startProgram } from "./engine/converse/program.ts";
export type { Random } from "./engine/converse/random.ts";
export type { Received, Sent } from "./engine/converse/received.ts";
export { dial, listen } from "./engine/converse/sockets.ts";
export type { AwkwardCase, Tester } from "./engine/converse/tester.ts";
export { initializeParams, modernMeta, type Wire } from "./engine/converse/wire.ts";
export { brief, jsonRpc, legacy, modern } from "./engine/course/rules.ts";
export { handled, RemoteError } from "./engine/run/channel.ts";
export {
  clip,
  type Era,
  fieldsOf,
  isId,
  isObject,
  itemsOf,
  type Json,
  type JsonObject,
  META,
  nestsTooDeeply,
  parseJson,
  show,
  textOf,
  VERSIONS,
} from "./engine/wire/json.ts";
export { type AnsweringOptions, answeringClient } from "./rig/answering-client.ts";
export * from "./rig/awkward.ts";
export { connectionsTo, modelReply, namedServer } from "./rig/chat-host.ts";
export { checkGroup } from "./rig/check-group.ts";
export { connector, hasSent, paramsSent, passTime } from "./rig/connections.ts";
export { eraCheck, inEachEra, inOneEra, someEra, speaksEra } from "./rig/eras.ts";
export { exitCheck } from "./rig/exit-check.ts";
export { fetchFrom, type ServedFetch } from "./rig/fetch-handler.ts";
export type { Action } from "./rig/harness/handlers.ts";
export { answerFetch, answerHttp, asEvent, type HttpRequest } from "./rig/http-server.ts";
export { huntChecks } from "./rig/hunt/checks.ts";
export type { Bug, BugVariant, ServerSetup } from "./rig/hunt/setup.ts";
export { schemaValidator } from "./rig/json-schema.ts";
export { LIST_NAMES, LISTS, type ListName } from "./rig/lists.ts";
export {
  contentWithText,
  OpenedServer,
  openAfterDiscover,
  openServer,
} from "./rig/opened-server.ts";
export * from "./rig/questions.ts";
export * from "./rig/samples.ts";
export { type Files, type ScratchFolder, scratchFolder, testDataOf } from "./rig/scratch-folder.ts";
export * from "./rig/scripted-server.ts";
export { sdkTransport } from "./rig/sdk-transport.ts";
export { everyOrder, interleave } from "./rig/sequences.ts";
export { runNpm, unzip } from "./rig/shipping.ts";
export { slowTool } from "./rig/slow-tool.ts";
export {
  awkwardArguments,
  launchServer,
  nonStrings,
  type ServerStart,
  startServer,
} from "./rig/stdio-server.ts";
export {
  AUTHORIZATION,
  bearer,
  CHALLENGE,
  challengeIn,
  keysOn,
  metadataPathOf,
  newKeys,
  signToken,
} from "./rig/tokens.ts";
export { accept, DECLINE, DISMISS, ELICITS_BOTH, ToolCall, type User } from "./rig/tool-call.ts";

export type Check = AnyCheck<Tester>;
export type Lab = LabDefinition<Tester>;
export { unscoredOn } from "./rig/unportable.ts";
