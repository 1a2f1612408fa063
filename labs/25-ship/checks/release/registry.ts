// TODO 6: the entry for the MCP Registry.

import {
  anyText,
  brief,
  type Check,
  fieldsOf,
  itemsOf,
  type JsonObject,
  oneOf,
  satisfying,
  show,
  type Tester,
  textOf,
} from "../../../../grader/author.ts";
import { DEFAULT_MAX_SEATS, KEY, MAX_SEATS } from "./hosting.ts";
import { readJson } from "./project.ts";

const PLACE = { about: "package/server.json", task: "TODO 6: package/server.json" };

function npmEntry(t: Tester): JsonObject {
  const { packages } = readJson(t, "server.json");
  const entries = itemsOf(packages).filter((entry) => entry?.registryType === "npm");
  t.assert(
    entries.length === 1,
    `"packages" should have one entry whose registryType is "npm", but has ${entries.length}.`,
  );
  return fieldsOf(entries[0]);
}

export const registry: Check[] = [
  {
    id: "registry-valid",
    title: "server.json has the form that the registry demands",
    category: "wire-fidelity",
    points: 2,
    ...PLACE,
    rule: brief(
      "server.json is valid by the registry's schema of 2025-12-11, with exact versions.",
    ),
    nudge: "The name says who owns the server. An entry is never edited, so it names one release.",
    outline:
      "Use io.github.USER/tickets, a description of up to 100 characters, and exact versions.",
    async run(t) {
      const { parse, serverJson } = await t.graderWork(import("./formats.ts"));
      const refuse = (problems: string) => t.fail(`server.json is not valid. ${problems}`);
      parse(serverJson, readJson(t, "server.json"), refuse);
    },
  },
  {
    id: "registry-agrees",
    title: "server.json and package.json name each other",
    category: "wire-fidelity",
    points: 2,
    ...PLACE,
    rule: brief("mcpName is the entry's name, and the entry has the package's name and version."),
    nudge: "The registry looks in your npm package for proof that it belongs to this entry.",
    outline:
      'Copy the "name" of server.json into package.json as "mcpName". Copy the package\'s name ' +
      'into "identifier", and its version into both of the entry\'s versions.',
    async run(t) {
      const entry = readJson(t, "server.json");
      const own = t.match(
        readJson(t, "package.json"),
        { name: anyText, version: anyText },
        "package.json",
      );
      const { name: identifier, version } = own;
      const registryBaseUrl = oneOf(undefined, "https://registry.npmjs.org");
      const wanted = { identifier, version, transport: { type: "stdio" }, registryBaseUrl };
      t.match(npmEntry(t), wanted, "For this package.json, the npm entry of server.json");
      t.match(entry, { name: anyText, version }, "For this package.json, server.json");
      t.about = "package/package.json";
      t.match(own, { mcpName: entry.name }, "For this server.json, package.json");
    },
  },
  {
    id: "registry-settings",
    title: "server.json tells a host what to ask the user for",
    category: "security",
    points: 2,
    ...PLACE,
    rule: brief("Both variables are described. The key is required and secret, and has no value."),
    nudge: "A host builds its form from this list, and everyone can read the list.",
    outline:
      'In "environmentVariables", give each variable a name and a description. Give only the key ' +
      '"isRequired": true and "isSecret": true, and give it no "value" or "default".',
    async run(t) {
      const variables = itemsOf(npmEntry(t).environmentVariables);
      const names = variables.map((it) => textOf(it?.name));
      t.assert(
        names.length === 2 && names.includes(KEY) && names.includes(MAX_SEATS),
        `"environmentVariables" should name ${KEY} and ${MAX_SEATS}, but names ${show(names)}.`,
      );
      const notPublished = satisfying("left out, since everyone can read it", (it) => !it);
      const unset = satisfying("left out or false", (it) => !it);
      const wanted = {
        [KEY]: {
          isRequired: true,
          isSecret: true,
          value: notPublished,
          default: notPublished,
          format: oneOf(undefined, "string"),
        },
        [MAX_SEATS]: {
          isRequired: unset,
          isSecret: unset,
          value: satisfying("left out, so that the user may set it", (it) => it === undefined),
          default: oneOf(undefined, String(DEFAULT_MAX_SEATS)),
          format: oneOf(undefined, "number", "string"),
        },
      };
      for (const [name, fields] of Object.entries(wanted)) {
        const variable = variables.find((it) => it?.name === name);
        t.match(variable, { description: anyText, ...fields }, `The entry for ${name}`);
      }
    },
  },
];
