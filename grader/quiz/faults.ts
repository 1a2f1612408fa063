import type { Random } from "../engine/converse/random.ts";
import { VERSIONS } from "../engine/wire/json.ts";
import { Judge, type Role } from "../engine/wire/judge.ts";
import { type Finding, WIRE_RULES } from "../engine/wire/rules.ts";
import { CONVERSATIONS, type ConversationName } from "./conversations.ts";
import { ruleLink } from "./links.ts";
import { labelAt, labelled, type Question } from "./question.ts";
import { type Fault, type Turn, textOf } from "./turns.ts";

export interface Line {
  from: Role;
  text: string;
}

/** A fresh transcript with one message spoiled. The wire rules, not the spoiler, give the key. */
export function faultQuestion(
  name: ConversationName,
  random: Random,
): Omit<Question, "id" | "topic"> {
  const { revision, setting, turns: write } = CONVERSATIONS[name];
  const turns = write(random);
  // The turn is drawn before the fault, so that no position is a better guess than another.
  const spoiled = random.pick(turns);
  const lines = transcript(turns, spoiled, random.pick(spoiled.faults));

  const findings = violations(lines);
  const first = findings.findIndex((finding) => finding !== undefined);
  const violation = findings[first];
  if (!violation) throw new Error(`No wire rule objects to a fault planted in "${name}"`);
  const rule = WIRE_RULES[violation.rule];

  const { options, why } = labelled(
    lines.map(({ from, text, why }, index) => {
      const finding = findings[index];
      const verdict = index === first ? rule.says : "It follows from the earlier fault.";
      return {
        text: `${from === "client" ? "→" : "←"} ${text}`,
        why: finding ? `A fault. ${finding.message} ${verdict}` : `Fine. ${why}`,
      };
    }),
  );
  // The transcripts are kept short by leaving out what is only a SHOULD, such as clientInfo.
  const ask = `${setting} Which message is the first to break a MUST rule?`;
  // A rule that both revisions share cites the older one.
  const see = ruleLink(rule.url.replace(VERSIONS.legacy, revision));
  const key = { answer: [labelAt(first)], why, see };
  return { kind: "fault", ask, revision, options, key };
}

export function transcript(turns: Turn[], spoiled?: Turn, fault?: Fault): (Line & Turn)[] {
  return turns.flatMap((turn) => {
    const text = textOf(turn, turn === spoiled ? fault : undefined);
    return text === undefined ? [] : [{ ...turn, text }];
  });
}

/** For each line, the first MUST that it breaks. */
export function violations(lines: Line[]): (Finding | undefined)[] {
  const judges = { client: new Judge("client"), server: new Judge("server") };
  return lines.map(({ from, text }) => {
    judges[from === "client" ? "server" : "client"].heard(text);
    return judges[from].said(text).find(({ level }) => level === "error");
  });
}
