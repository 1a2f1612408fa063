// Tells from a file's path which host it is for, and whether that host reads it.

import { resolve } from "node:path";
import type { HostId } from "../../hosts.ts";

const HOST_FILES: [RegExp, HostId][] = [
  [/\/claude_desktop_config\.json$/, "claude-desktop"],
  [/\/\.(mcp|claude)\.json$/, "claude-code"],
  [/\/(\.vscode|code[^/]*\/user)\/mcp\.json$/, "vscode"],
  [/\/\.cursor\/mcp\.json$/, "cursor"],
];

/** Files that people take for the right one. */
const LOOKALIKES: [RegExp, HostId][] = [
  [
    /\/claude[_-]desktop[_-]config(\.json\.\w+|\.txt)?$|\/claude-desktop-config\.json$/,
    "claude-desktop",
  ],
  [/\/claude\/(config|settings|mcp)\.json$/, "claude-desktop"],
  [/\/\.claude\/(settings(\.local)?|config|mcp|\.mcp)\.json$/, "claude-code"],
  [/\/(\.vscode|code[^/]*\/user)\/settings\.json$/, "vscode"],
  [/\/(\.cursor|cursor\/user)\/settings\.json$/, "cursor"],
];

export function hostOf(file: string): { host?: HostId; isLookalike: boolean } {
  const path = resolve(file).replaceAll("\\", "/").toLowerCase();
  const match = (table: [RegExp, HostId][]) => table.find(([pattern]) => pattern.test(path))?.[1];
  const lookalike = match(LOOKALIKES);
  return { host: lookalike ?? match(HOST_FILES), isLookalike: lookalike !== undefined };
}
