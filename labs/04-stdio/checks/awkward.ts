import { basename, dirname } from "node:path";
import {
  awkwardIds,
  awkwardTexts,
  brief,
  checkGroup,
  containing,
  EMPTY_VALUES,
  exactly,
  interleave,
  passTime,
  type Tester,
} from "../../../grader/author.ts";
import { hasClosed, launch, PATIENCE_MS, stillClosing } from "./client.ts";
import { arrivesWhole, frames, reads, readsByteByByte, WIDE_TEXT } from "./framing.ts";
import type * as Harness from "./harness.ts";
import { logsToStderr } from "./server.ts";

const jsonrpc = "2.0";

/** Writes each chunk to a new stream in a turn of its own, ends it, and checks what was read. */
async function* stream(
  t: Tester,
  chunks: (string | Buffer)[],
  messages: object[],
  codes: number[],
) {
  const input = await t.harness<typeof Harness>().openStream();
  for (const chunk of chunks) {
    await input.write(chunk);
    await t.settle();
    yield;
  }
  await input.end();
  await t.settle();
  const seen = await input.seen();
  arrivesWhole(t, seen?.delivered, exactly(messages), "The list of messages given to `deliver`");
  const refusals = codes.map((code) => ({ error: { code } }));
  t.match(seen?.refused, refusals, "The list of replies given to `refuse`");
}

const lineOf = (message: object) => `${JSON.stringify(message)}\n`;

export const awkward = checkGroup({ points: 1, awkward: true }, [
  {
    id: "awkward-lines",
    title: "Framing holds for empty values, repeated lines and two streams",
    category: "transport",
    about: "2",
    rule: brief("Messages arrive in order and unchanged, however the chunks are cut."),
    nudge: "Does your code drop, trim or share anything?",
    outline:
      'Only "\\n" ends a line. Each stream has one LineReader, and each of those one decoder.',
    async run(t) {
      const ping = { jsonrpc, id: t.random.int(1, 999), method: "ping" };
      const line = JSON.stringify(ping);
      await interleave(stream(t, [lineOf(ping)], [ping], []));

      t.about = "1";
      await t.eachAwkward(awkwardIds(t), (id) => frames(t, { jsonrpc, id, result: {} }));
      await t.eachAwkward<unknown>([...EMPTY_VALUES, ...awkwardTexts(t)], (value) =>
        frames(t, { ...ping, params: { value, _meta: { value } } }),
      );

      t.about = "2";
      const many = Array<string>(2000).fill(line);
      const cases: [string, string[], string[][]][] = [
        ["the same line many times", [`${many.join("\n")}\n`, `${line}\n`], [many, [line]]],
        ["an empty chunk", ["{", "", "}\n", ""], [[], [], ["{}"], []]],
        ["short lines that are no objects", ["0\nx\n[]\n"], [["0", "x", "[]"]]],
        ["a carriage return inside a line", ["{\r", "\r}\n"], [[], ["{\r\r}"]]],
        ["a cut inside CRLF", ["{}\r", "\n{", "}\r\n"], [[], ["{}"], ["{}"]]],
        ["a cut beside a space", ['0\n"a ', " ", ' b"\n'], [["0"], [], ['"a   b"']]],
      ];
      for (const [what, chunks, lines] of cases)
        await t.awkward(what, () => reads(t, chunks, lines));
      await t.awkward("a combining accent and U+FEFF", () => readsByteByByte(t, '"e\u0301\ufeff"'));
      await t.awkward("two readers at once", () => readsByteByByte(t, '"é🦉"', 2));

      t.about = "3 readMessages";
      const messages = [
        { jsonrpc, id: 0, method: "ping" },
        { jsonrpc, method: t.random.name() },
        { jsonrpc, id: "", result: {} },
        { jsonrpc, id: 1, error: { code: -1, message: "" } },
        ping,
        ping,
      ];
      await t.awkward("every kind of message, each after a bad line", () => {
        const chunk = messages.map((message) => `{\n${lineOf(message)}`).join("");
        const codes = [...messages.map(() => -32700), -32600, -32600];
        return interleave(stream(t, [chunk, "null\n0\n"], messages, codes));
      });
      await t.awkward("a stream that ends with no newline", () =>
        interleave(stream(t, [lineOf(ping) + line], [ping], [])),
      );
      await t.awkward("two streams at once, which need a LineReader each", () => {
        const halves = [1, 2].map(() => {
          const message = { jsonrpc, method: t.random.name(), params: { text: WIDE_TEXT } };
          const bytes = Buffer.from(lineOf(message));
          const cut = bytes.indexOf("params");
          return stream(t, [bytes.subarray(0, cut), bytes.subarray(cut)], [message], []);
        });
        return interleave(...halves);
      });
    },
  },
  {
    id: "imported-console",
    title: 'Code that imports "node:console" logs to stderr too',
    category: "wire-fidelity",
    about: "4",
    rule: brief("`protectStdout` also covers code that you did not write."),
    nudge: "A new global console leaves the old object as it was, and a library may hold that one.",
    outline: "`Object.assign(console, new Console(process.stderr))`",
    run: (t) =>
      t.awkward('a library with `import console from "node:console"`', () =>
        logsToStderr(t, "library", ["log", "info", "debug"]),
      ),
  },
  {
    id: "awkward-shutdown",
    title: "close works twice, after SIGTERM alone, and for a server that is gone",
    category: "lifecycle",
    about: "7",
    rule: brief(
      "Every call of `close` resolves when the process is gone: no sooner, and no later.",
    ),
    nudge: "An event that has been emitted does not come again. A resolved promise stays resolved.",
    outline: "Keep no flag of your own, and wait only for `this.gone`.",
    async run(t) {
      const harness = t.harness<typeof Harness>();
      const [name, hostOnly, text] = [t.random.plainName(), t.random.plainName(), t.random.text()];
      const env = (await harness.environmentWith(name, text, hostOnly)) as NodeJS.ProcessEnv;
      const [args, cwd] = [[text, "", "$x"], dirname(t.sandbox.controlledServer)];
      const { client, server } = await launch(t, { args, env, cwd });
      const first = await client.startClosing();
      await stillClosing(t, client, first, [], "right after close()");

      await t.awkward("a command with its own args, env and cwd", async () => {
        const given = { args, env: { [name]: text, [hostOnly]: undefined } };
        t.match(server, { ...given, cwd: containing(basename(cwd)) }, "What the server was given");
      });
      await passTime(t, client, PATIENCE_MS);
      const second = await client.startClosing();
      await t.awkward("a second close() during the first", () =>
        stillClosing(t, client, second, ["SIGTERM"], "by then"),
      );
      await t.awkward("a server that leaves after SIGTERM", async () => {
        server.exit(1);
        for (const closing of [first, second]) await hasClosed(t, client, closing);
      });
      await t.awkward("a server that never started", async () => {
        const absent = await harness.launch({ command: `./${t.random.plainName()}` });
        await absent.ended();
        await hasClosed(t, absent, await absent.startClosing());
      });
      await t.awkward("a server that is gone already", async () =>
        hasClosed(t, client, await client.startClosing()),
      );
    },
  },
]);
