// Judges a server's tools as a host and a model meet them.

import { fieldsOf, isObject, type JsonObject, show, textOf } from "../../../engine/wire/json.ts";
import { TOOL_NAME } from "../../../engine/wire/judge.ts";
import { errorRule } from "../../findings.ts";
import { compileProblem, dialectOf, metaSchemaProblem } from "../schemas.ts";
import type { PlacedProblem, Problem } from "./problems.ts";
import { refusedByClients, refusedByModels } from "./refused.ts";
import * as rules from "./rules.ts";
import { subschemas } from "./subschemas.ts";
import { unusable } from "./unusable.ts";

const MAX_NAME = 64;
const MAX_TOOLS = 128;
const FEW_TOOLS = 20;
/** Claude Code cuts descriptions and instructions here. */
const MAX_TEXT = 2048;
const MAX_TEXT_FOR_GPT_4 = 1024;
/** About 5% of a context window of 200,000 tokens. */
const MAX_LIST_CHARACTERS = 40_000;

const invalidSchema = errorRule("invalid-schema", "server", {
  says: "A schema is valid in its dialect, which is 2020-12 unless it names another.",
  link: "2025-11-25/basic/index#schema-validation",
});

export async function toolListProblems(
  tools: JsonObject[],
  serverName: string,
): Promise<PlacedProblem[]> {
  const found = placed(
    listProblems(tools),
    "tools/list",
    tools.map(({ name }) => name),
  );
  for (const tool of tools) {
    const name = textOf(tool.name);
    const own = [...nameProblems(name, serverName), ...descriptionProblems(tool)];
    found.push(...placed(own, name, tool));
    for (const field of ["inputSchema", "outputSchema"]) {
      const root = tool[field];
      if (!isObject(root)) continue;
      const isInput = field === "inputSchema";
      found.push(...placed(await dialectProblems(root, isInput), `${name} ${field}`, root));
      for (const node of subschemas({ schema: root, path: [] })) {
        const problems = [...refusedByClients(node)];
        if (isInput) problems.push(...refusedByModels(node, root), ...unusable(node));
        found.push(...placed(problems, `${name} ${[field, ...node.path].join(".")}`, node.schema));
      }
    }
  }
  return [...found, ...lookalikes(tools)];
}

export function instructionProblems({ instructions }: JsonObject): PlacedProblem[] {
  if (textOf(instructions).length <= MAX_TEXT) return [];
  const text = `Claude Code cuts them after ${MAX_TEXT} characters. Shorten them.`;
  return placed([[rules.description, text]], "instructions", instructions);
}

function placed(problems: Iterable<Problem>, place: string, excerpt: unknown): PlacedProblem[] {
  return [...problems].map((problem) => ({ problem, place, excerpt }));
}

async function dialectProblems(schema: JsonObject, isInput: boolean): Promise<Problem[]> {
  const dialect = dialectOf(schema);
  const invalid = await metaSchemaProblem(schema);
  if (invalid) return [[invalidSchema, `It is invalid: ${invalid}.`]];
  const problems: Problem[] = [];
  const failure = await compileProblem(schema);
  if (failure?.isInvalid) {
    problems.push([invalidSchema, `It does not compile: ${failure.message}.`]);
  } else if (failure) {
    const text = `Ajv, the validator of the official TypeScript clients, cannot compile it: ${failure.message}.`;
    problems.push([rules.dialect, text]);
  }
  if (!dialect) {
    const text = `Clients need not know the dialect ${show(schema.$schema)}, and may refuse the tool. Write 2020-12, and leave out "$schema".`;
    problems.push([rules.dialect, text]);
  } else if (dialect !== "2020-12" && !isInput) {
    const text = `It names the dialect ${dialect}. A client that has only 2020-12 refuses the tool.`;
    problems.push([rules.portability, text]);
  }
  const asNewest =
    isInput &&
    dialect !== "2020-12" &&
    (await metaSchemaProblem({ ...schema, $schema: undefined }));
  if (asNewest) {
    const text = `Claude's API reads it as JSON Schema 2020-12, and refuses the whole request: ${asNewest}.`;
    problems.push([rules.dialect, text]);
  }
  return problems;
}

