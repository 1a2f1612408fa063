import { expect, test } from "vitest";
import { Conversation } from "../grader/engine/converse/conversation.ts";
import { Failure } from "../grader/engine/converse/failure.ts";
import { Random } from "../grader/engine/converse/random.ts";
import { Wire } from "../grader/engine/converse/wire.ts";
import { openServer } from "../grader/rig/opened-server.ts";
import { uriOf } from "../labs/06-doc-server/checks/library.ts";

/** A server that answers each request with what `resultFor` gives for its params. */
function serverThatGives(resultFor) {
  const t = new Conversation(new Random(1, "opened"));
  const wire = new Wire(t, "server").connect((text) => {
    const { id, params } = JSON.parse(text);
    if (id) wire.receive(JSON.stringify({ jsonrpc: "2.0", id, result: resultFor(params) }));
  });
  return openServer(t, wire, "legacy");
}

test("an item is found on a later page, also behind the empty cursor", async () => {
  const wanted = { name: "b", title: "B" };
  const server = await serverThatGives((params) =>
    params?.cursor === "" ? { tools: [wanted] } : { tools: [{ name: "a" }], nextCursor: "" },
  );
  expect(await server.mustList("tools", "b")).toEqual(wanted);
});

test("a list that never ends is the student's failure", async () => {
  const server = await serverThatGives(() => ({ tools: [], nextCursor: "more" }));
  await expect(server.allPages("tools")).rejects.toThrow(/still has a nextCursor after 500 pages/);
});

test.each([[undefined], [null], ["echo"], [{}], [[null]]])(
  "the list %j is the student's failure",
  async (tools) => {
    const server = await serverThatGives(() => ({ tools }));
    const error = await server.allPages("tools").catch((thrown) => thrown);
    expect(error).toBeInstanceOf(Failure);
    expect(error.message).toMatch(/tools\/list is wrong: tools should be a list/);
  },
);

test("an outside server's document id with half a surrogate pair still gets a URI", () => {
  expect(uriOf("a b\ud800")).toBe("docs://documents/a%20b%EF%BF%BD");
});
