import {
  brief,
  checkGroup,
  deferred,
  exactly,
  JSON_TYPE,
  legacy,
  parseJson,
} from "../../../grader/author.ts";
import { awkwardText, bytesOf, call, request } from "./messages.ts";
import { postChunks, startHttpServer } from "./server.ts";

const SECURITY = "basic/transports#security-warning";

export const senders = checkGroup({ category: "security", points: 3, about: "1" }, [
  {
    id: "origin",
    title: "A foreign Origin gets 403",
    rule: legacy(SECURITY, "A request whose Origin is present and not allowed gets 403."),
    nudge: "An Origin is a URL. Which part of it says whose page this is?",
    outline:
      'If there is an Origin: test it with URL.canParse, which fails for "null". Then look up new URL(origin).hostname in `allowed`. Compare whole names: localhost.evil.example is foreign. Otherwise throw a Refusal with 403.',
    async run(t) {
      const { client } = await startHttpServer(t);
      const from = (origin?: string) => client.send("GET", { path: "/door", headers: { origin } });
      (await from()).expect(204, "A request without an Origin");
      for (const origin of [`http://localhost:${t.random.int(2000, 9000)}`, "http://[::1]"]) {
        (await from(origin)).expect(204, `The Origin ${origin}`);
      }
      const foreign = `${t.random.plainName()}.test`;
      const lookalikes = [`http://localhost.${foreign}`, `http://${foreign}.notlocalhost`];
      for (const origin of [`https://${foreign}`, ...lookalikes, "null"]) {
        (await from(origin)).expect(403, `The Origin ${origin}`);
      }
    },
  },
  {
    id: "host",
    title: "A foreign Host gets 403, as after DNS rebinding",
    rule: brief("The Host must be an allowed name too, also when the Origin agrees with it."),
    nudge: "After rebinding, a page talks to its own domain, and its GETs carry no Origin.",
    outline:
      "Put http:// before the Host, parse that as a URL, and look up its hostname in `allowed`. Never compare the Origin with the Host: after rebinding, both name the attacker.",
    async run(t) {
      const [own, foreign] = [`${t.random.plainName()}.test`, `${t.random.plainName()}.test`];
      const { client } = await startHttpServer(t, { allowedHosts: [own, "[::1]"] });
      const get = (host: string, origin?: string) =>
        client.send("GET", { path: "/door", headers: { host, origin } });
      for (const host of [own, `${own.toUpperCase()}:8080`, "[::1]:3000"]) {
        (await get(host, `https://${own}`)).expect(204, `The allowed Host ${host}`);
      }
      (await get(foreign, `http://${foreign}`)).expect(
        403,
        "A foreign Origin that equals the Host",
      );
      (await get(foreign, `https://${own}`)).expect(403, "A foreign Host with an allowed Origin");
      (await get(own, "http://localhost")).expect(
        403,
        "An Origin that is not on this server's list",
      );
      for (const host of [foreign, `${own}.${foreign}`, "localhost"]) {
        (await get(host)).expect(403, `The Host ${host}, which is not on this server's list,`);
      }
    },
  },
]);

