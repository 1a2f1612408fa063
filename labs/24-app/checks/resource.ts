import {
  checkGroup,
  fieldsOf,
  inAnyOrder,
  itemsOf,
  type Json,
  satisfying,
  show,
  type Tester,
  textOf,
} from "../../../grader/author.ts";
import type { Poll } from "../polls.ts";
import {
  apps,
  type PollServer,
  someOption,
  somePicture,
  somePoll,
  VIEW_TYPE,
  VIEW_URI,
  withServer,
} from "./polls.ts";

const htmlDocument = satisfying("an HTML document", (it) =>
  /<!doctype html|<html/i.test(textOf(it)),
);

/** Several origins in one poll: two that differ only in their port, and one that is used twice. */
function morePictures(t: Tester): Poll {
  const picture = somePicture(t, ":8443");
  const pictures = [
    undefined,
    picture,
    picture.replace(":8443", ""),
    picture.replace(".png", ".jpg"),
    somePicture(t).replace(/\/pictures.*/, "?picture=/a/b"),
    picture.replace("img.", "").replace(":8443", ""),
    ...Array.from({ length: 25 }, () => somePicture(t)),
  ];
  return somePoll(t, { options: pictures.map((each) => someOption(t, { picture: each })) });
}

function originsOf(polls: Poll[]): string[] {
  const pictures = polls.flatMap(({ options }) => options.flatMap(({ picture }) => picture ?? []));
  const remote = pictures.filter((picture) => picture.startsWith("https:"));
  return [...new Set(remote.map((picture) => new URL(picture).origin))];
}

/** The policy, and the origins that it lets pictures come from. A slash at the end changes nothing. */
async function readPolicy(server: PollServer) {
  const { item } = await server.readView();
  const ui = item._meta?.ui;
  const allowed = itemsOf(ui?.csp?.resourceDomains).map((it) => textOf(it).replace(/\/$/, ""));
  return { ui, allowed: [...new Set(allowed)] };
}

async function mustAllowPictures(t: Tester, server: PollServer): Promise<void> {
  const { allowed } = await readPolicy(server);
  const missing = originsOf(server.polls).find((origin) => !allowed.includes(origin));
  t.assert(
    !missing,
    `A host would block the pictures from ${missing}. In the contents, _meta.ui.csp.resourceDomains ` +
      `should have that origin, but has ${show(allowed)}.`,
  );
}

async function mustAllowNoMore(t: Tester, server: PollServer): Promise<void> {
  await t.transcript.routine(() => mustAllowPictures(t, server));
  const { ui, allowed } = await readPolicy(server);
  t.match(allowed, inAnyOrder(originsOf(server.polls)), "The policy's resourceDomains");
  const isFilled = (value: Json) => Object.keys(value ?? {}).length > 0;
  const rest = { ...fieldsOf(ui?.csp), resourceDomains: undefined, permissions: ui?.permissions };
  const [extra] = Object.entries(rest).find(([, value]) => isFilled(value)) ?? [];
  t.assert(!extra, `The policy asks for ${extra}, which the view does not need.`);
}

export const resource = checkGroup({ about: "3", points: 2 }, [
  {
    id: "view-resource",
    title: "The view is a ui:// resource of the MCP Apps type",
    category: "primitives",
    rule: apps("content-requirements", `A view is an HTML document of the type ${VIEW_TYPE}.`),
    nudge: "A host does not show plain text/html. It goes by the type in the contents.",
    outline:
      "Register VIEW_URI, and return `{ contents: [{ uri, mimeType, text: VIEW_HTML }] }` with that type.",
    run: withServer(
      ["3"],
      async (t, server) => {
        const { item, html } = await server.readView();
        t.match(item, { mimeType: VIEW_TYPE }, `The read of ${VIEW_URI}`);
        t.match(html, htmlDocument, "The text of the view");
        const listed = (await server.allPages("resources")).find(({ uri }) => uri === VIEW_URI);
        if (listed?.mimeType) t.match(listed, { mimeType: VIEW_TYPE }, "The listed view");
      },
      { inBothEras: true },
    ),
  },
  {
    id: "policy-allows-pictures",
    title: "The view's policy allows the pictures of every poll",
    category: "security",
    rule: apps("host-behavior", "A host blocks every origin that the contents do not declare."),
    nudge: "Where does the host look for the policy? And is what you list there an origin?",
    outline:
      "Collect `new URL(picture).origin` over all options of all polls. Put the list in the item of `contents`, as `_meta: { ui: { csp: { resourceDomains } } }`.",
    run: withServer(["3"], mustAllowPictures, { fourth: morePictures }),
  },
  {
    id: "policy-allows-no-more",
    title: "The view's policy allows nothing else",
    category: "security",
    rule: apps("ui-resource-format", "A view declares the origins that it needs."),
    nudge: "Each entry is a place that a script may come from. What is the origin of a data: URL?",
    outline: "Leave out data: URLs and options without a picture, and set only `resourceDomains`.",
    async run(t) {
      await withServer(["3"], mustAllowNoMore, { fourth: morePictures, inBothEras: true })(t);
      await withServer(["3"], mustAllowNoMore, { hasPictures: false })(t);
    },
  },
]);
