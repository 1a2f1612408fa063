// The program that a host starts. Its one optional argument is a JSON object of ids and texts to
// serve in place of the samples, which is how the grader supplies documents of its own.
import { serveDocuments } from "./doc-server.ts";
import { sampleDocuments } from "./documents.ts";

const [json] = process.argv.slice(2);
serveDocuments(json ? new Map(Object.entries<string>(JSON.parse(json))) : sampleDocuments());
