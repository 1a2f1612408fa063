// Which variables each host fills in, and where.

import type { Finding } from "../../findings.ts";
import type { HostId } from "../../hosts.ts";
import type { ServerEntry, Setting } from "./entry.ts";
import * as rules from "./rules.ts";

const VARIABLE = /\$\{[^}]+\}|\$[A-Z_][A-Z\d_]+|%[A-Z_][A-Z\d_]{2,}%/g;
const FOLDER = "workspaceFolder\\w*|userHome|pathSeparator|/";
const SYNTAX: Record<HostId, { expands?: RegExp; advice: string }> = {
  "claude-desktop": { advice: 'Write the value in "env", and have the server read it there.' },
  "claude-code": { expands: /^\$\{\w+(:-.*)?\}$/, advice: `Write \${NAME}.` },
  vscode: {
    expands: new RegExp(`^\\$\\{(\\w+:[^-].*|cwd|${FOLDER})\\}$`),
    advice: `Write \${env:NAME} or \${input:id}.`,
  },
  cursor: { expands: new RegExp(`^\\$\\{(env:.+|${FOLDER})\\}$`), advice: `Write \${env:NAME}.` },
};

export const hasVariable = (text: string) => text.search(VARIABLE) >= 0;

export function* variableFindings(entry: ServerEntry, setting: Setting): Generator<Finding> {
  const { command = "", args = [], env = {}, url = "", headers = {} } = entry;
  const { format, inputs, at } = setting;
  const { expands, advice } = SYNTAX[format];
  // This bridge expands ${NAME} in its own arguments.
  const isBridge = args.some((arg) => arg.startsWith("mcp-remote"));
  const fields = {
    command: variablesIn([command]),
    args: variablesIn(isBridge ? [] : args),
    env: variablesAmongSecrets(Object.values(env)),
    url: variablesAmongSecrets([url]),
    headers: variablesAmongSecrets(Object.values(headers)),
  };
  for (const [field, variables] of Object.entries(fields)) {
    for (const variable of variables) {
      const name = variable.slice(2, -1);
      if (!expands?.test(variable)) {
        const message = `This host passes ${variable} on as it stands. ${advice}`;
        yield rules.envNotExpanded(message, at(field));
      } else if (name.startsWith("input:") && !inputs.includes(name.slice("input:".length))) {
        yield rules.envNotExpanded(`${variable} names no id under "inputs".`, at(field));
      } else if (format === "claude-code" && /^(?!CLAUDE_)\w+$/.test(name) && !process.env[name]) {
        const message = `${variable} is not set here, and has no default. It must be set where the host starts.`;
        yield rules.unsetVariable(message, at(field));
      }
    }
  }
  // `docker run -e NAME` and `--token-env NAME` do want the name.
  const name = args.find(
    (arg, index) => Object.hasOwn(env, arg) && !/^-e$|^-.*(env|var)/.test(args[index - 1] ?? ""),
  );
  if (!name) return;
  const message = `The server gets the word ${name} as an argument, not that variable's value. Have it read its environment.`;
  yield rules.envNotExpanded(message, at("args"));
}

function variablesIn(values: string[]): string[] {
  return values.flatMap((it) => it.match(VARIABLE) ?? []);
}

/** A password may have a $ in it, so a variable with no braces counts only as the whole value. */
function variablesAmongSecrets(values: string[]): string[] {
  return values.flatMap((value) =>
    variablesIn([value]).filter(
      (it) => it.startsWith("${") || it === value.replace(/^Bearer /, ""),
    ),
  );
}
