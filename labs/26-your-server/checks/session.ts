// A fresh server on a scratch copy of the test data. Every tool call of this lab goes through here.

import {
  accept,
  type Check,
  DECLINE,
  ELICITS_BOTH,
  type Era,
  type Files,
  type JsonObject,
  OpenedServer,
  type ScratchFolder,
  type ServerStart,
  scratchFolder,
  speaksEra,
  startServer,
  type Tester,
  ToolCall,
  testDataOf,
  VERSIONS,
  type Wire,
} from "../../../grader/author.ts";
import { type Call, LAB_FOLDER } from "./examples.ts";
import { mapTexts } from "./values.ts";

/** In a command and in an example, this stands for the scratch folder. */
export const DATA = "{data}";
const VARIABLE = "MCPLAB_DATA";

/** Gives the server of `--command` its folder: in place of {data}, or else as the last argument. */
export function withDataInCommand(check: Check): Check {
  return {
    ...check,
    run(t) {
      if (t.command) t.command = { ...t.command, command: commandWithData(t.command.command) };
      return check.run(t);
    },
  };
}

/** The path has a space in it, so it must end up in double quotes, whichever quotes are around it. */
export function commandWithData(line: string, isWindows = process.platform === "win32"): string {
  const path = isWindows ? `%${VARIABLE}%` : `\${${VARIABLE}}`;
  const whole = line.includes(DATA) ? line : `${line.trimEnd()} ${DATA}`;
  return whole.replace(isWindows ? /"[^"]*"|\{data\}/g : /"[^"]*"|'[^']*'|\{data\}/g, (part) => {
    const quoted = part.startsWith('"') ? path : part.startsWith("'") ? `'"${path}"'` : `"${path}"`;
    return part.replaceAll(DATA, () => quoted);
  });
}

export function testData(t: Tester): Files {
  return testDataOf(t, LAB_FOLDER);
}

export function startOn({ root }: ScratchFolder): ServerStart {
  return { args: [root], env: { [VARIABLE]: root } };
}

export async function startOnCopy(t: Tester): Promise<ServerStart> {
  return startOn(await scratchFolder(t, testData(t)));
}

/** The eras that the server speaks, or else one in which to show the failure again. */
export async function spokenEras(t: Tester): Promise<[Era, ...Era[]]> {
  const legacy = await speaksEra(t, "legacy", startOnCopy);
  const modern = await speaksEra(t, "modern", startOnCopy);
  if (!modern) return ["legacy"];
  return legacy ? ["modern", "legacy"] : ["modern"];
}

export function inFolder<Value>(value: Value, { root }: ScratchFolder): Value {
  return mapTexts(value, (text) => text.replaceAll(DATA, () => root));
}

export interface SessionOptions {
  files?: Files;
  start?(how: ServerStart): Promise<Wire>;
}

export class Session {
  readonly server: OpenedServer;
  readonly folder: ScratchFolder;
  private readonly t: Tester;

  private constructor(t: Tester, server: OpenedServer, folder: ScratchFolder) {
    this.t = t;
    this.server = server;
    this.folder = folder;
  }

  static async open(t: Tester, era: Era, options: SessionOptions = {}): Promise<Session> {
    const { files = testData(t), start = (how) => startServer(t, how, VERSIONS[era]) } = options;
    const folder = await scratchFolder(t, files);
    const wire = await start(startOn(folder));
    const greeting = await wire.open(era, ELICITS_BOTH);
    return new Session(t, new OpenedServer(t, { wire, era, greeting }), folder);
  }

  tools(): Promise<JsonObject[]> {
    return this.t.transcript.routine(() => this.server.allPages("tools"));
  }

  /** The whole response, whichever kind it is. */
  call({ tool, arguments: args, answer }: Call): Promise<JsonObject> {
    const call = new ToolCall(this.t, this.server, tool, inFolder(args, this.folder));
    return call.finish(() => (answer ? accept(answer) : DECLINE));
  }

  /** With {data} in place of the folder, so that what two servers gave can be compared. */
  withoutFolder<Value>(value: Value): Value {
    const { root } = this.folder;
    const spellings = [
      root,
      JSON.stringify(root).slice(1, -1),
      encodeURI(root.replaceAll("\\", "/")),
    ];
    return mapTexts(value, (text) => spellings.reduce((all, it) => all.replaceAll(it, DATA), text));
  }
}

/** Leaves these steps out of the report, unless they fail. */
export async function unrecorded<Value>(t: Tester, steps: () => Promise<Value>): Promise<Value> {
  const start = t.transcript.entries.length;
  const value = await steps();
  t.transcript.cutAt(start);
  return value;
}
