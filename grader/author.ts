// All that a lab's checks need. docs/writing-a-lab.md explains it.

import type { Stage } from "./converse/stage.ts";
import type { Check as AnyCheck, LabDefinition } from "./course/lab.ts";

export { type Deferred, deferred } from "./converse/deferred.ts";
export { eraCheck, inEachEra, type Opened, someEra, startServer } from "./converse/eras.ts";
export { fetchIn, serveHttp } from "./converse/http.ts";
export {
  anyText,
  containing,
  exactly,
  inAnyOrder,
  including,
  matches,
  oneOf,
  type Pattern,
  present,
  satisfying,
} from "./converse/match.ts";
export { type Program, startProgram } from "./converse/program.ts";
export { type Puppet, preparePuppet } from "./converse/puppet.ts";
export { sdkTransport } from "./converse/sdk-transport.ts";
export { dial, listen } from "./converse/sockets.ts";
export type { Stage } from "./converse/stage.ts";
export { initializeParams, modernMeta, type Wire } from "./converse/wire.ts";
export { brief, jsonRpc, legacy, modern } from "./course/rules.ts";
export { handled, type Remote } from "./run/channel.ts";
export { type Era, type Json, META, show, VERSIONS } from "./wire/json.ts";

export type Check = AnyCheck<Stage>;
export type Lab = LabDefinition<Stage>;
