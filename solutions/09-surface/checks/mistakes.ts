import type { Mistake } from "../../../tests/support/code.ts";

type Edit = Pick<Mistake, "from" | "to" | "also">;

const wrong = (file: string) => (slug: string, check: string, says: RegExp, edit: Edit) => ({
  slug,
  file,
  fails: [check],
  says,
  ...edit,
});
const map = wrong("surface.ts");
const desk = wrong("helpdesk.ts");

export default [
  map("false-flag-claimed", "claims", /What claimsOf returned/, {
    from: "value === true",
    to: "value !== undefined",
  }),
  map("bare-capability-dropped", "claims", /What claimsOf returned/, {
    from: "    name,\n",
    to: "    ...(Object.keys(flags).length ? [name] : []),\n",
  }),
  map("prompt-by-title", "identifiers", /page of prompts/, {
    from: "prompts.map(({ name }) => name)",
    to: "prompts.map(({ name, title }) => title ?? name)",
  }),
  map("resource-by-name", "identifiers", /page of resources/, {
    from: "({ uri }) => uri",
    to: "({ name }) => name",
  }),
  map("sdk-list-trusts-claims", "unclaimed-page", /did not claim/, {
    from: 'client.request({ method: "prompts/list", params })',
    to: "client.listPrompts(params)",
  }),
  map("next-cursor-ignored", "all-pages", /whole list of tools/, {
    from: "cursor = page.nextCursor;",
    to: "",
  }),
  map("empty-cursor-ends-list", "all-pages", /whole list of tools/, {
    from: "if (cursor === undefined) return",
    to: "if (!cursor) return",
  }),
  map("pages-without-limit", "endless-list", /more than 100 pages/, {
    from: "pages < MAX_PAGES",
    to: "",
  }),
  map("part-passed-as-whole", "endless-list", /should fail/, {
    from: "throw new Error(`The list of ${list} has not ended after ${MAX_PAGES} pages`);",
    to: "return items;",
  }),
  map("rpc-error-ignored", "no-such-list", /should fail, but it gave null/, {
    from: "isUnknown && pages === 0",
    to: "pages === 0",
  }),
  map("missing-list-as-empty", "no-such-list", /after -32601/, {
    from: "pages === 0) return null",
    to: "pages === 0) return []",
  }),
  map("empty-called-broken", "standing", /standingOf\(true, \[\]\)/, {
    from: 'listed ? "empty" : "broken"',
    to: '"broken"',
  }),
  map("map-calls-tools", "whole-map", /only lists/, {
    from: "  function assess(",
    to: "await client.callTool({ name: tools[0] }).catch(() => {});\nfunction assess(",
  }),
  map("null-flattened", "empty-claim", /should be "broken", but is "empty"/, {
    from: "served.length > 0 ? served.flat() : null",
    to: "served.flat()",
  }),
  map("only-claimed-lists-asked", "undeclared", /has\.prompts/, {
    from: 'wholeList(client, "prompts")',
    to: 'claims.includes("prompts") ? wholeList(client, "prompts") : null',
  }),
  map("templates-not-counted", "templates-only", /should be "backed"/, {
    from: '"resources", resources, resourceTemplates',
    to: '"resources", resources',
  }),
  map("stated-total-believed", "stated-total", /tools\.count/, {
    from: 'assess("tools", tools)',
    to: '{ standing: "backed", count: (await client.request({ method: "tools/list" })).total }',
  }),
  desk("copied-not-moved", "desk-data", /queue_sizes is a tool, which the model controls/, {
    from: "  addTools(server, desk);",
    to: 'addTools(server, desk); server.registerTool("queue_sizes", {}, () => toolResult(""));',
  }),
  desk("resource-read-once", "desk-data", /after a ticket was closed/, {
    from: "(uri) => contents(uri, JSON_TYPE, JSON.stringify(desk.queueSizes()))",
    to: "((text) => (uri) => contents(uri, JSON_TYPE, text))(JSON.stringify(desk.queueSizes()))",
  }),
  desk("missing-resource-as-crash", "desk-ticket", /-32603/, {
    from: "new ResourceNotFoundError(uri.href)",
    to: 'new Error("No ticket")',
  }),
  desk("uri-made-up", "desk-ticket", /not listed.*tickets:/, {
    from: "helpdesk://ticket/{id}",
    to: "tickets://{id}",
  }),
  desk("optional-argument-required", "desk-workflows", /listing of draft_reply/, {
    from: ".optional()",
    to: "",
  }),
  desk("every-read-a-resource", "desk-tools", /search_tickets is a resource/, {
    from: "helpdesk://refund_policy",
    to: "helpdesk://search_tickets",
  }),
  {
    slug: "prompt-content-string",
    file: "helpdesk.ts",
    from: 'role: "user", content: { type: "text", text }',
    to: 'role: "user", content: text',
    fails: ["wire-rules", "desk-workflows"],
    says: /prompts\/get/,
  },
  desk("stdout-logging", "wire-rules", /"closing".*stderr/, {
    from: "desk.close(",
    to: 'console.log("closing"); desk.close(',
  }),
  desk("failure-without-iserror", "desk-tools", /unknown id.*isError/, {
    from: "desk.close(",
    to: 'if (!desk.find(id)) return toolResult("No such ticket"); desk.close(',
  }),
  desk("result-without-content", "desk-tools", /search_tickets finds/, {
    from: "toolResult(JSON.stringify(desk.search(query)))",
    to: "({ tickets: desk.search(query) })",
  }),
  desk("registered-twice", "desk-data", /already registered/, {
    from: "  addPrompts(server, desk);",
    to: "addPrompts(server, desk); addPrompts(server, desk);",
  }),
] satisfies Mistake[];
