import type { ChildProcess } from "node:child_process";
import { mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Duplex } from "node:stream";
import { onExit } from "signal-exit";
import type { Bundle } from "../build/bundle.ts";
import { CACHE, cachedBundle } from "../build/cache.js";
import { copyPackages, linkPackages, STUDENT_ENV } from "../build/packages.ts";
import { Channel, type Remote } from "./channel.ts";
import type { ChildApi, GraderApi } from "./child/main.ts";
import type { Launch } from "./child/relay.ts";
import { killTree, spawnTree } from "./kill-tree.ts";
import { busyProcesses, type Usage, usageOf } from "./usage.ts";

export interface SandboxEvents extends GraderApi {
  output(text: string, stream: "stdout" | "stderr"): void;
  /** Bytes arrived on the control channel. */
  traffic(bytes: number): void;
  /** The process is gone, or of no more use. */
  ended(how: string): void;
}

export interface SandboxOptions {
  /** Passes the environment on, so that a debugger can attach. */
  debug?: boolean;
  /** Wraps the command that starts the child. Its `cwd` is the scratch folder. */
  confine?(launch: Required<Launch>): Required<Launch>;
  /** Runs when the child has been killed, before its folder is removed. */
  closed?(): void;
}

const IGNORE: SandboxEvents = {
  diagnostic() {},
  crash() {},
  output() {},
  traffic() {},
  ended() {},
};

/** Makes Node print its stack at SIGINT, even in an endless loop. */
export const TRACE_FLAG = "--trace-sigint";

let runtime: Promise<string> | undefined;

/** Set once the process is ending. A hook that is removed then makes signal-exit skip the next. */
let isExiting = false;

/** A child process and its scratch folder. It can start before there is any code for it. */
export class Sandbox {
  readonly folder: string;
  /** The main file of a stdio server that the grader controls. */
  readonly controlledServer: string;
  readonly channel: Channel;
  readonly child: Remote<ChildApi>;
  /** Resolves once the child answers. A rejection is the grader's fault: no student code has run. */
  readonly ready: Promise<void>;
  events: SandboxEvents = IGNORE;
  alive = true;
  private readonly process: ChildProcess;
  private readonly isConfined: boolean;
  private readonly closed?: () => void;
  private readonly forgetExitHook = onExit(() => {
    isExiting = true;
    this.close();
  });

  static async open(options: SandboxOptions = {}): Promise<Sandbox> {
    runtime ??= cachedBundle("sandbox/child", {
      entryPoints: [
        "grader/engine/run/child/main.ts",
        "grader/engine/run/child/controlled-server.ts",
      ],
      format: "cjs",
    });
    return new Sandbox(await runtime, options);
  }

  private constructor(runtimeFolder: string, options: SandboxOptions) {
    const { debug, confine = (it) => it } = options;
    // Editors follow source maps only inside the workspace.
    const home = debug ? CACHE : tmpdir();
    this.folder = realpathSync(mkdtempSync(join(home, "mcplab-")));
    this.isConfined = options.confine !== undefined;
    this.closed = options.closed;
    this.controlledServer = join(runtimeFolder, "controlled-server.cjs");
    const launch = confine({
      command: process.execPath,
      args: [TRACE_FLAG, join(runtimeFolder, "main.cjs")],
      cwd: this.folder,
      env: debug ? (process.env as Record<string, string>) : STUDENT_ENV,
    });
    this.process = spawnTree(launch);

    const control = this.process.stdio[3] as Duplex;
    const api: GraderApi = {
      diagnostic: (diagnostic) => this.events.diagnostic(diagnostic),
      crash: (...args) => this.events.crash(...args),
    };
    this.channel = new Channel(control, api, (what) => this.end(what));
    this.child = this.channel.remote<ChildApi>();
    control.on("data", (chunk: Buffer) => this.events.traffic(chunk.length));

    for (const name of ["stdout", "stderr"] as const) {
      const stream = this.process[name]?.setEncoding("utf8");
      stream?.on("data", (text: string) => this.events.output(text, name));
    }
    this.process.on("error", ({ message }) => this.end(`could not start: ${message}`));
    this.process.on("exit", (status, signal) => {
      // One turn later, its last words have been read.
      setImmediate(() =>
        this.end(signal ? `was ended by ${signal}` : `exited with status ${status}`),
      );
    });
    this.ready = this.firstAnswer();
    this.ready.catch(() => {});
  }

  install({ files, packages }: Omit<Bundle, "locate">, withMaps = false): void {
    for (const [name, text] of files) {
      if (withMaps || !name.endsWith(".map")) writeFileSync(join(this.folder, name), text);
    }
    if (packages.size === 0) return;
    // A confined child gets a copy: if it could read the cache, it could load other labs' packages.
    linkPackages(this.folder, this.isConfined ? copyPackages(this.folder, packages) : packages);
  }

  usage(): Usage {
    return usageOf(this.process.pid ?? 0, this.folder);
  }

  /** Makes the code that is running print its stack and end. False where that cannot be done. */
  interrupt(): boolean {
    const { pid } = this.process;
    if (!pid || process.platform === "win32") return false;
    const busy = process.platform === "linux" ? busyProcesses(pid, TRACE_FLAG) : [pid];
    try {
      return busy.filter((each) => process.kill(each, "SIGINT")).length > 0;
    } catch {
      return false;
    }
  }

  /** Ends the child and everything that it started, and removes the folder. */
  close(): void {
    if (!this.alive) return;
    this.alive = false;
    this.events = IGNORE;
    if (!isExiting) this.forgetExitHook();
    killTree(this.process);
    for (const stream of this.process.stdio) stream?.destroy();
    this.process.unref();
    this.closed?.();
    try {
      rmSync(this.folder, { recursive: true, force: true, maxRetries: 3 });
    } catch {
      // What student code made undeletable stays in the temporary folder, and costs no grade.
    }
  }

  private firstAnswer(): Promise<void> {
    return new Promise((resolve, reject) => {
      let said = "";
      this.events = {
        ...IGNORE,
        output(text) {
          said += text;
        },
        ended: (how) => reject(new Error(`The process for student code ${how}.\n${said}`)),
      };
      this.child.reset().then(resolve, reject);
    });
  }

  private end(how: string): void {
    this.events.ended(how);
    this.close();
  }
}
