// What is legal in MCP, but refused by a host or a model's API, or of no use to a model.

import { adviceRule, warningRule } from "../../findings.ts";

const LAB = "first-server";
const CLAUDE = "https://platform.claude.com/docs/agents-and-tools/tool-use/define-tools";
const CLAUDE_CODE = "https://code.claude.com/docs/en/mcp";
const OPENAI = "https://developers.openai.com/api/docs/guides/structured-outputs";
const GEMINI = "https://cloud.google.com/vertex-ai/docs/reference/rest/v1beta1/FunctionDeclaration";
const VS_CODE =
  "https://github.com/microsoft/vscode-copilot-chat/blob/1700547f76f4a154cb27130be5b522fb27906648/src/extension/tools/common/toolSchemaNormalizer.ts";
const INSPECTOR =
  "https://github.com/modelcontextprotocol/inspector/blob/de0dd23d4419ea95173fbe29036e7c04a8bcbd48/core/json/schemaLint.ts";
const TOOL = "2025-11-25/server/tools#tool";

const warning = (id: string, link: string, says: string) => warningRule(id, LAB, { says, link });
const advice = (id: string, link: string, says: string) => adviceRule(id, LAB, { says, link });

export const root = warning(
  "schema-root",
  VS_CODE,
  "An inputSchema is a plain object with properties.",
);
export const arrayItems = warning("array-items", VS_CODE, "An array has one schema for its items.");
export const untyped = warning("untyped-argument", INSPECTOR, "Every argument has one type.");
export const booleanSchema = warning(
  "boolean-schema",
  INSPECTOR,
  "A schema is an object, not true or false.",
);
export const reference = warning(
  "schema-ref",
  INSPECTOR,
  "A $ref points into $defs, and does not lead back to itself.",
);
export const dialect = warning(
  "schema-dialect",
  "2025-11-25/basic/index#schema-dialect",
  "A schema works in JSON Schema 2020-12, the only dialect that all clients have.",
);
export const contradiction = warning(
  "schema-contradiction",
  TOOL,
  "The keywords of a schema agree with each other.",
);
export const hiddenArguments = warning(
  "arguments-not-published",
  TOOL,
  "A tool's properties are the arguments that it takes.",
);
export const enumValues = warning(
  "enum-values",
  GEMINI,
  "An enum lists strings that are not empty.",
);
export const pattern = warning(
  "schema-pattern",
  "https://github.com/cline/cline/pull/14019",
  "A pattern uses only what all regular expression engines have.",
);
export const argumentName = warning(
  "argument-name",
  CLAUDE_CODE,
  "An argument's name is 1 to 64 letters, digits, _, - and dots.",
);
export const name = warning(
  "tool-name-for-models",
  GEMINI,
  "A tool's name is short, starts with a letter, and has only letters, digits, _ and -.",
);
export const description = warning(
  "tool-description",
  CLAUDE,
  "A tool has a description that reaches the model whole.",
);
export const schemaSize = warning(
  "schema-size",
  OPENAI,
  "A schema stays within the limits of model APIs.",
);
export const toolCount = warning(
  "too-many-tools",
  "https://code.visualstudio.com/docs/copilot/agents/agent-tools",
  "A request to a model has at most 128 tools.",
);
export const unusableResult = warning(
  "result-for-models",
  "2025-11-25/server/tools#tool-result",
  "A tool's result can be passed to a model.",
);

export const portability = advice(
  "portable-schema",
  GEMINI,
  "The fewer keywords a schema uses, the more hosts take it.",
);
export const wording = advice(
  "describe-tools",
  CLAUDE,
  "Names and descriptions tell a model when and how to use a tool.",
);
export const annotations = advice("annotate-tools", TOOL, "Annotations say what a tool changes.");
export const context = advice(
  "save-context",
  CLAUDE_CODE,
  "Definitions and results leave the model room to work.",
);
