// What student code gets for "node:module". The real one could load any file or package.

import { createRequire as createRealRequire, isBuiltin } from "node:module";

/** Its usual job in a server is to read package.json. */
export function createRequire(from: string | URL): (specifier: string) => unknown {
  const load = createRealRequire(from);
  return (specifier) => {
    const isOtherBuiltin = isBuiltin(specifier) && !specifier.endsWith("module");
    if (isOtherBuiltin || specifier.endsWith(".json")) return load(specifier);
    throw new Error(
      `require("${specifier}") is refused: it may load only JSON and Node's own modules. Use import`,
    );
  };
}

export default { createRequire };
