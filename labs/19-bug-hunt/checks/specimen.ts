// The server under test: its framing, envelope, handshake and timing. It has at most one bug.

import { isId, isObject, type Json, parseJson } from "../../../grader/engine/wire/json.ts";
import type { BugId } from "./bugs.ts";
import { type Answer, Features, refusal } from "./features.ts";
import type { Style } from "./styles.ts";

/** Two servers with the same build give the same output for the same input. */
export interface Build {
  style: Style;
  /** Goes into its name, its cursors and its wording. */
  word: string;
  bug?: BugId;
}

const VERSIONS = ["2025-11-25", "2025-06-18"];
const LEVELS = ["debug", "info", "notice", "warning", "error", "critical", "alert", "emergency"];

export class Specimen {
  private readonly build: Build;
  private readonly features: Features;
  private output: string[] = [];
  private answers: Json[] = [];
  /** Calls of the slow tool that have not finished. */
  private running: { id: string | number; token: unknown; answer: Answer }[] = [];
  private isInitialized = false;
  private hasPinged = false;
  private isDead = false;
  private logs: boolean;

  constructor(build: Build) {
    this.build = build;
    this.logs = build.style.chats;
    this.features = new Features(build, {
      notify: (method) => this.write({ method }),
      print: (line) => this.output.push(line),
    });
  }

  /** Reads the lines, finishes all its work, and gives the lines that it wrote. */
  exchange(lines: string[]): string[] {
    for (const line of lines) if (!this.isDead && line.trim()) this.read(line);
    if (this.build.style.reverses) this.answers.reverse();
    for (const answer of this.answers.splice(0)) this.write(answer);
    for (const { id, token, answer } of this.running.splice(0)) {
      if (this.isDead) break;
      this.report(token, 1);
      if (!this.has("progress-after-finish")) this.report(token, 2);
      this.write({ id, ...answer });
      if (this.has("progress-after-finish")) this.report(token, 2);
    }
    return this.output.splice(0);
  }

  private has(bug: BugId): boolean {
    return this.build.bug === bug;
  }

  private read(line: string): void {
    const message = parseJson(line);
    if (message === undefined) {
      if (this.has("crash-on-bad-json")) this.isDead = true;
      else if (this.build.style.complains) this.refuse(undefined, -32700, "Not JSON");
      return;
    }
    const { jsonrpc, id, method, params, result, error } = isObject(message)
      ? message
      : ({} as Json);
    if (method === undefined && (result !== undefined || error !== undefined)) return;

    const isWellFormed =
      jsonrpc === "2.0" &&
      typeof method === "string" &&
      (id === undefined || isId(id)) &&
      (params === undefined || isObject(params));
    if (!isWellFormed) this.refuse(isId(id) ? id : undefined, -32600, "Not a request");
    else if (id === undefined) this.notice(method, params ?? {});
    else if (id === 0 && this.has("id-zero-as-missing")) return;
    else if (typeof id === "string" && this.has("string-id-rejected")) {
      this.refuse(id, -32600, "Expected an integer");
    } else this.serve(id, method, params);
  }

  private notice(method: string, params: Json): void {
    if (method === "notifications/initialized") {
      if (!this.build.style.chats || !this.isInitialized || this.hasPinged) return;
      this.hasPinged = true;
      this.write({ id: 1, method: "ping" });
    } else if (method === "notifications/cancelled") {
      const others = this.running.filter(({ id }) => id !== params.requestId);
      if (others.length === this.running.length && this.has("crash-on-cancel")) this.isDead = true;
      if (!this.has("reply-after-cancel")) this.running = others;
    } else if (this.has("reply-to-notification")) {
      this.answers.push({ id: null, ...refusal(this.build, -32601, "No such method") });
    }
  }

  private serve(id: string | number, method: string, params: Json): void {
    if (this.logs && this.isInitialized) {
      const data = `${this.build.word} serves a request`;
      this.write({ method: "notifications/message", params: { level: "info", data } });
    }

    const answer = this.answer(method, params);
    if (method === "tools/call" && params?.name === "backup" && answer.result) {
      const asked = params._meta?.progressToken;
      const token = this.has("progress-token-invented") ? this.build.word : asked;
      this.running.push({ id, token, answer });
    } else if (method === "initialize") {
      this.write({ id, ...answer });
    } else {
      this.answers.push({ id, ...answer });
    }
  }

  private answer(method: string, params: Json): Answer {
    const { build } = this;
    if (method === "ping") return { result: {} };
    if (method === "initialize") return this.initialize(params ?? {});
    if (build.style.insists && !this.isInitialized) return refusal(build, -32600, "Too early");
    if (method === "logging/setLevel" && build.style.chats) {
      if (!LEVELS.includes(params?.level)) return refusal(build, -32602, "No such level");
      this.logs = LEVELS.indexOf(params.level) <= LEVELS.indexOf("info");
      return { result: {} };
    }
    if (method.endsWith("/list") && !params && this.has("optional-params-required")) {
      return refusal(build, -32602, "Expected params");
    }
    const unknown = this.has("one-error-code-for-all") ? -32603 : -32601;
    return this.features.answer(method, params ?? {}) ?? refusal(build, unknown, "No such method");
  }

  private initialize({ protocolVersion: asked, capabilities, clientInfo }: Json): Answer {
    const { style, word } = this.build;
    if (this.isInitialized) return refusal(this.build, -32600, "Initialized already");
    if (typeof asked !== "string" || !isObject(capabilities) || !isObject(clientInfo)) {
      return refusal(this.build, -32602, "Expected protocolVersion, capabilities and clientInfo");
    }
    this.isInitialized = true;
    const agrees = VERSIONS.includes(asked) && !this.has("version-hardcoded");
    return {
      result: {
        protocolVersion: agrees ? asked : VERSIONS[0],
        capabilities: {
          tools: style.announces || style.elaborates ? { listChanged: style.announces } : {},
          prompts: this.has("capability-not-declared") ? undefined : {},
          logging: style.chats ? {} : undefined,
        },
        serverInfo: { name: word, version: "1.0.0" },
        instructions: style.elaborates ? `This is ${word}.` : undefined,
      },
    };
  }

  private report(progressToken: unknown, progress: number): void {
    if (!this.build.style.reports || !isId(progressToken)) return;
    const total = this.build.style.elaborates ? 2 : undefined;
    this.write({ method: "notifications/progress", params: { progressToken, progress, total } });
  }

  /** An id that could not be read is null in JSON-RPC, and left out in MCP's schema. */
  private refuse(id: string | number | undefined, code: number, why: string): void {
    const unreadable = this.build.style.elaborates ? null : undefined;
    this.answers.push({ id: id ?? unreadable, ...refusal(this.build, code, why) });
  }

  private write(body: Json): void {
    const { elaborates, spaces } = this.build.style;
    const _meta = { "example.com/node": this.build.word };
    const full = body.result && elaborates ? { ...body, result: { ...body.result, _meta } } : body;
    const message = spaces ? { ...full, jsonrpc: "2.0" } : { jsonrpc: "2.0", ...full };
    const indented = () => JSON.stringify(message, null, 1).split("\n");
    if (body.error && this.has("pretty-printed-json")) this.output.push(...indented());
    else this.output.push(spaces ? indented().join("") : JSON.stringify(message));
  }
}
