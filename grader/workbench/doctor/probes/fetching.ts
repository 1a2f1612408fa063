// Reads resources, gets prompts and asks for completions. None of that should change anything.

import { type Json, META, show } from "../../../engine/wire/json.ts";
import { outcome, type Reply } from "../link.ts";
import { within } from "../waiting.ts";
import { MADE_UP, type Probe, type Visit } from "./probe.ts";

const MAX_FETCHED = 25;
/** A request that takes this long can be cancelled before it ends. */
const SLOW_MS = 200;

/** These two codes only say that doctor declared no capabilities, or has no user to ask. */
export function isFailure({ error }: Reply): boolean {
  return Boolean(error) && ![-32021, -32042].includes(error.code);
}

function sample(v: Visit, key: string): Json[] {
  const items = v.items[key] ?? [];
  if (items.length > MAX_FETCHED)
    v.exam.notes.add(`Of ${items.length} ${key}, the first ${MAX_FETCHED} were fetched.`);
  return items.slice(0, MAX_FETCHED);
}

/** Every other request invites progress, so that both uninvited and late progress show. */
function inviting(v: Visit, index: number): object {
  return index % 2 === 1 ? { _meta: { progressToken: `progress-${v.link.freshId()}` } } : {};
}

const requiredOf = (prompt: Json): Json[] =>
  [prompt.arguments ?? []].flat().filter((it) => it?.required);

/** A server that answers after it has read the cancellation. A response that merely crosses it is fine. */
async function cancelSlowly(v: Visit, method: string, params: object): Promise<void> {
  const { link } = v;
  const [id, start] = [link.freshId(), link.chart.position];
  const late = link.guard(link.wire.responseTo(id, method));
  await link.post(link.compose(method, params, id).text);
  await link.notify("notifications/cancelled", { requestId: id });
  const exchange = link.chart.since(start);
  await link.catchUp();
  if (await within(SLOW_MS / 4, late)) return;
  const response = await within(Math.min(link.timeout, 2 * v.slowest.took), late);
  if (!response) return;
  v.report(
    "reply-after-cancel",
    `${method} was answered well after the server had read its cancellation.`,
    {
      exchange: [...exchange, ...link.chart.entryOf(response)],
      level: v.era === "modern" ? "error" : "warning",
    },
  );
}

async function fetchItem(v: Visit, method: string, params: object): Promise<Reply> {
  const start = performance.now();
  const reply = await v.link.ask(method, params);
  const took = performance.now() - start;
  if (reply.result && took > v.slowest.took) v.slowest = { took, method, params };
  return reply;
}

