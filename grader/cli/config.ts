import { loadLab, loadLabs } from "../engine/course/catalogue.ts";
import { UsageError } from "../engine/course/errors.ts";
import { HOSTS, type HostId } from "../workbench/hosts.ts";
import { runCommand } from "./run.ts";

export interface ConfigOptions {
  host: HostId;
  solution?: boolean;
}

/** How a host starts a lab's server: by absolute paths, and from source, so no build goes stale. */
export async function serverEntry(typed: string, solution?: boolean) {
  const lab = await loadLab(typed);
  const name = lab.run?.server;
  if (name) return { name, entry: runCommand(lab, { solution }, lab.run?.serverMain) };
  const servers = (await loadLabs()).filter(({ run }) => run?.server).map(({ id }) => id);
  throw new UsageError(`${lab.folder} is not a stdio server. These are: ${servers.join(", ")}.`);
}

/** Only the JSON goes to stdout, so that it can be redirected into a file. */
export async function config(typed: string, { host, solution }: ConfigOptions): Promise<void> {
  const { name, entry } = await serverEntry(typed, solution);
  const { title, key, extra, file, restart } = HOSTS[host];
  console.log(JSON.stringify({ [key]: { [name]: { ...extra, ...entry } } }, null, 2));
  console.error(
    [
      "",
      `For ${title}, put this in ${file}.`,
      `If that file has "${key}" already, add only "${name}" to it.`,
      `Now, and after each change to the code: ${restart}.`,
    ].join("\n"),
  );
}
