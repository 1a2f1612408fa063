// The servers for the checks of mentions and commands.

import {
  itemsOf,
  type JsonObject,
  namedServer,
  Refusal,
  type Speaks,
  type Tester,
  textOf,
} from "../../../grader/author.ts";
import { allowAll, fleetOf, modelOf } from "./fixtures.ts";

/** The most that one completion may hold. */
export const MAX_VALUES = 100;

/** The host, on a server like lab 06's and on one with other things. A document has two items. */
export async function setUp(t: Tester, speaks: Speaks) {
  const plan = `${t.random.name()}.md`;
  const ids = { plan, backup: `${plan}.bak`, spaced: `old ${t.random.name()}.md` };
  const texts = new Map<unknown, string[]>();
  const textsOf = (uri: unknown) => texts.get(uri) ?? [];
  const uriOf = (id: string) => `docs://documents/${encodeURIComponent(id)}`;
  const listed = { name: t.random.name(), uri: `https://docs.invalid/${t.random.name()}` };
  for (const uri of [...Object.values(ids).map(uriOf), listed.uri]) {
    texts.set(uri, [t.random.text(), t.random.text()]);
  }
  const read = ({ uri }: JsonObject) =>
    texts.has(uri)
      ? { contents: textsOf(uri).map((text) => ({ uri, text })) }
      : new Refusal(-32602, "Resource not found");

  const argumentNames = [t.random.name(), t.random.name()] as const;
  const declared = argumentNames.map((name, index) => ({ name, required: index === 0 }));
  const prompt = { name: `format_${t.random.name()}`, title: t.random.text(), arguments: declared };
  const messages = ["user", "assistant", "user"].map((role) => ({
    role,
    content: { type: "text", text: `${t.random.text()} @${plan}` },
  }));
  const fuzzy = t.random.name();
  const moreIds: string[] = [];
  const complete = ({ ref, argument }: JsonObject) => {
    const fits = [...moreIds, ...Object.values(ids)].filter((id) =>
      id.startsWith(textOf(argument?.value)),
    );
    const values = ref?.type === "ref/prompt" ? [...fits, fuzzy] : fits;
    return {
      completion: { values: values.slice(0, MAX_VALUES), hasMore: values.length > MAX_VALUES },
    };
  };
  const shared = { name: t.random.name(), arguments: [{ name: t.random.name() }] };
  const bare = { name: t.random.name() };

  const docs = namedServer(t, {
    speaks,
    resourceTemplates: [{ name: "document", uriTemplate: "docs://documents/{doc_id}" }],
    prompts: [prompt, shared, bare],
    on: {
      "resources/read": read,
      "completion/complete": complete,
      "prompts/get": () => ({ messages }),
    },
  });
  const other = namedServer(t, {
    speaks: "legacy",
    resources: [listed],
    prompts: [shared],
    on: { "resources/read": read, "prompts/get": () => ({ messages }) },
  });
  const fleet = await fleetOf(t, other, docs);
  const { model, requests } = modelOf(t);
  const host = await fleet.host(model, allowAll);
  const send = (line: string) => {
    t.note(`The user types: ${line}`);
    return host.send(line);
  };
  const catalog = { ids, uriOf, textsOf, listed, prompt, argumentNames, shared, messages, fuzzy };
  /** The parts of the latest line, as the model got them. */
  const lastParts = () => itemsOf(requests.at(-1)?.messages).at(-1)?.parts;
  return { ...catalog, moreIds, lastParts, bare, docs, other, fleet, send, requests };
}
