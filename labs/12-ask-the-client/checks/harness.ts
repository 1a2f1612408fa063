export { missingCapability } from "../declared.ts";
export { createHost } from "./harness-client.ts";
export { createServer } from "./harness-server.ts";
