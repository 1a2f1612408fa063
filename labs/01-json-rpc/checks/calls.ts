import {
  anyText,
  exactly,
  type Json,
  oneOf,
  type Pattern,
  show,
  type Tester,
} from "../../../grader/author.ts";
import type * as Harness from "./harness.ts";

export const NO_ID = oneOf(undefined, null);
export const NO_PARAMS = oneOf(undefined, exactly({}));

/** Calls one of the student's builders, and returns the message as the other end would read it. */
export async function build(
  t: Tester,
  builder: Harness.Builder,
  ...args: unknown[]
): Promise<Json> {
  const shown = args.map((arg) => (arg === undefined ? "undefined" : show(arg)));
  t.note(`${builder}(${shown.join(", ")})`);
  const built = await t.harness<typeof Harness>().build(builder, args);
  const message = t.read(built?.text).value;
  t.match(message, { jsonrpc: "2.0" }, `What ${builder} built`);
  const hasIdKey = builder === "notification" && built?.hasIdKey;
  t.assert(!hasIdKey, 'A notification has no "id" key, not even an undefined one.', message);
  return message;
}

/** Each builder that takes an id writes this one as it is. */
export async function keepsId(t: Tester, id: string | number): Promise<void> {
  t.about = "1";
  t.match(await build(t, "request", id, "ping"), { id }, "The request");
  t.about = "3";
  t.match(await build(t, "okResponse", id, {}), { id }, "The response");
  t.about = "4";
  t.match(await build(t, "errorResponse", id, -32603, "Failed"), { id }, "The response");
}

export async function accepts(t: Tester, message: object, text = JSON.stringify(message)) {
  const parsed = await parse(t, text);
  t.assert(parsed?.ok === true, "This message is well-formed, but parse refused it.", parsed);
  t.match(parsed, { message: exactly(message) }, "What parse gave");
}

/** `why` names the flaw. `id` is what the reply must repeat. */
export async function refuses(
  t: Tester,
  why: string,
  input: unknown,
  code: number,
  id: Pattern = NO_ID,
) {
  const parsed = await parse(t, typeof input === "string" ? input : JSON.stringify(input));
  t.assert(parsed?.ok === false, `parse should refuse this, because ${why}.`, parsed);
  const reply = { jsonrpc: "2.0", id, result: undefined, error: { code, message: anyText } };
  t.match(parsed, { reply }, "The refusal");
}

/** A well-formed request, after showing that the parser accepts it. */
export async function goodRequest(t: Tester) {
  const request = { jsonrpc: "2.0", id: t.random.int(1, 9999), method: t.random.name() };
  await t.transcript.routine(() => accepts(t, request));
  return request;
}

async function parse(t: Tester, text: string): Promise<Json> {
  t.transcript.add({ from: "grader", text });
  return t.read(await t.harness<typeof Harness>().parse(text)).value;
}
