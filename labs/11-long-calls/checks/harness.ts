// Each check names the wrappers that it is about, so that no other TODO can get in its way.

export { createLink, noticeTransport } from "./harness-client.ts";
export { createServer } from "./harness-server.ts";
