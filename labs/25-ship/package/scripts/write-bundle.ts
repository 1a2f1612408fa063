// Given: `npm run bundle` runs this in the package's folder.

import { writeFileSync } from "node:fs";
import { makeBundle } from "./make-bundle.ts";

writeFileSync("tickets.mcpb", await makeBundle("."));
console.log("Wrote tickets.mcpb");