export const FETCH_PROBES: Probe[] = [
  {
    sends: "resources/read",
    async run(v) {
      for (const [index, { uri }] of sample(v, "resources").entries()) {
        // A client may be meant to fetch these from the web by itself.
        if (typeof uri !== "string" || uri.startsWith("https://")) continue;
        const reply = await fetchItem(v, "resources/read", { uri, ...inviting(v, index) });
        if (!(await v.answered(reply, `Reading ${show(uri)}`))) return;
        if (isFailure(reply))
          v.report(
            "listed-not-served",
            `${show(uri)} is listed, but reading it got ${outcome(reply)}.`,
            reply,
          );
      }
    },
  },
  {
    sends: "a request for a resource that does not exist",
    async run(v) {
      if (!v.items.resources || !v.capabilities.resources) return;
      const reply = await v.link.ask("resources/read", {
        uri: `mcplab-doctor://nowhere/${MADE_UP}`,
      });
      const what = "A resource that does not exist";
      if (v.era === "legacy") await v.expectError("unknown-resource", -32002, what, reply);
      // The wire rules speak of this code already.
      else if (reply.error?.code !== -32002)
        await v.expectError("missing-resource", -32602, what, reply);
    },
  },
  {
    sends: "resources/subscribe",
    only: ["legacy"],
    async run(v) {
      const uri = v.items.resources?.[0]?.uri;
      if (!uri || !v.capabilities.resources?.subscribe) return;
      for (const method of ["resources/subscribe", "resources/unsubscribe"]) {
        const reply = await v.link.ask(method, { uri });
        if ((await v.answered(reply)) && reply.error?.code === -32601) {
          v.report(
            "declared-not-served",
            `"resources.subscribe" is declared, but ${method} is unknown.`,
            reply,
          );
        }
      }
    },
  },
  {
    sends: "prompts/get",
    async run(v) {
      for (const [index, prompt] of sample(v, "prompts").entries()) {
        const required = requiredOf(prompt);
        const filled = Object.fromEntries(required.map(({ name }) => [name, "1"]));
        const reply = await fetchItem(v, "prompts/get", {
          name: prompt.name,
          arguments: filled,
          ...inviting(v, index),
        });
        if (!(await v.answered(reply, `The prompt ${show(prompt.name)}`))) return;
        // It may refuse the values that doctor made up.
        if (isFailure(reply) && (required.length === 0 || reply.error.code === -32601)) {
          v.report(
            "listed-not-served",
            `The prompt ${show(prompt.name)} is listed, but got ${outcome(reply)}.`,
            reply,
          );
        }
      }
    },
  },
  {
    sends: "a wrong prompts/get",
    async run(v) {
      if (!v.items.prompts?.length) return;
      await v.expectError(
        "prompt-error",
        -32602,
        "An unknown prompt",
        await v.link.ask("prompts/get", { name: MADE_UP }),
      );
      const { name } = v.items.prompts.find((prompt) => requiredOf(prompt).length > 0) ?? {};
      if (name === undefined) return;
      const reply = await v.link.ask("prompts/get", { name, arguments: {} });
      await v.expectError(
        "prompt-error",
        -32602,
        `${show(name)} without its required arguments`,
        reply,
      );
    },
  },
  {
    sends: "completion/complete",
    async run(v) {
      const prompt = v.items.prompts?.find((it) => it.arguments?.[0]?.name);
      const isDeclared = Boolean(v.capabilities.completions);
      const argument = { name: prompt?.arguments[0].name ?? MADE_UP, value: "" };
      const complete = (name: string) =>
        v.link.ask(
          "completion/complete",
          { ref: { type: "ref/prompt", name }, argument },
          { trivial: !isDeclared },
        );
      if (!prompt && !isDeclared) return;
      const reply = await complete(prompt?.name ?? MADE_UP);
      if (!isDeclared) {
        if (!reply.result?.completion?.values?.length || !v.speaks("2025-03-26")) return;
        v.report(
          "capability-not-declared",
          'It completes arguments, but the capabilities lack "completions".',
          reply,
        );
      } else if (reply.error?.code === -32601) {
        v.report(
          "declared-not-served",
          '"completions" is declared, but completion/complete is unknown.',
          reply,
        );
      } else if (await v.answered(reply)) {
        await v.expectError(
          "completion-error",
          -32602,
          "Completion for an unknown prompt",
          prompt ? await complete(MADE_UP) : reply,
        );
      }
    },
  },
  {
    sends: "an unknown log level",
    async run(v) {
      if (!v.capabilities.logging) return;
      // A real level might outlast this connection.
      const reply = await (v.era === "legacy"
        ? v.link.ask("logging/setLevel", { level: MADE_UP })
        : v.link.ask(v.items.tools ? "tools/list" : "server/discover", {
            _meta: { [META.logLevel]: MADE_UP },
          }));
      if (reply.error?.code !== -32601)
        await v.expectError("log-level", -32602, "An unknown log level", reply);
      else
        v.report(
          "declared-not-served",
          '"logging" is declared, but logging/setLevel is unknown.',
          reply,
        );
    },
  },
  {
    sends: "the cancellation of a running request",
    only: ["stdio"],
    crash: "crash-on-cancel",
    async run(v) {
      const { took, method, params } = v.slowest;
      if (took > SLOW_MS) await cancelSlowly(v, method, params);
    },
  },
];
