// The specification says nothing of config files, so these link to the project's guides.

import { errorRule, warningRule } from "../../findings.ts";

const LAB = "first-server";
const GUIDES = "https://modelcontextprotocol.io/docs/2026-07-28";
const SET_UP = `${GUIDES}/develop/connect-local-servers#troubleshooting`;
const DEBUGGING = `${GUIDES}/tools/debugging`;

export const invalidJson = errorRule("config-invalid-json", LAB, {
  says: "The file is strict JSON.",
  link: SET_UP,
});
export const backslashes = errorRule("config-backslashes", LAB, {
  says: "In JSON, a path has / or \\\\ between its parts.",
  link: SET_UP,
});
export const wrongEncoding = errorRule("config-bom", LAB, {
  says: "The file is UTF-8 with no byte order mark.",
  link: SET_UP,
});
export const duplicateKey = warningRule("config-duplicate-key", LAB, {
  says: "Of two equal keys, only the last counts.",
  link: SET_UP,
});
export const wrongFile = errorRule("config-wrong-file", LAB, {
  says: "Servers are listed in the file that the host reads.",
  link: SET_UP,
});
export const wrongTopKey = errorRule("config-wrong-top-key", LAB, {
  says: "Servers are listed under the host's own key.",
  link: SET_UP,
});
export const noServers = warningRule("config-no-servers", LAB, {
  says: "The file lists at least one server.",
  link: SET_UP,
});
export const badEntry = errorRule("config-entry", LAB, {
  says: "An entry has a command and a list of args, or else a URL.",
  link: SET_UP,
});
export const urlInStdioFile = errorRule("config-url-in-stdio-file", LAB, {
  says: "Claude Desktop's file lists only commands.",
  link: SET_UP,
});
export const relativePath = errorRule("config-relative-path", LAB, {
  says: "Paths are absolute.",
  link: `${DEBUGGING}#working-directory`,
});
export const missingFile = errorRule("config-missing-file", LAB, {
  says: "The files that an entry names exist.",
  link: `${DEBUGGING}#server-startup`,
});
export const commandNotOnPath = errorRule("config-command-not-on-path", LAB, {
  says: "The host can find the command.",
  link: `${DEBUGGING}#server-startup`,
});
export const windowsNpxShim = warningRule("config-windows-npx-shim", LAB, {
  says: "On Windows, a batch file needs cmd /c.",
  link: SET_UP,
});
export const envNotExpanded = errorRule("config-env-not-expanded", LAB, {
  says: "Values reach a server through env.",
  link: `${DEBUGGING}#environment-variables`,
});
export const unsetVariable = warningRule("config-variable-unset", LAB, {
  says: "A variable that an entry uses is set, or has a default.",
  link: "https://code.claude.com/docs/en/mcp",
});
export const container = errorRule("config-container", LAB, {
  says: "A container runs in the foreground, with stdin open and no terminal.",
  link: "2025-11-25/basic/transports#stdio",
});
