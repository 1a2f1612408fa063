import * as v from "valibot";
import { Format, Id, Text } from "../engine/course/data-file.ts";
import { REVISIONS } from "../engine/wire/json.ts";
import { CONVERSATIONS, type ConversationName } from "./conversations.ts";
import { LABELS } from "./question.ts";

export const OptionalRevision = v.optional(v.picklist(REVISIONS));
export const OPTION_COUNT = `Give 2 to ${LABELS.length} of these.`;

const list = <T>(item: v.GenericSchema<unknown, T>) =>
  v.pipe(v.array(item), v.minLength(2, OPTION_COUNT), v.maxLength(LABELS.length, OPTION_COUNT));

const Choice = v.pipe(
  v.strictObject({ right: v.optional(Text), wrong: v.optional(Text), why: Text }),
  v.check(({ right, wrong }) => !right !== !wrong, 'An option has either "right" or "wrong".'),
  v.transform(({ right, wrong, why }) => ({ text: right ?? wrong ?? "", right: !!right, why })),
);
const countRight = (options: { right: boolean }[]): number =>
  options.filter(({ right }) => right).length;
const OneRight = v.pipe(
  list(Choice),
  v.check((options) => countRight(options) === 1, "Exactly one must be right in this kind."),
);
const SomeRight = v.pipe(
  list(Choice),
  v.check((options) => countRight(options) > 0, "At least one must be right."),
);
const Step = v.pipe(
  v.strictObject({ step: Text, why: Text }),
  v.transform(({ step, why }) => ({ text: step, why })),
);
const Code = v.pipe(Text, v.regex(/^(0|-?[1-9]\d{0,8})$/, "Expected a whole number."));

const common = { id: Id, ask: Text, revision: OptionalRevision, see: v.optional(Text) };
const Entry = v.variant("kind", [
  v.strictObject({ ...common, kind: v.picklist(["single", "fault"]), options: OneRight }),
  v.strictObject({ ...common, kind: v.literal("multiple"), options: SomeRight }),
  v.strictObject({ ...common, kind: v.literal("order"), steps: list(Step) }),
  v.strictObject({ ...common, kind: v.literal("code"), code: Code, why: Text }),
  v.strictObject({
    id: Id,
    kind: v.literal("generated"),
    conversation: v.picklist(Object.keys(CONVERSATIONS) as ConversationName[]),
  }),
]);

export const BankFile = v.strictObject({
  format: Format,
  topic: Id,
  title: v.optional(Text),
  see: v.optional(Text),
  questions: v.pipe(v.array(Entry), v.nonEmpty("A bank needs a question.")),
});

/** A question as its author wrote it. */
export type WrittenEntry = v.InferOutput<typeof Entry>;
