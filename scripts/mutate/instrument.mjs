// Runs under a newer Node, from the folder that Stryker is installed in: files in, mutants out.

import { text } from "node:stream/consumers";
// @ts-expect-error: fetched on demand
import { Instrumenter } from "@stryker-mutator/instrumenter";

const silent = new Proxy({}, { get: () => () => false });
const files = JSON.parse(await text(process.stdin));
const options = { plugins: null, excludedMutations: [], ignorers: [] };
const { mutants } = await new Instrumenter(silent).instrument(files, options);
console.log(JSON.stringify(mutants));
