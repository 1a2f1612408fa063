import {
  awkwardTexts,
  brief,
  type Check,
  containing,
  EMPTY_VALUES,
  exactly,
  show,
} from "../../../grader/author.ts";
import { reader, someUri, theBytes } from "./reading.ts";

const JSON_TYPES = [
  "APPLICATION/JSON",
  "application/json;charset=utf-8",
  "application/json ; a=1; b=2",
  "application/vnd.api+json",
  "application/x+y+json ; charset=utf-8",
];
const OTHER_TYPES = [
  "text/json",
  "x-application/json",
  "application/json-seq",
  "application/geojson",
  "application/x-ndjson",
  "application/geo+json-seq",
  "application/octet-stream",
  "text/plain; was=application/json",
  "Text/HTML; charset=UTF-8",
];
const URIS = [
  "docs://documents/a b.md",
  "docs://documents/a%20b%2F100%.md",
  "HTTPS://Docs.invalid/a/../B/?x#y",
  "urn:café",
];

const named = (kind: string, values: string[]) =>
  values.map((value) => ({ what: `${kind} ${show(value)}`, value }));

export const awkwardReading: Check = {
  id: "awkward-contents",
  title: "Empty items, unusual types and unusual URIs are read by the same table",
  category: "primitives",
  points: 1,
  about: "4 decode",
  awkward: true,
  rule: brief("Every item is decoded as in the brief's table, and keeps its `uri` and `mimeType`."),
  nudge:
    "An empty blob is a blob, and 0 is a JSON value. Does your code test for truth, or tidy a text?",
  outline:
    'Test `"blob" in item`, compare the whole MIME type before any ";", and change nothing else.',
  async run(t) {
    const read = await reader(t, "both");
    const uri = someUri(t);
    const gives = async (item: object, wanted: object) => {
      const { mimeType } = { mimeType: undefined, ...item };
      const got = await read(uri, [{ uri, ...item }]);
      t.match(got, [{ ...wanted, uri, mimeType }], "What readResource returned");
    };
    const mimeType = "application/json";
    await gives({ mimeType, text: "[1]" }, { kind: "json", value: [1] });

    await t.eachAwkward<unknown>([...EMPTY_VALUES, ...awkwardTexts(t)], (value) =>
      gives({ mimeType, text: JSON.stringify(value) }, { kind: "json", value: exactly(value) }),
    );
    await t.eachAwkward(named("JSON whose whole text is", ["", " ", "{} x"]), async (text) => {
      const { message } = await t.rejection(read(uri, [{ uri, mimeType, text }]), "Reading it");
      t.match(message, containing(uri), "The error's message");
    });
    const marked = { what: "a text that starts with a byte order mark", value: "\ufeffText" };
    await t.eachAwkward([...awkwardTexts(t), marked], (text) =>
      gives({ text }, { kind: "text", text }),
    );
    for (const mimeType of [undefined, "text/plain", "application/ld+json"]) {
      for (const bytes of [[], [0], [251, 255, 191, 0]].map((each) => Buffer.from(each))) {
        const blob = bytes.toString("base64");
        await t.awkward(`the blob ${show(blob)} of ${mimeType ?? "no type"}`, () =>
          gives({ mimeType, blob }, { kind: "bytes", bytes: theBytes(bytes) }),
        );
      }
    }

    t.about = "4 isJson";
    await t.eachAwkward(named("the type", JSON_TYPES), (mimeType) =>
      gives({ mimeType, text: "[1]" }, { kind: "json", value: [1] }),
    );
    await t.eachAwkward(named("the type", OTHER_TYPES), (mimeType) =>
      gives({ mimeType, text: "[1]" }, { kind: "text", text: "[1]" }),
    );

    t.about = "4 readResource";
    const keeps = async (uri: string, items: object[]) =>
      t.match(await read(uri, items), items, "What readResource returned");
    await t.eachAwkward(named("the URI", URIS), (uri) => keeps(uri, [{ uri, text: "Text" }]));
    await t.awkward("a resource with no item", () => keeps(uri, []));
    const items = ["z", "", "a", "a"].map((text) => ({ uri: text ? uri : `${uri}/0`, text }));
    await t.awkward("items that share a URI, among others", () => keeps(uri, items));
  },
};
