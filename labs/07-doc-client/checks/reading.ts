import {
  brief,
  checkGroup,
  containing,
  exactly,
  inBothEras,
  modern,
  Refusal,
  type Speaks,
  satisfying,
  type Tester,
} from "../../../grader/author.ts";
import { connected } from "./connected.ts";

/** Serves one item for each call of `read`. */
export async function reader(t: Tester, speaks: Speaks) {
  let answer: unknown;
  const on = { "resources/read": () => answer };
  const { server, client } = await connected(t, { speaks, resources: [], on });
  return async (uri: string, contents: object[] | Refusal) => {
    answer = contents instanceof Refusal ? contents : { contents };
    const got = await client.readResource(uri);
    t.match(server.asked("resources/read").at(-1), { uri }, "The last resources/read");
    return got;
  };
}

export const someUri = (t: Tester) => `docs://documents/${t.random.name()}`;

export const theBytes = (bytes: Buffer) =>
  satisfying(`the bytes [${bytes.join()}]`, (it) => Buffer.isBuffer(it) && bytes.equals(it));

export const reading = checkGroup({ category: "primitives", points: 2, about: "4 decode" }, [
  {
    id: "reads-json",
    title: "JSON is parsed",
    rule: brief(
      "Text of the type application/json or ...+json is parsed, whatever its case and parameters.",
    ),
    nudge: "Which spelling of the MIME type failed? Look at its letter case and its parameters.",
    outline:
      'In `isJson`, cut the type at ";", trim it and put it in lower case. Then compare it ' +
      "with application/json, or test whether it ends in +json. In `decode`, return `{ uri, " +
      'mimeType, kind: "json", value: JSON.parse(item.text) }`.',
    run: (t) =>
      inBothEras(t, async (speaks) => {
        const read = await reader(t, speaks);
        const types = [
          "application/json",
          "Application/JSON; charset=utf-8",
          "application/ld+json",
          "model/gltf+json",
          "application/geo+JSON; charset=utf-8",
        ];
        for (const mimeType of types) {
          const [uri, value] = [someUri(t), [t.random.name(), { size: t.random.int(1, 99) }]];
          const got = await read(uri, [{ uri, mimeType, text: JSON.stringify(value) }]);
          const wanted = [{ kind: "json", value: exactly(value), uri, mimeType }];
          t.match(got, wanted, `What readResource made of ${mimeType}`);
        }
      }),
  },
  {
    id: "reads-text",
    title: "Other text stays as it is",
    rule: brief("Text of any other type, or of none, is returned untouched."),
    nudge:
      "Do you decide by the MIME type, or by what the text looks like? What happens to an empty text?",
    outline: 'Test `"blob" in item` to tell the kinds apart, and return item.text unchanged.',
    run: (t) =>
      inBothEras(t, async (speaks) => {
        const read = await reader(t, speaks);
        const items = [
          { mimeType: "text/plain", text: ` ${t.random.text()} é\r\n` },
          { mimeType: "text/plain", text: "" },
          { mimeType: "application/jsonl", text: `[${t.random.int(1, 999)}]` },
          { mimeType: "text/plain; was=ld+json", text: `[${t.random.int(1, 999)}]` },
          { text: `{"${t.random.name()}": 1}` },
        ];
        for (const item of items) {
          const uri = `https://docs.invalid/${t.random.name()}`;
          const wanted = [{ kind: "text", uri, mimeType: undefined, ...item }];
          t.match(await read(uri, [{ uri, ...item }]), wanted, "What readResource returned");
        }
      }),
  },
  {
    id: "reads-several",
    title: "Blobs become bytes, and no item is lost",
    about: "4 readResource",
    rule: modern(
      "server/resources#resource-contents",
      "A read gives a list of items, each with its own URI, and with text or a base64 blob.",
    ),
    nudge: "How many items can `contents` have?",
    outline:
      'Return `contents.map(decode)`. In `decode`, test `"blob" in item` first, whatever the ' +
      'MIME type. `Buffer.from(item.blob, "base64")` gives the bytes.',
    run: (t) =>
      inBothEras(t, async (speaks) => {
        const read = await reader(t, speaks);
        const text = { uri: someUri(t), mimeType: "text/plain", text: t.random.text() };
        const blobs = ["image/png", "application/json"].map((mimeType) => ({
          about: { uri: someUri(t), mimeType },
          bytes: Buffer.from([0, 255, 254, t.random.int(0, 255), t.random.int(0, 255)]),
        }));
        const sent = blobs.map(({ about, bytes }) => ({
          ...about,
          blob: bytes.toString("base64"),
        }));
        t.about = "4 readResource";
        const got = await read(someUri(t), [text, ...sent]);
        t.match(got?.length, 3, "The number of items from readResource");
        t.about = "4 decode";
        const decoded = blobs.map(({ about, bytes }) => ({
          kind: "bytes",
          ...about,
          bytes: theBytes(bytes),
        }));
        t.match(got, [{ kind: "text", ...text }, ...decoded], "What readResource returned");
      }),
  },
  {
    id: "read-errors",
    title: "A missing resource and broken JSON are errors",
    category: "error-codes",
    points: 1,
    rule: brief(
      "A JSON-RPC error is thrown, and JSON that does not parse is an error that names the URI.",
    ),
    nudge: '"Unexpected token" does not tell anyone which resource is broken.',
    outline: "Catch only around JSON.parse, and throw a new Error with the item's URI in it.",
    run: (t) =>
      inBothEras(t, async (speaks) => {
        const read = await reader(t, speaks);
        t.about = "4 decode";
        const item = { uri: someUri(t), mimeType: "application/json" };
        t.match(await read(item.uri, [{ ...item, text: "null" }]), [{ value: null }], "Valid JSON");
        const broken = read(someUri(t), [
          { uri: someUri(t), text: t.random.text() },
          { ...item, text: `{"${t.random.name()}` },
        ]);
        const { message } = await t.rejection(broken, "Reading broken JSON");
        t.match(message, containing(item.uri), "The error's message");
        t.about = "4 readResource";
        const missing = new Refusal(speaks === "legacy" ? -32002 : -32602, "Resource not found");
        await t.rejection(read(someUri(t), missing), "Reading a missing resource");
      }),
  },
]);
