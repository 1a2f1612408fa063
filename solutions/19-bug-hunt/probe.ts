// Given: how to declare a test, and how to talk to the server under test. None of it asserts.

/** Whatever a server sent. It may be anything, which is why you are testing it. */
// biome-ignore lint/suspicious/noExplicitAny: tests reach into messages of unknown shape
export type Json = any;

/** Writes lines to a server, and gives all the lines that it writes until it is idle. */
export type Pipe = (lines: string[]) => Promise<string[]>;

export interface WireTest {
  name: string;
  run(server: Probe): unknown;
}

export const tests: WireTest[] = [];

/** A test fails by throwing. It is run many times, each time on a new server. */
export function test(name: string, run: WireTest["run"]): void {
  tests.push({ name, run });
}

/** Groups tests. If `declare` throws, that counts as one failed test, and other groups go on. */
export function describe(name: string, declare: () => void): void {
  try {
    declare();
  } catch (error) {
    test(name, () => Promise.reject(error));
  }
}

export function request(id: string | number, method: string, params?: object): object {
  return { jsonrpc: "2.0", id, method, params };
}

export function notification(method: string, params?: object): object {
  return { jsonrpc: "2.0", method, params };
}

/** Requests and notifications have a method, and responses have none. */
export function responses(messages: Json[]): Json[] {
  return messages.filter((message) => message.method === undefined);
}

/** One connection to a server that has just started. */
export class Probe {
  /** Every line that the server has written so far, exactly as it wrote it. */
  readonly lines: string[] = [];
  private readonly pipe: Pipe;
  private lastId = 0;

  constructor(pipe: Pipe) {
    this.pipe = pipe;
  }

  /**
   * Sends these without waiting, objects as JSON and strings as they are. Gives every message that
   * the server then sends, in order. A line that is no JSON object is found only in `lines`.
   */
  async exchange(...messages: (object | string)[]): Promise<Json[]> {
    const sent = messages.map((each) => (typeof each === "string" ? each : JSON.stringify(each)));
    const written = await this.pipe(sent);
    this.lines.push(...written);
    return written.flatMap(asMessage);
  }

  /** The whole response to one request, or undefined if none came. Its ids count from 1001. */
  async ask(method: string, params: object = {}): Promise<Json> {
    const id = 1000 + ++this.lastId;
    const messages = await this.exchange(request(id, method, params));
    return responses(messages).find((response) => response.id === id);
  }

  /** The whole response to a `tools/call`. */
  call(name: string, args: object = {}): Promise<Json> {
    return this.ask("tools/call", { name, arguments: args });
  }

  /** Does the whole handshake, and gives the result of `initialize`. */
  async handshake(protocolVersion = "2025-11-25"): Promise<Json> {
    const clientInfo = { name: "bug-hunt", version: "1.0.0" };
    const answer = await this.ask("initialize", { protocolVersion, capabilities: {}, clientInfo });
    await this.exchange(notification("notifications/initialized"));
    return answer?.result;
  }
}

function asMessage(line: string): Json[] {
  try {
    const value = JSON.parse(line);
    return typeof value === "object" && value !== null ? [value] : [];
  } catch {
    return [];
  }
}
