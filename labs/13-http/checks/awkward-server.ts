import {
  type AwkwardCase,
  awkwardIds,
  brief,
  checkGroup,
  INHERITED_NAMES,
  nearMisses,
  show,
  VERSIONS,
} from "../../../grader/author.ts";
import type * as Harness from "./harness.ts";
import { call, log, toolAnswer } from "./messages.ts";
import { startHttpServer } from "./server.ts";

/** HTTP drops the spaces at the ends of a header. */
const missesInHeader = (text: string): AwkwardCase<string>[] =>
  nearMisses(text).filter(({ value }) => value === value.trim());

const FOREIGN_HOSTS = [
  "evil.localhost",
  "localhost-evil.test",
  "local",
  "127.0.0.1.evil.test",
  "127a0b0c1",
  "127.0.0.10",
  "[::2]",
  "",
];
const FOREIGN_ORIGINS = [
  ...FOREIGN_HOSTS.map((host) => `http://${host}`),
  "http://localhost:80@evil.test",
  "http://evil.test/localhost",
  "localhost",
  "localhost:3000",
  "file://",
  "",
];

export const awkwardForServer = checkGroup({ category: "security", points: 1, awkward: true }, [
  {
    id: "lookalike-senders",
    title: "A host that only looks allowed is refused",
    about: "1",
    rule: brief(
      "Whole host names are compared, whatever the port or case. An Origin that is no URL is foreign.",
    ),
    nudge: "Splitting a URL with string methods goes wrong in many ways.",
    outline: "Let URL.canParse and new URL(...).hostname do it, and look that up with includes.",
    async run(t) {
      const { refusalOf } = t.harness<typeof Harness>();
      const allowed = ["localhost", "127.0.0.1", "[::1]"];
      async function expectStatus(status: number | undefined, headers: Record<string, string>) {
        t.note(`checkSender gets ${show(headers)}, and the list ${show(allowed)}`);
        const got = await refusalOf(headers, allowed);
        const [due, did] = [status, got].map((it) =>
          it ? `refuse with ${it}` : "let the request pass",
        );
        t.assert(
          got === status,
          `For ${show(headers)}, checkSender should ${due}, and not ${did}.`,
        );
      }
      const host = "localhost";
      await expectStatus(undefined, { host });
      await t.awkward("capitals, or another port", async () => {
        await expectStatus(undefined, { host, origin: "https://LocalHost:8443" });
        await expectStatus(undefined, { host: "[::1]", origin: "http://[::1]:1" });
      });
      await t.awkward("a Host that is missing, or looks like an allowed one", async () => {
        await expectStatus(403, {});
        await expectStatus(403, { host: "evil.test", "x-forwarded-host": host });
        for (const other of [...FOREIGN_HOSTS, "no url"]) await expectStatus(403, { host: other });
      });
      await t.awkward("an Origin that looks like an allowed one, or is no URL", async () => {
        for (const origin of FOREIGN_ORIGINS) await expectStatus(403, { host, origin });
      });
    },
  },
  {
    id: "lookalike-headers",
    title: "A session id, a user and a version are compared exactly",
    about: "6 find",
    rule: brief(
      "An id that is not the session's, or a user who is not its owner, gets 404. A version that is not listed gets 400.",
    ),
    nudge: "Is anything trimmed, cut short, or put in lower case before it is compared?",
    outline: "Use this.byId.get(id), !== for the user, and HANDSHAKE_VERSIONS.includes.",
    async run(t) {
      const user = t.random.plainName();
      const client = await (await startHttpServer(t)).openSession({ "x-user": user });
      const id = client.session["mcp-session-id"] ?? "";
      const ids = [...missesInHeader(id).slice(0, 4), ...INHERITED_NAMES.slice(0, 1)];
      const versions = [
        ...missesInHeader(VERSIONS.legacy).slice(0, 3),
        { what: "an empty version", value: "" },
      ];
      for (const [name, misses, status, about] of [
        ["mcp-session-id", ids, 404, "6 find"],
        ["x-user", missesInHeader(user).slice(0, 4), 404, "6 find"],
        ["mcp-protocol-version", versions, 400, "6 checkVersion"],
      ] as const) {
        t.about = about;
        await t.eachAwkward(misses, async (value) => {
          (await client.post(call(t), { [name]: value })).expect(
            status,
            `A call with ${name}: ${value}`,
          );
        });
      }
    },
  },
  {
    id: "any-request-id",
    title: "A request with any id gets its stream",
    category: "transport",
    about: "7",
    rule: brief("Any string or integer is an id, the empty string and 0 included."),
    nudge: "In a condition, 0 and the empty string are false. Both are valid ids.",
    outline: "Use isRequest(message), and test `answer`, not its id.",
    async run(t) {
      const { openSession, script, find } = await startHttpServer(t);
      const [client, line] = [await openSession(), log(t)];
      script.on.set("tools/call", async (asked, send) => {
        await send(line);
        return toolAnswer(t, asked);
      });
      async function expectStream(id: string | number): Promise<void> {
        const messages = await (await client.post({ ...call(t), id })).messages("The call");
        t.match(messages, [line, find({ id })?.answer], "The call's stream");
      }
      await expectStream(t.random.name());
      await t.eachAwkward(
        awkwardIds(t).filter(({ value }) => !value),
        expectStream,
      );
    },
  },
]);
