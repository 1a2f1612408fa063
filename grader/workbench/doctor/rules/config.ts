// The specification says nothing of config files, so these link to the project's guides.

import { error, warning } from "./rule.ts";

const LAB = "first-server";
const GUIDES = "https://modelcontextprotocol.io/docs/2026-07-28";

const setUp = (says: string) => ({
  says,
  url: `${GUIDES}/develop/connect-local-servers#troubleshooting`,
});
const debugging = (anchor: string, says: string) => ({
  says,
  url: `${GUIDES}/tools/debugging#${anchor}`,
});

export const CONFIG_RULES = {
  "config-invalid-json": error(LAB, setUp("The file is strict JSON.")),
  "config-backslashes": error(LAB, setUp("In JSON, a path has / or \\\\ between its parts.")),
  "config-bom": error(LAB, setUp("The file is UTF-8 with no byte order mark.")),
  "config-duplicate-key": warning(LAB, setUp("Of two equal keys, only the last counts.")),
  "config-wrong-file": error(LAB, setUp("Servers are listed in the file that the host reads.")),
  "config-wrong-top-key": error(LAB, setUp("Servers are listed under the host's own key.")),
  "config-no-servers": warning(LAB, setUp("The file lists at least one server.")),
  "config-entry": error(LAB, setUp("An entry has a command and a list of args, or else a URL.")),
  "config-url-in-stdio-file": error(LAB, setUp("Claude Desktop's file lists only commands.")),
  "config-relative-path": error(LAB, debugging("working-directory", "Paths are absolute.")),
  "config-missing-file": error(
    LAB,
    debugging("server-startup", "The files that an entry names exist."),
  ),
  "config-command-not-on-path": error(
    LAB,
    debugging("server-startup", "The host can find the command."),
  ),
  "config-windows-npx-shim": warning(LAB, setUp("On Windows, a batch file needs cmd /c.")),
  "config-env-not-expanded": error(
    LAB,
    debugging("environment-variables", "Values reach a server through env."),
  ),
};
