import {
  brief,
  checkGroup,
  inAnyOrder,
  itemsOf,
  nearMisses,
  show,
} from "../../../grader/author.ts";
import type { Challenge } from "../challenge.ts";
import type * as Harness from "./harness.ts";
import { metadataOf, signInWith } from "./steps.ts";

const SERVER = ".well-known/oauth-protected-resource";
const OAUTH = ".well-known/oauth-authorization-server";
const OPENID = ".well-known/openid-configuration";

export const awkwardForClient = checkGroup({ points: 1, awkward: true }, [
  {
    id: "unusual-urls",
    title: "The client looks for metadata in the right places for any URL",
    category: "security",
    about: "6 serverPlaces",
    rule: brief(
      "A URL may have a port, a query, a deep path or none. The challenge's URL is used as it is.",
    ),
    nudge: "Putting a URL together by hand loses parts of it.",
    outline: "Give wellKnown the whole URL, and take the origin from new URL(...).origin.",
    async run(t) {
      const { discoverIn } = t.harness<typeof Harness>();
      const origin = `https://${t.random.plainName()}.test:8443`;
      const at = (...paths: string[]) => paths.map((path) => `${origin}/${path}`);
      async function expectLookups(
        url: string,
        challenge: Challenge,
        due: string[],
        documents = {},
      ) {
        t.match((await discoverIn(documents, url, challenge))?.lookups, due, "The list of lookups");
      }
      const named = "https://notes.test/metadata";
      await expectLookups("https://notes.test/mcp", { resource_metadata: named }, [named]);
      const far = `${origin}/A%2Fb/?for=x%20y`;
      await t.awkward(`a challenge that names ${far}`, () =>
        expectLookups("https://notes.test/mcp", { resource_metadata: far }, [far]),
      );
      for (const [path, due] of [
        ["", [SERVER]],
        ["/A/b/mcp/?x=1", [`${SERVER}/A/b/mcp`, SERVER]],
      ] as const) {
        await t.awkward(`the server ${origin}${path}`, () =>
          expectLookups(origin + path, { scope: "read" }, at(...due)),
        );
      }
      t.about = "7 issuerPlaces";
      for (const [path, due] of [
        ["", [OAUTH, OPENID]],
        ["/", [OAUTH, OPENID]],
        ["/A/b/", [`${OAUTH}/A/b`, `${OPENID}/A/b`, `A/b/${OPENID}`]],
      ] as const) {
        const documents = { [named]: { resource: origin, authorization_servers: [origin + path] } };
        await t.awkward(`the issuer ${origin}${path}`, () =>
          expectLookups(origin, { resource_metadata: named }, [named, ...at(...due)], documents),
        );
      }
    },
  },
  {
    id: "unusual-scopes",
    title: "Scopes, codes and URLs go through a sign-in as they are",
    category: "permission-gating",
    about: "9 question",
    rule: brief(
      "Values are neither encoded, decoded nor merged, and an empty scope names none. A secret stays out of the browser.",
    ),
    nudge: "signIn and requestTokens do all the encoding. And `notes` is not `notes:read`.",
    outline: "Return plain values, name each field yourself, and join lists with a Set.",
    async run(t) {
      const issuer = metadataOf(`https://${t.random.plainName()}.test`);
      const client = {
        client_id: "https://host.test/A b.json?x=%41",
        client_secret: t.random.plainName(),
      };
      async function expectCarried(resource: string, scopes: string[], code: string) {
        t.about = "9 question";
        const { query, form, error } = await signInWith(
          t,
          { issuer, client, resource, scopes },
          () => ({ code }),
        );
        const asked = { ...query, scopes: query.scope?.split(" ") };
        t.match(
          asked,
          { client_id: client.client_id, resource, scopes: inAnyOrder(scopes) },
          "The authorization request",
        );
        t.assert(
          !show(query, Infinity).includes(client.client_secret),
          "The client's secret went through the browser.",
        );
        t.about = "10 codeFrom";
        t.assert(form, `Your client never redeemed its code: ${error}.`);
        t.match(form, { code, resource }, "The token request");
      }
      await expectCarried("https://notes.test/mcp", [t.random.name()], t.random.name());
      await t.awkward("values with capitals and signs", () =>
        expectCarried(
          "https://Notes.test:443/A%20b/",
          ["notes:Read", "https://a.test/x+y,z"],
          " A+b/%41= ",
        ),
      );
      await t.awkward('the code "0"', () => expectCarried("https://notes.test", ["0"], "0"));

      const { scopesToAsk, scopesToAskAgain } = t.harness<typeof Harness>();
      const scope = t.random.name();
      t.about = "9 scopesToAsk";
      for (const [named, supported, due] of [
        ["", [scope], [scope]],
        [" ", [scope], [scope]],
        [` a  ${scope}`, [], ["a", scope]],
        [undefined, [], []],
      ] as const) {
        await t.awkward(
          `the challenge's scope ${show(named)} and the scopes_supported ${show(supported)}`,
          async () => {
            const server = {
              resource: "https://notes.test",
              authorization_servers: [issuer.issuer] as [string],
              scopes_supported: [...supported],
            };
            t.match(
              await scopesToAsk({ scope: named }, server),
              inAnyOrder([...due]),
              "The list of scopes to ask for",
            );
          },
        );
      }
      t.about = "11 scopesToAskAgain";
      const alike = nearMisses(scope)
        .map(({ value }) => value)
        .filter((it) => !it.includes(" "));
      for (const [earlier, wanted] of [
        [alike, [scope]],
        [[scope], alike],
        [[], [scope]],
        [[scope], []],
        [
          ["a", scope],
          [scope, "b"],
        ],
      ] satisfies [string[], string[]][]) {
        await t.awkward(
          `the earlier scopes ${show(earlier)} and the wanted ${show(wanted)}`,
          async () => {
            const asked = new Set(itemsOf(await scopesToAskAgain(earlier, wanted)));
            t.match(
              [...asked],
              inAnyOrder([...new Set([...earlier, ...wanted])]),
              "The list of scopes to ask for",
            );
          },
        );
      }
    },
  },
]);
