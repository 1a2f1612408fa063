import { checkGroup, ELICIT, exactly, legacy, show, type Tester } from "../../../grader/author.ts";
import { newServer, someForm } from "./fixtures.ts";

export const ACTIONS = "client/elicitation#response-actions";

/** Stands for an error response. */
const REFUSAL = {};

/** A running handler, and a way to have it `elicit` while the client gives this answer. */
export async function eliciting(t: Tester) {
  const server = await newServer(t);
  const wire = await server.client();
  const call = await server.call(wire);
  return async (
    answer: object,
    form: { message: string; requestedSchema: object } = someForm(t),
  ) => {
    const outcome = call.elicit(form.message, form.requestedSchema);
    const asked = { ...form, requestedSchema: exactly(form.requestedSchema) };
    const question = await Promise.race([
      wire.expect(ELICIT, asked),
      outcome.then(() => t.fail("`elicit` returned without asking the client.")),
    ]);
    if (answer === REFUSAL) wire.refuse(question, -32603, t.random.text());
    else wire.reply(question, answer);
    return t.until(outcome, "`elicit` to finish");
  };
}

export const elicits = checkGroup({ points: 2, about: "3" }, [
  {
    id: "elicits",
    title: "`elicit` sends the form, and tells the three answers apart",
    category: "primitives",
    rule: legacy(
      ACTIONS,
      "An answer is accept, decline or cancel, and only the first carries data.",
    ),
    nudge: "Which of the three actions has content that needs checking?",
    outline:
      'Await context.ask(ELICIT, { message, requestedSchema }). For "decline" and "cancel", return { action }. Throw if the action is not "accept", or if `schemaProblem` finds a problem in the content ({} if absent). Otherwise return { action, content }.',
    async run(t) {
      const elicit = await eliciting(t);
      const content = { city: t.random.name(), nights: t.random.int(1, 9) };
      const accepted = { action: "accept", content };
      t.match(await elicit(accepted), accepted, "What `elicit` gave");
      for (const action of ["decline", "cancel"]) {
        for (const answer of [
          { action },
          { action, content },
          { action, content: { city: 7 }, note: "" },
        ]) {
          t.match(
            await elicit(answer),
            { action, content: undefined, note: undefined },
            "What `elicit` gave",
          );
        }
      }
      const requestedSchema = { type: "object", properties: {} };
      const ofEmpty = await elicit(
        { action: "accept" },
        { message: t.random.text(), requestedSchema },
      );
      t.match(ofEmpty, { action: "accept", content: {} }, "What `elicit` gave");
    },
  },
  {
    id: "answer-checked",
    title: "An answer that does not fit the form never reaches the handler",
    category: "security",
    rule: legacy(
      "client/elicitation#form-mode-security",
      "A server checks the data against its schema. This lab requires it.",
    ),
    nudge: "Any program can claim to be a client, and send any action and any content.",
    outline:
      'Throw unless the action is "accept" and `schemaProblem(requestedSchema, content ?? {})` finds nothing.',
    async run(t) {
      const elicit = await eliciting(t);
      const content = { city: t.random.name() };
      await elicit({ action: "accept", content });
      for (const answer of [
        { action: "accept", content: { ...content, nights: -t.random.int(1, 9) } },
        { action: "accept", content: { city: t.random.int(1, 9) } },
        { action: "accept" },
        { action: "accept", content: { ...content, nights: 1.5 } },
        { action: "accept", content: { ...content, nights: "2" } },
        { action: "accept", content: {} },
        { action: t.random.name(), content },
        { action: "Accept", content },
        { action: "accepted", content },
        { action: "constructor", content },
        { content },
      ]) {
        await t.rejection(elicit(answer), `With the answer ${show(answer)}, \`elicit\``);
      }
      await t.rejection(elicit(REFUSAL), "With an error for an answer, `elicit`");
    },
  },
]);
