// Checks a host's config file. It starts nothing.

import { basename } from "node:path";
import { isObject, type Json, show } from "../../../engine/wire/json.ts";
import { HOSTS, type HostId } from "../../hosts.ts";
import { DIAGNOSIS_FORMAT, type Diagnosis, errorsFirst, found } from "../diagnosis.ts";
import { entryFaults } from "./entry.ts";
import { hostOf } from "./host.ts";
import { readConfig } from "./read.ts";

export interface ConfigOptions {
  host?: HostId;
  platform?: "windows" | "posix";
}

export interface CheckedConfig {
  diagnosis: Diagnosis;
  host: HostId;
  /** By name, the entries that have no error. */
  sound: [string, Json][];
}

const WINDOWS_SIGN = /"[a-z]:[\\/]|\.(exe|cmd|bat)"|"cmd"|%APPDATA%/i;

export function checkConfig(file: string, options: ConfigOptions = {}): CheckedConfig {
  const byPath = hostOf(file);
  const known = options.host ?? byPath.host;
  const { value, findings, locate } = readConfig(file, known === "vscode");
  const host = known ?? (value?.servers && !value.mcpServers ? "vscode" : "claude-desktop");
  const { title, key, file: rightFile } = HOSTS[host];
  const [path, servers] = serversIn(value, key);

  const isWindows = options.platform
    ? options.platform === "windows"
    : process.platform === "win32" || WINDOWS_SIGN.test(JSON.stringify(servers));
  const notes = [
    `Checked for ${title}${isWindows ? " on Windows" : ""}.${known ? "" : " The file's name does not tell the host: --host names another."}`,
  ];
  const location = locate(...path);
  const hasServers = Object.keys(servers).length > 0;

  if (!hasServers && value !== undefined) {
    const isMisshapen = !isObject(value) || (value[key] !== undefined && !isObject(value[key]));
    if (isMisshapen)
      findings.push(
        found(
          "config-entry",
          `The file should be an object whose "${key}" maps each server's name to its entry.`,
          { location },
        ),
      );
    else
      findings.push(found("config-no-servers", `There is no server under "${key}".`, { location }));
  } else if (hasServers && (byPath.isLookalike || (byPath.host && byPath.host !== host))) {
    findings.push(
      found(
        "config-wrong-file",
        `${title} does not read servers from this file. They belong in ${rightFile}.`,
        { location },
      ),
    );
  } else if (hasServers && !byPath.host && /^settings(\.local)?\.json$/i.test(basename(file))) {
    const message = `${title} reads no servers from a settings file, though some other hosts do. For it, they belong in ${rightFile}.`;
    findings.push(
      found("config-wrong-file", message, { location, level: options.host ? "error" : "warning" }),
    );
  }
  if (hasServers && path.join() !== key && !byPath.isLookalike) {
    const place = path.length > 0 ? `under ${show(path.join("."))}` : "at the top of the file";
    findings.push(
      found(
        "config-wrong-top-key",
        `The servers are ${place}, but ${title} looks under "${key}".`,
        { location },
      ),
    );
  }
  const strayKey = Object.keys(isObject(value) ? value : {}).find(
    (it) => it !== path[0] && SERVERS_KEY.test(it) && it !== key,
  );
  if (strayKey && hasServers) {
    findings.push(
      found(
        "config-wrong-top-key",
        `${title} looks under "${key}", and not under ${show(strayKey)}.`,
        { location: locate(strayKey) },
      ),
    );
  }

  const sound = Object.entries<Json>(servers).filter(([server, entry]) => {
    const faults = [...entryFaults(entry, { host, isWindows })].map(
      ([rule, message, field, level]) =>
        found(rule, message, {
          server,
          location: locate(...path, server, ...(field ? [field] : [])),
          ...(level && { level }),
        }),
    );
    findings.push(...faults);
    return faults.every(({ level }) => level !== "error");
  });
  return {
    host,
    sound,
    diagnosis: { format: DIAGNOSIS_FORMAT, surfaces: [], findings: errorsFirst(findings), notes },
  };
}

const SERVERS_KEY = /^(mcp[_-]?)?servers?$/i;

/** The entries and the path to them: under the host's key, or wherever else they have been put. */
function serversIn(value: Json, key: string): [string[], Json] {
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
