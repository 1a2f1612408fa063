// `node mcplab run doc-client`: your client uses lab 06's server, over real stdio.

import { DocClient } from "./doc-client.ts";
import { docServer } from "./launch.ts";

// `withClient` is the last TODO, and the demo should work before that.
const transport = docServer();
const client = await DocClient.connect(transport);
try {
  const doc_id = "plan.md";
  const tour = {
    "The tools": async () => (await client.listTools()).map(({ name }) => name),
    "An edit": () => client.callTool("edit_document", { doc_id, old_str: "June", new_str: "July" }),
    "A tool error, which is a result": () => client.callTool("read_doc_contents", { doc_id: "?" }),
    "A JSON resource, parsed": () => client.readResource("docs://documents"),
    "A text resource, as it is": () => client.readResource(`docs://documents/${doc_id}`),
    "A prompt, filled in": () => client.getPrompt("format", { doc_id }),
    'What "re" could become': () =>
      client.complete({
        ref: { type: "ref/prompt", name: "format" },
        argument: { name: "doc_id", value: "re" },
      }),
  };
  for (const [title, step] of Object.entries(tour)) {
    console.log(`\n${title}`);
    try {
      console.dir(await step(), { depth: null });
    } catch (error) {
      // An unfilled TODO throws. Continue, so that you can try each method once it is written.
      console.error(`This step failed. ${error}`);
      process.exitCode = 1;
    }
  }
} finally {
  await transport.close();
}
