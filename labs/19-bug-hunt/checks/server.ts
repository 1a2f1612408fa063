// The server under test: its framing, envelope, handshake and timing. It has at most one bug.

import {
  fieldsOf,
  isId,
  isObject,
  type JsonObject,
  parseJson,
  textOf,
} from "../../../grader/author.ts";
import type { BugId } from "./bugs.ts";
import { Features, type ResponseBody, refusal } from "./features.ts";
import type { Style } from "./styles.ts";

/** Two servers with the same setup give the same output for the same input. */
export interface ServerSetup {
  style: Style;
  /** Goes into its name, its cursors and its wording. */
  word: string;
  bug?: BugId;
}

interface Message extends ResponseBody {
  id?: string | number | null;
  method?: string;
  params?: object;
}

const VERSIONS = ["2025-11-25", "2025-06-18"];
const LEVELS = ["debug", "info", "notice", "warning", "error", "critical", "alert", "emergency"];

export class Server {
  private readonly setup: ServerSetup;
  private readonly features: Features;
  private output: string[] = [];
  private answers: Message[] = [];
  /** Calls of the slow tool that have not finished. */
  private running: { id: string | number; token: unknown; answer: ResponseBody }[] = [];
  private isInitialized = false;
  private hasPinged = false;
  private isDead = false;
  private logs: boolean;

  constructor(setup: ServerSetup) {
    this.setup = setup;
    this.logs = setup.style.chats;
    this.features = new Features(setup, {
      notify: (method) => this.write({ method }),
      print: (line) => this.output.push(line),
    });
  }

  /** Reads the lines, finishes all its work, and gives the lines that it wrote. */
  exchange(lines: string[]): string[] {
    for (const line of lines) if (!this.isDead && line.trim()) this.read(line);
    if (this.setup.style.reverses) this.answers.reverse();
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
    return this.setup.bug === bug;
  }

  private read(line: string): void {
    const message = parseJson(line);
    if (message === undefined) {
      if (this.has("crash-on-bad-json")) this.isDead = true;
      else if (this.setup.style.complains) this.refuse(undefined, -32700, "Not JSON");
      return;
    }
    const { jsonrpc, id, method, params, result, error } = fieldsOf(message);
    if (method === undefined && (result !== undefined || error !== undefined)) return;

    const isWellFormed =
      jsonrpc === "2.0" &&
      typeof method === "string" &&
      (id === undefined || isId(id)) &&
      (params === undefined || isObject(params));
    if (!isWellFormed) this.refuse(isId(id) ? id : undefined, -32600, "Not a request");
    else if (id === undefined) this.handleNotification(method, params ?? {});
    else if (id === 0 && this.has("id-zero-as-missing")) return;
    else if (typeof id === "string" && this.has("string-id-rejected")) {
      this.refuse(id, -32600, "Expected an integer");
    } else this.serve(id, method, params);
  }

  private handleNotification(method: string, params: JsonObject): void {
    if (method === "notifications/initialized") {
      if (!this.setup.style.chats || !this.isInitialized || this.hasPinged) return;
      this.hasPinged = true;
      this.write({ id: 1, method: "ping" });
    } else if (method === "notifications/cancelled") {
      const others = this.running.filter(({ id }) => id !== params.requestId);
      if (others.length === this.running.length && this.has("crash-on-cancel")) this.isDead = true;
      if (!this.has("reply-after-cancel")) this.running = others;
    } else if (this.has("reply-to-notification")) {
      this.answers.push({ id: null, ...refusal(this.setup, -32601, "No such method") });
    }
  }

  private serve(id: string | number, method: string, params?: JsonObject): void {
    if (this.logs && this.isInitialized) {
      const data = `${this.setup.word} serves a request`;
      this.write({ method: "notifications/message", params: { level: "info", data } });
    }

    const answer = this.answer(method, params);
    if (method === "tools/call" && params?.name === "backup" && answer.result) {
      const asked = params._meta?.progressToken;
      const token = this.has("progress-token-invented") ? this.setup.word : asked;
      this.running.push({ id, token, answer });
    } else if (method === "initialize") {
      this.write({ id, ...answer });
    } else {
      this.answers.push({ id, ...answer });
    }
  }

  private answer(method: string, params?: JsonObject): ResponseBody {
    const { setup } = this;
    if (method === "ping") return { result: {} };
    if (method === "initialize") return this.initialize(params ?? {});
    if (setup.style.insists && !this.isInitialized) return refusal(setup, -32600, "Too early");
    if (method === "logging/setLevel" && setup.style.chats) {
      const level = LEVELS.indexOf(textOf(params?.level));
      if (level < 0) return refusal(setup, -32602, "No such level");
      this.logs = level <= LEVELS.indexOf("info");
      return { result: {} };
    }
    if (method.endsWith("/list") && !params && this.has("optional-params-required")) {
      return refusal(setup, -32602, "Expected params");
    }
    const unknown = this.has("one-error-code-for-all") ? -32603 : -32601;
    return this.features.answer(method, params ?? {}) ?? refusal(setup, unknown, "No such method");
  }

  private initialize({
    protocolVersion: asked,
    capabilities,
    clientInfo,
  }: JsonObject): ResponseBody {
    const { style, word } = this.setup;
    if (this.isInitialized) return refusal(this.setup, -32600, "Initialized already");
    if (typeof asked !== "string" || !isObject(capabilities) || !isObject(clientInfo)) {
      return refusal(this.setup, -32602, "Expected protocolVersion, capabilities and clientInfo");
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
    if (!this.setup.style.reports || !isId(progressToken)) return;
    const total = this.setup.style.elaborates ? 2 : undefined;
    this.write({ method: "notifications/progress", params: { progressToken, progress, total } });
  }

  /** An id that could not be read is null in JSON-RPC, and left out in MCP's schema. */
  private refuse(id: string | number | undefined, code: number, why: string): void {
    const unreadable = this.setup.style.elaborates ? null : undefined;
    this.answers.push({ id: id ?? unreadable, ...refusal(this.setup, code, why) });
  }

  private write(body: Message): void {
    const { elaborates, spaces } = this.setup.style;
    const _meta = { "example.com/node": this.setup.word };
    const full = body.result && elaborates ? { ...body, result: { ...body.result, _meta } } : body;
    const message = spaces ? { ...full, jsonrpc: "2.0" } : { jsonrpc: "2.0", ...full };
    const indented = () => JSON.stringify(message, null, 1).split("\n");
    if (body.error && this.has("pretty-printed-json")) this.output.push(...indented());
    else this.output.push(spaces ? indented().join("") : JSON.stringify(message));
  }
}