export const bodies = checkGroup({ points: 2, about: "2 readBody" }, [
  {
    id: "body",
    title: "A body is read whole, however it is split into chunks",
    category: "transport",
    rule: legacy("basic/transports", "Messages are encoded in UTF-8."),
    nudge: "A chunk may end in the middle of a character.",
    outline:
      'Return a Promise. Keep the Buffer of each "data" event in an array. On "end", Buffer.concat them and decode once, as UTF-8.',
    async run(t) {
      const url = new URL("/read", (await startHttpServer(t)).client.url);
      const bodyOf = (name: string) =>
        Buffer.from(JSON.stringify(request(t, "tools/call", { name }), null, 1));
      const [one, other] = [bodyOf(awkwardText(t)), bodyOf(awkwardText(t))];
      async function expectRead(posting: Promise<Response>, sent: Buffer, what: string) {
        const reply = await posting;
        t.assert(reply.status === 200, `${what} was refused with ${reply.status}.`);
        const body = parseJson(await t.blame(reply.text(), "Reading the body"));
        t.match(body?.read, exactly(parseJson(String(sent))), "The message that readMessage gave");
      }
      // Each is cut within the bytes of one character.
      const slow = postChunks(t, url, [one.subarray(0, one.indexOf("😀") + 2)]);
      const start = other.indexOf("é");
      const chunks = [
        other.subarray(0, start),
        ...bytesOf(other.subarray(start, start + 12)),
        other.subarray(start + 12),
      ];
      await t.settle();
      await expectRead(
        postChunks(t, url, [...chunks, null]),
        other,
        "A good message in small chunks",
      );
      slow.more(one.subarray(one.indexOf("😀") + 2), null);
      await expectRead(slow, one, "A good message, during which another one came,");
    },
  },
  {
    id: "bad-body",
    title: "A body that is not a message is refused",
    category: "error-codes",
    about: "2 readMessage",
    rule: brief(
      "Another media type gets 415. A bad message gets 400, with the error from parse. A body that is cut short is a 400 too.",
    ),
    nudge: "`parse` has already written the JSON-RPC error for you.",
    outline:
      'Unless mediaType of the Content-Type is JSON_TYPE, throw a Refusal with 415. Parse the text from readBody, and throw new Refusal(400, parsed.reply) if that fails. In readBody, reject with a 400 Refusal on the request\'s "error" event.',
    async run(t) {
      const { client, script } = await startHttpServer(t);
      const post = (type: string | undefined, body: object | string) =>
        client.send("POST", { path: "/read", headers: { "content-type": type }, body });
      const type = "Application/JSON; charset=utf-8";
      (await post(type, call(t))).expect(200, `A message sent as ${type}`);
      for (const other of [
        "text/plain",
        `${JSON_TYPE}-seq`,
        `text/plain; ${JSON_TYPE}`,
        undefined,
      ]) {
        (await post(other, call(t))).expect(
          415,
          `A body with the Content-Type ${other ?? "left out"}`,
        );
      }
      const id = t.random.int(1, 999);
      for (const [what, body, code, ownId] of [
        ["An empty body", "", -32700],
        ["A request whose method is a number", { jsonrpc: "2.0", id, method: 1 }, -32600, { id }],
        ["Broken JSON", `{"${t.random.plainName()}":`, -32700],
        ["A batch", [call(t), call(t)], -32600],
      ] as const) {
        const reply = (await post(type, body)).expect(400, what);
        t.match(
          await reply.next("the error"),
          { ...ownId, error: { code } },
          "The body of the 400",
        );
      }

      const reading = deferred<() => Promise<unknown>>();
      script.onReading = reading.put;
      const connection = new AbortController();
      postChunks(t, new URL("/cut", client.url), [Buffer.from("{")], connection.signal);
      const refusal = await t.until(reading.value, "a POST to reach readMessage");
      t.about = "2 readBody";
      t.note("a sender disconnects in the middle of its body");
      connection.abort();
      const status = await t.until(refusal(), "readMessage to refuse a body that was cut short");
      t.assert(
        status === 400,
        'On the request\'s "error", readBody should reject with a 400 Refusal.',
      );
    },
  },
  {
    id: "body-limit",
    title: "A body past the limit gets 413 at once",
    category: "security",
    rule: brief("As soon as more than maxBytes have come, the request gets 413."),
    nudge: "A sender who never stops never reaches the end event.",
    outline:
      'Add up chunk.length in the "data" listener, and do not rely on Content-Length. Once the sum is over maxBytes, keep no more chunks, and reject from there with a 413 Refusal.',
    async run(t) {
      const body = Buffer.from(JSON.stringify(request(t, "€".repeat(t.random.int(100, 400)))));
      const { client } = await startHttpServer(t, { maxBodyBytes: body.length });
      const url = new URL("/read", client.url);
      const chunks = t.random.chunks(body, 4);
      const fits = await postChunks(t, url, [...chunks, null]);
      t.assert(fits.status === 200, `A body of exactly the limit was refused with ${fits.status}.`);
      for (const end of [[null], []]) {
        const { status } = await postChunks(t, url, [...chunks, Buffer.from(" "), ...end]);
        t.assert(status === 413, `One byte past the limit should get 413, but got ${status}.`);
      }
    },
  },
]);
