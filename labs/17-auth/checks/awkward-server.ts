import {
  awkwardIds,
  bearer,
  brief,
  checkGroup,
  EMPTY_VALUES,
  INHERITED_NAMES,
  inAnyOrder,
  nearMisses,
  show,
} from "../../../grader/author.ts";
import type { Message } from "../../01-json-rpc/messages.ts";
import type * as Harness from "./harness.ts";
import { arrange, request, startGuard } from "./tokens.ts";

export const awkwardForServer = checkGroup({ points: 1, awkward: true }, [
  {
    id: "lookalike-claims",
    title: "An issuer, an audience and a scope are compared exactly",
    category: "security",
    about: "2",
    rule: brief("A claim that is only similar to the right one does not count."),
    nudge: "Is anything trimmed, cut short, or put in lower case before it is compared?",
    outline: "Give jwtVerify the issuer and the resource as they are. Look scopes up with `has`.",
    async run(t) {
      const { setup, token, basic } = arrange(t);
      const { verify } = t.harness<typeof Harness>();
      async function expectBelieved(isGood: boolean, claims: object, given = setup) {
        const caller = await verify(token(claims), given);
        const ours = `for ${given.resource}, which trusts ${given.issuer},`;
        t.assert(
          !!caller === isGood,
          `verifyToken ${ours} ${isGood ? "refused" : "accepted"} a token with ${show(claims, 300)}.`,
        );
        return caller;
      }
      await expectBelieved(true, {});
      await t.awkward("a claim that is almost right", async () => {
        for (const [claim, right] of [
          ["iss", setup.issuer],
          ["aud", setup.resource],
        ] as const) {
          for (const { value } of nearMisses(right))
            await expectBelieved(false, { [claim]: value });
        }
      });
      await t.awkward("an issuer and a resource that end in a slash", async () => {
        const slashed = { ...setup, issuer: `${setup.issuer}/`, resource: `${setup.resource}/` };
        const claims = { iss: slashed.issuer, aud: slashed.resource };
        await expectBelieved(true, claims, slashed);
        await expectBelieved(false, { ...claims, iss: setup.issuer }, slashed);
        await expectBelieved(false, { ...claims, aud: setup.resource }, slashed);
      });
      await t.awkward("a scope claim that is empty, has extra spaces, or is no text", async () => {
        for (const [scope, scopes] of [
          ["", []],
          [` ${basic}  a,b `, [basic, "a,b"]],
          [[basic], []],
        ] as const) {
          t.match(
            await expectBelieved(true, { scope }),
            { scopes: inAnyOrder([...scopes]) },
            `For the scope ${show(scope)}, the caller`,
          );
        }
      });

      t.about = "4 authorize";
      await t.awkward("scopes that are almost the one needed", async () => {
        const { ask } = await startGuard(t, setup);
        const scope = [
          "*",
          ...nearMisses(basic)
            .map(({ value }) => value)
            .filter((it) => !it.includes(" ")),
        ].join(" ");
        await (await ask("GET", bearer(token({ scope })))).refused(
          403,
          `A GET with the scopes ${scope}`,
        );
      });
      await t.awkward("a server that needs no scope", async () => {
        const { ask } = await startGuard(t, { ...setup, scopes: [] });
        (await ask("POST", bearer(token({ scope: undefined })))).admitted(
          "A good token with no scope",
        );
        await (await ask("GET", {})).refused(401, "A GET without a token");
      });
    },
  },
  {
    id: "unusual-calls",
    title: "Only the tool that is named adds scopes, however odd the call",
    category: "permission-gating",
    about: "3 scopesNeeded",
    rule: brief("A call's params may be malformed, and names and scopes are compared exactly."),
    nudge: "The name may be no string, and the id may be 0.",
    outline: "Use isRequest, test typeof name, and look it up with the Map's own `get`.",
    async run(t) {
      const { setup, basic, write, send, tool } = arrange(t);
      const { needed, held } = t.harness<typeof Harness>();
      const callOf = (name: unknown) =>
        request(t, "tools/call", { name, arguments: { name: tool } });
      async function expectNeeded(message: Message, scopes: string[], given = setup) {
        t.match(
          await needed(message, given),
          inAnyOrder(scopes),
          `scopesNeeded for ${show(message)}`,
        );
      }
      const all = [basic, write, send];
      await expectNeeded(callOf(tool), all);
      await t.awkward("an unusual id", async () => {
        for (const { value: id } of awkwardIds(t)) await expectNeeded({ ...callOf(tool), id }, all);
      });
      await t.awkward("a name that is not the tool's, or no name", async () => {
        const names = [
          ...nearMisses(tool),
          ...INHERITED_NAMES,
          ...EMPTY_VALUES,
          { value: { toString: 0 } },
        ];
        for (const { value } of names) await expectNeeded(callOf(value), [basic]);
        for (const method of ["tools/list", "tools/call/x"])
          await expectNeeded({ ...callOf(tool), method }, [basic]);
      });
      await t.awkward("a server or a tool with an empty list of scopes", async () => {
        await expectNeeded(callOf(tool), [write, send], { ...setup, scopes: [] });
        await expectNeeded(callOf(tool), [basic], { ...setup, toolScopes: { [tool]: [] } });
      });
      t.about = "3 scopesHeld";
      await t.awkward("scopes that are almost one that implies others", async () => {
        const granted = [
          "*",
          ...[...nearMisses(write), ...INHERITED_NAMES].map(({ value }) => value),
        ];
        const implies = { [write]: [send], [`${write}.x:y`]: [basic] };
        t.match(
          await held(granted, { ...setup, implies }),
          inAnyOrder(granted),
          `With the implies ${show(implies)}, scopesHeld`,
        );
      });
    },
  },
]);
