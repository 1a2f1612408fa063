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
  const pkb = {
    type: "stdio",
    args: [resolve(paths.project, paths.script)],
    env: {},
    command: paths.node,
  };
  return { mcpServers: { pkb } };
}
