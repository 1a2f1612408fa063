import {
  brief,
  checkGroup,
  exactly,
  type Json,
  jsonRpc,
  oneOf,
  parseJson,
  show,
  type Tester,
  textOf,
} from "../../../grader/author.ts";
import type * as Harness from "./harness.ts";

async function memoryPair(t: Tester) {
  const events: { event: Json; message: Json }[] = [];
  const pair = await t.harness<typeof Harness>().memoryPair((event, text) => {
    t.note(`${textOf(event)} ${typeof text === "string" ? text : show(text)}`);
    events.push({ event, message: parseJson(textOf(text)) });
  });
  /** What has happened since the last look. */
  async function look() {
    await t.settle();
    return events.splice(0);
  }
  /** Sends a fresh message, which must cross as text and arrive as a copy. */
  async function crosses(from: "left" | "right", fields?: object) {
    const params = { text: `${t.random.text()}\n`, none: null, list: [] };
    const message = { jsonrpc: "2.0", ...(fields ?? { id: 0, method: t.random.name(), params }) };
    await pair.send(from, message);
    const steps = [`${from} sent`, `${from === "left" ? "right" : "left"} got`];
    const seen = await look();
    const order = seen.map(({ event }) => event);
    t.match(order, steps, "What the transport did");
    const whole = { message: exactly(message) };
    t.match(seen, [whole, whole], "What crossed");
  }
  return { pair, look, crosses };
}

export const transport = checkGroup({ category: "transport", points: 1, about: "1 send" }, [
  {
    id: "memory-text",
    title: "The in-memory transport carries text, both ways",
    points: 2,
    rule: brief("A message is serialised, transmitted, and parsed again at the other end."),
    nudge: "`transmit` takes text to the other end's `receive`.",
    outline:
      "In `send`, throw unless `this.open`, and then call this.transmit(JSON.stringify(message)). In `receive`, `parse` the text. Give a message to `this.receiver.message`, and transmit a refusal's `reply` as JSON text.",
    async run(t) {
      const { crosses } = await memoryPair(t);
      await crosses("left");
      await crosses("right");
      await crosses("right", { id: 0, result: {} });
      const notification = { method: t.random.name() };
      await crosses("left", notification);
      await crosses("left", notification);
    },
  },
  {
    id: "memory-refusal",
    title: "Bad text is refused to its sender, and never delivered",
    category: "error-codes",
    about: "1 receive",
    rule: jsonRpc("error_object", "Invalid JSON is answered with -32700."),
    nudge: "`parse` has already written the reply. Who should get it?",
    outline: "If the text is refused, transmit `parsed.reply` from the end that received it.",
    async run(t) {
      const { pair, look, crosses } = await memoryPair(t);
      const [noId, id] = [oneOf(undefined, null), t.random.int(1, 999)];
      const refusals = [
        [`{"method":"${t.random.name()}`, { id: noId, error: { code: -32700 } }],
        [`{"jsonrpc":"2.0","id":${id},"method":7}`, { id, error: { code: -32600 } }],
        ["[]", { id: noId, error: { code: -32600 } }],
        ["", { id: noId, error: { code: -32700 } }],
      ] as const;
      for (const [text, message] of refusals) {
        await pair.transmit(text);
        const seen = await look();
        const order = seen.map(({ event }) => event);
        t.match(order, ["left sent", "right sent", "left got"], "What the transport did");
        t.match(seen[1]?.message, message, "The refusal");
      }
      await crosses("left");
    },
  },
  {
    id: "memory-closed",
    title: "A closed transport refuses to send",
    rule: brief("send rejects once either end has closed."),
    nudge: "If a message were dropped silently, how long would its sender wait?",
    outline: "Throw from `send` unless `this.open`.",
    async run(t) {
      const { pair, look, crosses } = await memoryPair(t);
      await crosses("left");
      await pair.close();
      const ping = { jsonrpc: "2.0", method: "ping", id: 1 };
      await t.rejection(pair.send("left", ping), "send after close");
      await t.rejection(pair.send("right", { ...ping, id: undefined }), "send after close");
      t.match(await look(), [], "What the closed transport did");

      t.about = "1 receive";
      const closing = await memoryPair(t);
      t.note("another pair closes while this text is on its way");
      await closing.pair.transmitAndClose(JSON.stringify(ping));
      const arrived = (await closing.look()).some(({ event }) => event === "right got");
      t.assert(arrived, "Text that was sent before the close should still arrive.");
    },
  },
]);
