// Plain JavaScript, because bin/mcplab.js needs it before any TypeScript has been compiled.
import { fileURLToPath } from "node:url";

// This file and the bundles made from it both lie two folders below the root.
export const ROOT = fileURLToPath(new URL("../../", import.meta.url));
