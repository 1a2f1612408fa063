// The specification says nothing of config files, so these link to the project's guides.

import { errorRule, warningRule } from "../../findings.ts";

const LAB = "first-server";
const GUIDES = "https://modelcontextprotocol.io/docs/2026-07-28";
const SET_UP = `${GUIDES}/develop/connect-local-servers#troubleshooting`;
const DEBUGGING = `${GUIDES}/tools/debugging`;

const error = (id: string, says: string) => errorRule(id, LAB, { says, link: SET_UP });
const warning = (id: string, says: string) => warningRule(id, LAB, { says, link: SET_UP });

export const invalidJson = error("config-invalid-json", "The file is strict JSON.");
export const backslashes = error(
  "config-backslashes",
  "In JSON, a path has / or \\\\ between its parts.",
);
export const wrongEncoding = error("config-bom", "The file is UTF-8 with no byte order mark.");
export const duplicateKey = warning(
  "config-duplicate-key",
  "Of two equal keys, only the last counts.",
);
export const wrongFile = error(
  "config-wrong-file",
  "Servers are listed in the file that the host reads.",
);
export const wrongTopKey = error(
  "config-wrong-top-key",
  "Servers are listed under the host's own key.",
);
export const noServers = warning("config-no-servers", "The file lists at least one server.");
export const badEntry = error(
  "config-entry",
  "An entry has a command and a list of args, or else a URL.",
);
export const urlInStdioFile = error(
  "config-url-in-stdio-file",
  "Claude Desktop's file lists only commands.",
);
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
export const windowsNpxShim = warning(
  "config-windows-npx-shim",
  "On Windows, a batch file needs cmd /c.",
);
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
