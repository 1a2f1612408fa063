import { isBuiltin } from "node:module";
import { UsageError } from "../../engine/course/errors.ts";

/** A registry name has 200 characters at most, of which `io.github.USER/` can take 50. */
const MAX_LENGTH = 150;
/** npm refuses the first two. A `bin` called like the others would hide what starts it. */
const RESERVED = ["node_modules", "favicon.ico", "node", "npm", "npx"];

/** A name that npm, a shell and the MCP Registry all take: "My Server" gives "my-server". */
export function packageName(folderName: string, dependencies: string[]): string {
  const name = folderName
    .normalize("NFKD")
    .replace(/\p{Mark}|['’]/gu, "")
    .toLowerCase()
    .replace(/[^a-z0-9._]+/g, "-")
    .replace(/^[._-]+|[._-]+$/g, "");
  const problem =
    (name === "" && "it has no digit and no letter from a to z") ||
    (name.length > MAX_LENGTH && `it has over ${MAX_LENGTH} characters`) ||
    ((isBuiltin(name) || RESERVED.includes(name)) && `Node or npm uses the name "${name}"`) ||
    (dependencies.includes(name) && `the package depends on another one called "${name}"`);
  if (!problem) return name;
  throw new UsageError(
    `The package is named after its folder, and ${JSON.stringify(folderName)} will not do: ${problem}. Try a name such as weather-mcp.`,
  );
}
