import {
  anyText,
  awkwardNames,
  awkwardTexts,
  brief,
  checkGroup,
  EMPTY_VALUES,
  exactly,
  pairsAlike,
  requestsOf,
  responsesTo,
  someElicitation,
  someRootsRequest,
} from "../../../grader/author.ts";
import {
  asks,
  CALL,
  clientRule,
  firstRound,
  halfDone,
  INVALID_PARAMS,
  newClient,
  statefulHandler,
} from "./fixtures.ts";

export const awkward = checkGroup({ category: "primitives", points: 1, awkward: true }, [
  {
    id: "awkward-states",
    title: "Any JSON can be a state, and any name a key",
    about: "4 seal",
    rule: brief("A state is any JSON and comes back as it was. A handler names its own keys."),
    nudge: "null is JSON too, and a state may have fields with the same names as yours.",
    outline: "Keep the state under a key of its own, and take only `undefined` for absent.",
    async run(t) {
      const { server, wire } = await halfDone(t);
      let state: unknown;
      const { name, runs } = await server.handler(() => asks([], state));
      const fields = { state: 1, expires: 1, exp: 1, expiresAt: 1, request: 1, digest: 1 };
      const states = [
        { what: "a state with fields such as `expires`", value: fields },
        { what: "a long state", value: t.random.plainText().repeat(500) },
        { what: "a list of awkward texts", value: awkwardTexts(t).map(({ value }) => value) },
        { what: 'the text "null"', value: "null" },
        // `state-comes-back` has tried 0, false and "".
        ...EMPTY_VALUES.filter(({ value }) => typeof value === "object"),
      ];
      await t.eachAwkward<unknown>(states, async (value) => {
        state = value;
        t.about = "2";
        const { requestState } = await wire.gives(CALL, { name }, { requestState: anyText });
        t.about = "4 seal";
        await wire.result(CALL, { name, requestState });
        t.match(runs.at(-1)?.round, { state: exactly(value) }, "The handler's context.round");
      });

      t.about = "3";
      const keys = awkwardNames(t).filter(({ value }) => value !== "__proto__");
      await t.eachAwkward(keys, async (key) => {
        const picks = [{ ...someElicitation(t), key }];
        const { name, runs } = await server.handler(() => undefined, { picks });
        await wire.result(CALL, { name });
        await wire.result(CALL, { name, inputResponses: responsesTo(...picks) });
        const answers = runs.map((run) => run.answers);
        t.match(
          answers,
          [undefined, exactly(responsesTo(...picks))],
          "The list of what answersTo returned",
        );
      });

      t.about = "1 identify";
      await t.eachAwkward(
        pairsAlike(t, ["", ":", "|"]),
        async ([[name, uri], [otherName, otherUri]]) => {
          const handler = await statefulHandler(t, server, name);
          await statefulHandler(t, server, otherName);
          const retry = await firstRound(t, wire, handler, [CALL, { name, uri }]);
          await wire.error(CALL, { ...retry, name: otherName, uri: otherUri }, INVALID_PARAMS);
        },
      );
    },
  },
  {
    id: "awkward-questions",
    title: "The client answers under any key, and a question needs no params",
    about: "7",
    rule: clientRule("Each response goes back under the key that the server gave its request."),
    nudge: "The server chooses the keys, and `roots/list` may come without params.",
    outline: "Leave both to `askEach`.",
    async run(t) {
      const [form, roots] = [someElicitation(t), someRootsRequest(t)];
      const { wire, start } = await newClient(t, { knows: [form, roots] });
      async function answers(inputRequests: object, inputResponses: object): Promise<void> {
        wire.reply((await start()).sent, { ...asks([], "state"), inputRequests });
        await wire.expect(CALL, { inputResponses: exactly(inputResponses) });
      }
      await answers(requestsOf(form), responsesTo(form));
      await t.eachAwkward([...awkwardNames(t), { what: "an empty key", value: "" }], (key) =>
        answers(requestsOf({ ...form, key }), responsesTo({ ...form, key })),
      );
      await t.awkward("a question with no params", () =>
        answers({ [roots.key]: { method: roots.request.method } }, responsesTo(roots)),
      );
      await t.awkward("the same question under two keys", () => {
        const twins = [form, { ...form, key: t.random.name() }];
        return answers(requestsOf(...twins), responsesTo(...twins));
      });
      t.about = "6";
      await t.awkward("an inputRequests that is empty", async () => {
        wire.reply((await start()).sent, { ...asks([], "state"), inputRequests: {} });
        await wire.expect(CALL, { requestState: "state" });
      });
    },
  },
]);
