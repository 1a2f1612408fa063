// Checks a host's config file. It starts nothing.

import { basename } from "node:path";
import {
  fieldsOf,
  isObject,
  itemsOf,
  type Json,
  type JsonObject,
  show,
  textOf,
} from "../../../engine/wire/json.ts";
import type { Finding } from "../../findings.ts";
import { HOSTS, type HostId } from "../../hosts.ts";
import { type DoctorResult, errorsFirst, RESULT_FORMAT } from "../result.ts";
import { entryFindings, parseEntry, type ServerEntry } from "./entry.ts";
import { hostOf, msixCopyOf, projectOf } from "./host.ts";
import { readConfig } from "./read.ts";
import * as rules from "./rules.ts";

export interface ConfigOptions {
  host?: HostId;
  platform?: "windows" | "posix";
}

export interface CheckedConfig {
  result: DoctorResult;
  host: HostId;
  /** By name, the entries that have no error. */
  startable: Map<string, ServerEntry & { project?: string }>;
}

const WINDOWS_SIGN = /"[a-z]:[\\/]|\.(exe|cmd|bat)"|"cmd"|%APPDATA%/i;

export function checkConfig(file: string, options: ConfigOptions = {}): CheckedConfig {
  const byPath = hostOf(file);
  const known = options.host ?? byPath.host;
  const { value, findings, locate } = readConfig(file, known === "vscode");
  const host = known ?? (value?.servers && !value.mcpServers ? "vscode" : "claude-desktop");
  const { title, file: rightFile } = HOSTS[host];
  const isShared = host === "vscode" && basename(file) === ".mcp.json";
  const format = isShared ? "claude-code" : host;
  const { key } = HOSTS[format];
  const [path, servers] = serversIn(value, key);
  const entries = [
    ...Object.entries(servers).map(([name, written]) => ({
      name,
      written,
      path,
      project: undefined,
    })),
    ...(host === "claude-code" ? projectEntries(value) : []),
  ];

  const isWindows = options.platform
    ? options.platform === "windows"
    : process.platform === "win32" || WINDOWS_SIGN.test(JSON.stringify(entries));
  const notes = [
    `Checked for ${title}${isWindows ? " on Windows" : ""}.${known ? "" : " The file's name does not tell the host: --host names another."}`,
  ];
  const location = locate(...path);

  function* placeFindings(): Generator<Finding> {
    if (byPath.isLookalike || (byPath.host && byPath.host !== format)) {
      const message = `${title} does not read servers from this file. They belong in ${rightFile}.`;
      yield rules.wrongFile(message, { location });
    } else if (!byPath.host && /^settings(\.local)?\.json$/i.test(basename(file))) {
      const message = `${title} reads no servers from a settings file, though some other hosts do. For it, they belong in ${rightFile}.`;
      yield rules.wrongFile(message, { location, level: options.host ? "error" : "warning" });
    }
    const copy = host === "claude-desktop" && msixCopyOf(file);
    if (copy) {
      const message = `The MSIX build of Claude Desktop reads ${copy}, and not this file.`;
      yield rules.wrongFile(message, { location, level: "warning" });
    }
    if (path.join() !== key && !byPath.isLookalike && !(isShared && path.length === 0)) {
      const place = path.length > 0 ? `under ${show(path.join("."))}` : "at the top of the file";
      const message = `The servers are ${place}, but ${title} looks under "${key}".`;
      yield rules.wrongTopKey(message, { location });
    }
    const strayKey = Object.keys(fieldsOf(value)).find(
      (it) => it !== path[0] && SERVERS_KEY.test(it) && it !== key,
    );
    if (strayKey) {
      const message = `${title} looks under "${key}", and not under ${show(strayKey)}.`;
      yield rules.wrongTopKey(message, { location: locate(strayKey) });
    }
  }

  if (entries.length > 0) {
    findings.push(...placeFindings());
  } else if (isObject(value) && (value[key] === undefined || isObject(value[key]))) {
    findings.push(rules.noServers(`There is no server under "${key}".`, { location }));
  } else if (value !== undefined) {
    const message = `The file should be an object whose "${key}" maps each server's name to its entry.`;
    findings.push(rules.badEntry(message, { location }));
  }

  const startable = new Map<string, ServerEntry & { project?: string }>();
  const workspace = host === "vscode" ? projectOf(file) : undefined;
  const inputs = itemsOf(value?.inputs).map((it) => textOf(it?.id));
  for (const { name, written, path, project } of entries) {
    const server = project ? `${name} (${project})` : name;
    const entry = parseEntry(written, host);
    const at = (...field: string[]) => ({ location: locate(...path, name, ...field) });
    const own =
      typeof entry === "string"
        ? [rules.badEntry(entry, at())]
        : [...entryFindings(entry, { host, format, workspace, inputs, isWindows, at })];
    findings.push(...own.map((finding) => ({ ...finding, server })));
    const hasError = own.some(({ level }) => level === "error");
    if (!hasError && typeof entry !== "string") startable.set(server, { ...entry, project });
  }
  return {
    host,
    startable,
    result: {
      format: RESULT_FORMAT,
      surfaces: [],
      findings: errorsFirst(findings),
      advice: [],
      sdkDefaults: [],
      notes,
    },
  };
}

/** Claude Code keeps the servers of its local scope in .claude.json, under each project's path. */
function projectEntries(value: Json) {
  return Object.entries(fieldsOf(value?.projects)).flatMap(([project, settings]) =>
    Object.entries(fieldsOf(settings?.mcpServers)).map(([name, written]) => {
      return { name, written, path: ["projects", project, "mcpServers"], project };
    }),
  );
}

const SERVERS_KEY = /^(mcp[_-]?)?servers?$/i;

/** The entries and the path to them: under the host's key, or wherever else they have been put. */
function serversIn(value: Json, key: string): [string[], JsonObject] {
  if (!isObject(value)) return [[], {}];
  const paths = [[key], ...Object.keys(value).map((it) => [it]), ["mcp", "servers"], []];
  for (const path of paths) {
    const servers = path.reduce<Json>((holder, step) => holder?.[step], value);
    if (!isObject(servers) || Object.keys(servers).length === 0) continue;
    const isNamedSo = path.length === 1 && SERVERS_KEY.test(path.join());
    if (isNamedSo || Object.values(servers).some((entry) => entry?.command ?? entry?.url))
      return [path, servers];
  }
  return [[key], {}];
}
