// Finds the strongest confinement that works here, by trying it.

import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { UsageError } from "../../course/errors.ts";
import { LABS, ROOT } from "../../course/paths.ts";
import { openConfined } from "./jail.ts";
import { isIsolating, TOOLS, type Tool } from "./tools.ts";
import { exposedBy } from "./view.ts";
import { type Jail, waysOf } from "./ways.ts";

export interface ConfinementOptions {
  /** Use this one or none. */
  confinement?: Tool;
  /** The instructor states that nothing on this machine, or reachable from it, needs protecting. */
  disposable?: boolean;
  /** Even on a disposable machine, student code must not have the grader's rights. */
  needsConfinement?: boolean;
}

const HOW_TO_GET_IT = `Submissions are other people's code, so grade runs them only in isolation.
  Linux     install bubblewrap (apt install bubblewrap), and allow user namespaces or run as root
  Windows   run it inside WSL 2
  macOS     run it in the dev container: see docs/instructors.md
On a machine that you will throw away, and that holds no secret, add --disposable instead.`;

/** Runs as a harness would. A jail in which this throws is no good. */
const TRIAL = `
import { once } from "node:events";
import { existsSync, writeFileSync } from "node:fs";
import { connect, createServer } from "node:net";
export async function trial(secret) {
  writeFileSync("scratch", "");
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  await once(connect(server.address().port, "127.0.0.1"), "connect");
  if (secret && existsSync(secret)) throw new Error("It can see " + secret);
}`;

/** `secrets` are files and folders that student code must not see, beside the kit. */
export async function chooseJail(options: ConfinementOptions, secrets: string[]): Promise<Jail> {
  const { confinement, disposable, needsConfinement } = options;
  if (confinement && !isIsolating(confinement) && !disposable) {
    throw new UsageError(`--confinement ${confinement} does not isolate: it needs --disposable.`);
  }
  const tools = (confinement ? [confinement] : TOOLS).filter(
    (tool) => isIsolating(tool) || (disposable && !(needsConfinement && tool === "none")),
  );
  const reasons = new Map(tools.map((tool) => [tool, "it needs Linux"]));
  if (reasons.has("user")) reasons.set("user", "it needs Linux and root");
  for (const jail of tools.flatMap(waysOf)) {
    refuseExposed(jail, [ROOT, ...secrets]);
    const reason = await whyNot(jail);
    if (reason === undefined) return jail;
    reasons.set(jail.tool, reason);
  }
  const tried = [...reasons].map(([tool, reason]) => `  ${tool}: ${reason}`).join("\n");
  throw new UsageError(`Student code cannot be confined here.\n${tried}\n${HOW_TO_GET_IT}`);
}

function refuseExposed({ view }: Jail, secrets: string[]): void {
  for (const secret of secrets) {
    let nearest = secret;
    while (!existsSync(nearest)) nearest = dirname(nearest);
    const folder = exposedBy(view, nearest);
    if (folder) throw new UsageError(`Student code can read ${folder}. Move ${secret} out of it.`);
  }
}

async function whyNot(jail: Jail): Promise<string | undefined> {
  const sandbox = await openConfined(jail).catch((error: Error) => error);
  if (sandbox instanceof Error) return sandbox.message;
  try {
    await sandbox.ready;
    sandbox.install({ files: new Map([["harness.mjs", TRIAL]]), packages: new Map() });
    const secret = isIsolating(jail.tool) ? LABS : "";
    await new Promise((resolve, reject) => {
      sandbox.events = { ...sandbox.events, ended: (how) => reject(new Error(`it ${how}`)) };
      sandbox.child.harness("trial", [secret]).then(resolve, reject);
    });
    return undefined;
  } catch (error) {
    return (error as Error).message.trim().split("\n").at(-1);
  } finally {
    sandbox.close();
  }
}

/** For the report. */
export function describeJail({ tool, asSpareUser, countsTasks }: Jail): string {
  if (tool === "none") {
    return "None, on a machine declared disposable. Student code ran with all the rights of the grader's user, and could have read the solutions or changed these results.";
  }
  if (tool === "user") {
    return "An unprivileged user, on a machine declared disposable. Student code could not signal the grader. It could reach the network, and the files that are open to every user.";
  }
  const as = asSpareUser ? "as an unprivileged user" : "in a user namespace";
  const counted = countsTasks
    ? ""
    : " Its processes were counted by the grader, not by the kernel.";
  return `${tool}, ${as}. Student code saw only the system's programs and its scratch folder, had no network but its own loopback, and could see no other process.${counted}`;
}
