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
  // TODO 3: Return a config whose entry "pkb" runs the script with the given node.
  // The entry must work for any host. A host has its own working folder and its own PATH, and it
  // starts the command without a shell.
  throw new Error("TODO 3");
}
