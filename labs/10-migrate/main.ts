// The program that a host starts. Its one optional argument is a JSON object of parts and counts
// to serve in place of the samples, which is how the grader supplies a stock of its own.
import { sampleStock } from "./stock.ts";
import { serveStockroom } from "./stockroom.ts";

const [json] = process.argv.slice(2);
await serveStockroom(json ? new Map(Object.entries<number>(JSON.parse(json))) : sampleStock());
