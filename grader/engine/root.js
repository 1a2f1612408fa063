// Plain JavaScript, because bin/start.js needs it before any TypeScript has been compiled.
import { fileURLToPath } from "node:url";

// A bundle may lie anywhere, so its copy of this file takes the answer from the original.
/** @type {typeof globalThis & { mcplabRoot?: string }} */
const shared = globalThis;
shared.mcplabRoot ??= fileURLToPath(new URL("../../", import.meta.url));

export const ROOT = shared.mcplabRoot;
