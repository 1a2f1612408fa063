// Legal names and texts that careless code takes for others.

import { awkwardTexts, INHERITED_NAMES, nearMisses } from "../../../engine/converse/awkward.ts";
import { Random } from "../../../engine/converse/random.ts";
import { fieldsOf, itemsOf, show, textOf } from "../../../engine/wire/json.ts";
import { outcome } from "../../connect/connection.ts";
import { errorRule, warningRule } from "../../findings.ts";
import { expectAlike } from "../expect.ts";
import { MADE_UP, probe } from "../probe.ts";
import { prompts, resourceTemplates, tools } from "./lists.ts";
import { promptGets } from "./prompts.ts";
import { resourceReads } from "./resources.ts";

/** A server may normalize a URI in the other ways. */
const OTHER_URI = /^(a longer text|the start|a part added)/;

const inheritedName = errorRule("inherited-name", "server", {
  says: "A name that is not listed is unknown, even if every object has it.",
  link: "2025-11-25/server/tools#error-handling",
});
const looseMatch = warningRule("loose-match", "server", {
  says: "A name or URI is matched whole and exactly.",
  link: "2025-11-25/server/prompts#error-handling",
});
const awkwardText = warningRule("argument-text", "server", {
  says: "Any text can be the value of a prompt's argument.",
  link: "2025-11-25/server/prompts#getting-a-prompt",
});

export const AWKWARD_PROBES = [
  probe({
    sends: 'an unlisted name, such as "constructor"',
    stage: "unusual",
    needs: { tools, prompts, promptGets },
    async *run({ ask, tools = [], prompts = [], promptGets = [] }) {
      const listed = [...tools, ...prompts].map(({ name }) => name);
      const named = (method: string) => (name: string) =>
        ask(method, { name, arguments: {} }, { trivial: true });
      // A model or a user can choose these names. No client sends such a method.
      const ways = [
        ...(tools.length > 0 ? [{ kind: "tool", send: named("tools/call") }] : []),
        ...(promptGets.length > 0 ? [{ kind: "prompt", send: named("prompts/get") }] : []),
      ];
      for (const { kind, send } of ways) {
        const plain = await send(MADE_UP);
        if (!plain.response) continue;
        for (const { what, value } of INHERITED_NAMES) {
          if (listed.some((name) => name === value)) continue;
          const reply = await send(value);
          if (!(yield* expectAlike(inheritedName, `A ${kind} with ${what},`, reply, plain))) break;
        }
      }
    },
  }),
  // No tool is tried in this way, since a loose match would run it.
  probe({
    sends: "a name or URI that is almost a listed one",
    stage: "unusual",
    needs: { promptGets, resourceReads, resourceTemplates },
    async *run({ ask, promptGets = [], resourceReads = [], resourceTemplates = [] }) {
      const kinds = [
        { key: "name", body: "messages", fetched: promptGets },
        // A template may match anything.
        {
          key: "uri",
          body: "contents",
          fetched: resourceTemplates.length > 0 ? [] : resourceReads,
        },
      ];
      for (const { key, body, fetched } of kinds) {
        const listed = fetched.map(({ params }) => textOf(fieldsOf(params)[key]));
        const [first] = fetched;
        if (!first?.result) continue;
        for (const { what, value } of nearMisses(listed[0] ?? "")) {
          if (listed.includes(value) || (key === "uri" && !OTHER_URI.test(what))) continue;
          const reply = await ask(first.method, { ...first.params, [key]: value });
          if (!reply.response) break;
          if (itemsOf(reply.result?.[body]).length === 0) continue;
          yield looseMatch(`${show(value)} is served, although it is only ${what}.`, reply);
          break;
        }
      }
    },
  }),
  probe({
    sends: "an unusual text as a prompt's argument",
    stage: "unusual",
    needs: { promptGets },
    async *run({ ask, promptGets = [] }) {
      const argumentsOf = (params: object) => fieldsOf(fieldsOf(params).arguments);
      const first = promptGets.find(
        (it) => it.result && Object.keys(argumentsOf(it.params)).length > 0,
      );
      if (!first) return;
      const [{ name }, given] = [fieldsOf(first.params), argumentsOf(first.params)];
      const [key = ""] = Object.keys(given);
      const get = (value: string) =>
        ask("prompts/get", { name, arguments: { ...given, [key]: value } });
      const random = new Random(0, "doctor");
      // It may want a number or an id here.
      if (!(await get(random.plainText())).result) return;
      for (const { what, value } of awkwardTexts({ random })) {
        const reply = await get(value);
        const text = itemsOf(reply.result?.messages)
          .map((it) => textOf(it?.content?.text))
          .join("");
        const subject = `The prompt ${show(name)}, given ${what},`;
        if (!reply.response || (reply.error?.code === -32603 && value !== "")) {
          yield awkwardText(`${subject} got ${outcome(reply)}.`, reply);
          return;
        }
        if (value.includes("$&") && text.includes(" .* (") && !text.includes("$&")) {
          const message = `${subject} changed it. String.replace() reads "$&" in its second argument: pass a function.`;
          yield awkwardText(message, reply);
        }
      }
    },
  }),
];
