// Tells from a file's path which host it is for, and whether that host reads it.

import { existsSync, readdirSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import type { HostId } from "../../hosts.ts";

const HOST_FILES: [RegExp, HostId][] = [
  [/\/claude_desktop_config\.json$/, "claude-desktop"],
  [/\/\.(mcp|claude)\.json$/, "claude-code"],
  [/\/\.vscode\/mcp\.json$/, "vscode"],
  [
    /\/(code[^/]*|vscodium|\.vscode-server[^/]*\/data)\/user\/(profiles\/[^/]+\/)?mcp\.json$/,
    "vscode",
  ],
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

/** The folder of the project that the file belongs to, if it belongs to one. */
export function projectOf(file: string): string | undefined {
  const folder = dirname(resolve(file));
  if (/^\.(vscode|cursor)$/.test(basename(folder))) return dirname(folder);
  return basename(file) === ".mcp.json" ? folder : undefined;
}

/** Claude Desktop's MSIX build reads a file of its own in place of the one in %APPDATA%. */
export function msixCopyOf(file: string): string | undefined {
  if (!/[\\/]Roaming[\\/]Claude$/i.test(dirname(resolve(file)))) return undefined;
  const packages = resolve(file, "../../../Local/Packages");
  return (existsSync(packages) ? readdirSync(packages) : [])
    .filter((name) => name.startsWith("Claude_"))
    .map((name) => join(packages, name, "LocalCache/Roaming/Claude", basename(file)))
    .find((copy) => existsSync(copy));
}