function* listProblems(tools: JsonObject[]): Generator<Problem> {
  if (tools.length > MAX_TOOLS) {
    yield [
      rules.toolCount,
      `It has ${tools.length} tools, and VS Code sends a model at most ${MAX_TOOLS}. Merge them, or offer them in groups.`,
    ];
  } else if (tools.length > FEW_TOOLS) {
    yield [
      rules.context,
      `It has ${tools.length} tools. Models choose better among ${FEW_TOOLS} or fewer.`,
    ];
  }
  const { length } = JSON.stringify(tools);
  if (length > MAX_LIST_CHARACTERS) {
    yield [
      rules.context,
      `The definitions have ${length} characters, which many hosts send with every request.`,
    ];
  }
  const names = tools.map(({ name }) => textOf(name));
  const styles = [/_/, /-/, /[a-z][A-Z]/].filter((style) => names.some((it) => style.test(it)));
  if (styles.length > 1) {
    yield [rules.wording, "The names mix styles. Keep to one, such as verb_noun."];
  }
}

function* nameProblems(name: string, serverName: string): Generator<Problem> {
  // The wire rules report a name that MCP itself advises against.
  if (!TOOL_NAME.test(name)) return;
  if (name.includes(".")) {
    yield [rules.name, "Claude's and OpenAI's APIs refuse a name with a dot. Use _."];
  } else if (!/^[a-z_]/i.test(name)) {
    yield [rules.name, "Gemini's API refuses a name that starts with a digit or a hyphen."];
  }
  const prefix = `mcp__${serverName.split("/").at(-1)?.slice(0, 30)}__`;
  if (name.length > MAX_NAME) {
    yield [
      rules.name,
      `Claude Desktop, and OpenAI's and Gemini's APIs, refuse a name of over ${MAX_NAME} characters.`,
    ];
  } else if (prefix.length + name.length > MAX_NAME) {
    yield [
      rules.name,
      `Hosts put the server's name in front, as Claude Code does with ${show(prefix)}. The name then has over ${MAX_NAME} characters, which model APIs may refuse. Shorten it.`,
    ];
  }
}

function* descriptionProblems(tool: JsonObject): Generator<Problem> {
  const text = textOf(tool.description).trim();
  if (text === "") {
    yield [rules.description, "It has no description, so a model has only its name to go by."];
  } else if (text.length > MAX_TEXT) {
    yield [
      rules.description,
      `Claude Code cuts its description after ${MAX_TEXT} characters, and some of OpenAI's models take only ${MAX_TEXT_FOR_GPT_4}. Shorten it.`,
    ];
  } else if (text.length > MAX_TEXT_FOR_GPT_4) {
    yield [
      rules.context,
      `Its description has over ${MAX_TEXT_FOR_GPT_4} characters, which some of OpenAI's models refuse.`,
    ];
  } else if (text.split(/[.!?]\s+|[。\n]+/).filter(Boolean).length < 3) {
    yield [
      rules.wording,
      "The description has under three sentences. Say what it does, when to use it and what it returns.",
    ];
  }
  const hasNoArguments = Object.keys(fieldsOf(tool.inputSchema?.properties)).length === 0;
  if (hasNoArguments && /^[ \t]*(Args|Arguments|Parameters):(?!\s*none)|[:@]param /im.test(text)) {
    yield [
      rules.hiddenArguments,
      "Its description names arguments, but its inputSchema has none, so a model will send none.",
    ];
  }
  const { readOnlyHint, destructiveHint } = fieldsOf(tool.annotations);
  if (readOnlyHint === undefined && destructiveHint === undefined) {
    yield [
      rules.annotations,
      "With neither readOnlyHint nor destructiveHint, hosts must take it for destructive.",
    ];
  } else if (readOnlyHint && destructiveHint) {
    yield [rules.annotations, "It is marked as both read-only and destructive."];
  }
}

function* lookalikes(tools: JsonObject[]): Generator<PlacedProblem> {
  const [names, descriptions] = [new Map<string, string>(), new Map<string, string>()];
  for (const tool of tools) {
    const [name, text] = [textOf(tool.name), textOf(tool.description)];
    const plainName = name.toLowerCase().replace(/\W/g, "_");
    const [sameName = name, sameText = name] = [names.get(plainName), descriptions.get(text)];
    if (sameName !== name) {
      const message = `It differs from ${show(sameName)} only in case or punctuation, which hosts may change.`;
      yield* placed([[rules.name, message]], name, tool);
    }
    if (text && sameText !== name) {
      const message = `It has the same description as ${show(sameText)}.`;
      yield* placed([[rules.wording, message]], name, tool);
    }
    names.set(plainName, sameName);
    descriptions.set(text, sameText);
  }
}
