import { expect, test } from "vitest";
import { anyString, deferred } from "../../grader/author.ts";
import { Conversation } from "../../grader/engine/converse/conversation.ts";
import { Random } from "../../grader/engine/converse/random.ts";
import { Wire } from "../../grader/engine/converse/wire.ts";
import { serverConnection } from "../../grader/rig/harness/server.ts";
import { edited, graded, withStatus } from "../support/code.ts";

const newWire = (role) => new Wire(new Conversation(new Random(1, "rig")), role);
const PING = '{"jsonrpc":"2.0","id":1,"method":"ping"}';

test("gives returns a result that fits, and names the difference in one that does not", async () => {
  const wire = newWire("server");
  wire.connect((text) => {
    const { id, params } = JSON.parse(text);
    wire.receive(JSON.stringify({ jsonrpc: "2.0", id, result: params }));
  });
  expect(await wire.gives("echo", { a: "b" }, { a: anyString })).toEqual({ a: "b" });
  await expect(wire.gives("echo", { a: 7 }, { a: anyString })).rejects.toThrow(
    "The result of echo is wrong: a should be a string, but is 7.",
  );
});

test("expect fails for other params, and does not wait for a message that fits", async () => {
  const wire = newWire("client");
  wire.receive('{"jsonrpc":"2.0","method":"note","params":{"a":1}}');
  await expect(wire.expect("note", { a: 2 })).rejects.toThrow("params.a should be 2, but is 1");
});

test("a connection passes on just the extras that it was asked for", async () => {
  const seen = [];
  const response = deferred();
  const handle = (_message, extras) => {
    seen.push(extras);
    return response.value;
  };
  const connection = serverConnection(
    () => ({ handle }),
    () => {},
  );
  const both = [connection.deliver(PING), connection.deliver(PING, { signal: true, marker: "m" })];
  connection.abort();
  expect(seen).toEqual([undefined, { marker: "m", signal: expect.any(AbortSignal) }]);
  expect(seen[1].signal.aborted).toBe(true);
  expect(connection.unfinished()).toBe(2);
  response.put();
  await Promise.all(both);
  expect(connection.unfinished()).toBe(0);
});

test("in lab 03, a reply overtakes its send only where the check arranges that", async () => {
  const code = edited("03-client", {
    file: "peer.ts",
    from: "const answer = this.expect(id, options?.signal);",
    to: "await this.transport.send(request(id, method, params), options); return this.expect(id, options?.signal);",
  });
  const only = ["request", "initialize", "call-tool", "list-cached", "early-answer"];
  expect(withStatus(await graded("03-client", code, { only }), "fail")).toEqual(["early-answer"]);
});
