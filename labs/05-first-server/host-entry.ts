import { resolve } from "node:path";

export interface Paths {
  /** The absolute path of the `node` program. */
  node: string;
  /** The absolute path of the project's folder. It may contain spaces. */
  project: string;
  /** The server, built to JavaScript. This path is relative to `project`. */
  script: string;
}

/** What a host's config file holds: for each server, by name, how to start it. */
export interface HostConfig {
  mcpServers: Record<string, { command: string; args: string[] }>;
}

export function hostConfig(paths: Paths): HostConfig {
  // TODO 3: Return a config whose entry "pkb" runs the script with node.
  // A host is not your terminal. It has a working folder and a PATH of its own, so both paths
  // must be absolute (`resolve`). It uses no shell, so put no quotes round a path with spaces.
  throw new Error("TODO 3");
}
