// Programs that start a server, and the options with which they break stdio.

import { show } from "../../../engine/wire/json.ts";
import type { Evidence, Finding } from "../../findings.ts";
import type { ServerEntry } from "./entry.ts";
import * as rules from "./rules.ts";

export const CONTAINERS = /^(docker|podman)$/;

/** Options of `docker run` and `docker exec` that take no value. */
const SWITCH = /^(-[itdPqT]+|--(rm|init|interactive|tty|detach|privileged|read-only|quiet))$|=/;

export function* launcherFindings(
  program: string,
  { args = [], env = {} }: ServerEntry,
  place: Evidence,
): Generator<Finding> {
  const [verb = "", ...rest] = args[0] === "container" ? args.slice(1) : args;
  if (CONTAINERS.test(program) && /^(run|exec)$/.test(verb)) {
    yield* containerFindings(`${program} ${verb}`, optionsOf(rest), Object.keys(env), place);
  }
  const isSilent = args.some((arg) => /^(-s|--silent|--loglevel(=silent)?)$/.test(arg));
  if (/^p?npm$/.test(program) && args.some((arg) => /^(run|start)$/.test(arg)) && !isSilent) {
    const message = `${program} prints the script's name to stdout, among the messages. Add "--silent", or run node on the script.`;
    yield rules.badEntry(message, { ...place, level: "warning" });
  }
  const joined = args.map((arg) => /^(--?[\w-]+) \S/.exec(arg)?.[1]).find(Boolean);
  if (joined) {
    const message = `${show(joined)} and its value are one argument. A host uses no shell, so write them as two.`;
    yield rules.badEntry(message, { ...place, level: "warning" });
  }
}

/** What stands before the image. The rest goes to the server. */
function optionsOf(args: string[]): string[] {
  let end = 0;
  for (let arg = args[0]; arg?.startsWith("-"); arg = args[end]) end += SWITCH.test(arg) ? 1 : 2;
  return args.slice(0, end);
}

function* containerFindings(
  command: string,
  options: string[],
  variables: string[],
  place: Evidence,
): Generator<Finding> {
  const has = (letter: string, word: string) =>
    options.some((it) => new RegExp(`^(-[itdPq]*${letter}[itdPq]*|--${word})(=true)?$`).test(it));
  if (!has("i", "interactive")) {
    const message = `${command} needs "-i" for stdio. Without it the server's stdin is closed, so it exits at once.`;
    yield rules.container(message, place);
  }
  if (has("t", "tty")) {
    const message = `${command} with -t needs a terminal, which a host does not give it. Use "-i" alone.`;
    yield rules.container(message, place);
  }
  if (has("d", "detach")) {
    yield rules.container(`${command} with -d leaves the host with no server to talk to.`, place);
  }
  const words = options.flatMap((it) => it.split(/\W+/));
  const lost = variables.find(
    (name) => !words.includes(name) && !/^(DOCKER_|CONTAINER_|XDG_|PATH$|HOME$)/.test(name),
  );
  if (lost && !options.some((it) => it.startsWith("--env-file"))) {
    const message = `${show(lost)} of "env" does not reach the container. Add "-e" and that name before the image.`;
    yield rules.container(message, { ...place, level: "warning" });
  }
}
