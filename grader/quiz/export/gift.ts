// GIFT, the text format of Moodle's question bank.

import type { Choice, Item, Quiz } from "./items.ts";

export function giftOf(quizzes: Quiz[]): string {
  const blocks = quizzes.flatMap(({ title, items }) => [
    // A single slash would start a subcategory.
    `$CATEGORY: mcplab/${title.replace(/\s+/g, " ").replaceAll("/", "//")}`,
    ...items.map(question),
  ]);
  return `${blocks.join("\n\n")}\n`;
}

function question(item: Item): string {
  const general = item.feedback ? [`####${escaped(item.feedback)}`] : [];
  const lines = [...answers(item), ...general].map((line) => `  ${line}\n`);
  const opening = item.type === "number" ? "{#" : "{";
  return `::${escaped(item.id)}::[html]${escaped(item.stem)}${opening}\n${lines.join("")}}`;
}

function answers(item: Item): string[] {
  if (item.type === "number") return [`=${item.value}:0`];
  if (item.type === "matching") {
    return item.steps.map(({ text, position }) => `=${escaped(text)} -> ${position}`);
  }
  return item.choices.map((choice) => {
    const single = choice.isRight ? "=" : "~";
    const mark = item.type === "one" ? single : `~%${weightOf(choice, item.choices)}%`;
    return `${mark}${escaped(choice.text)}${choice.feedback && ` #${escaped(choice.feedback)}`}`;
  });
}

/** The right choices add up to 100 and the wrong ones to -100, so ticking them all earns nothing. */
function weightOf(choice: Choice, all: Choice[]): number {
  const peers = all.filter(({ isRight }) => isRight === choice.isRight);
  // Moodle takes only certain weights, and has no eleventh or twelfth.
  const uneven = peers.indexOf(choice) < 20 - peers.length ? 10 : 5;
  const share = peers.length > 10 ? uneven : Number((100 / peers.length).toFixed(5));
  return choice.isRight ? share : -share;
}

/** What GIFT has no dependable escape for becomes a character reference, since the text is HTML. */
function escaped(markup: string): string {
  return markup
    .replace(/\\|^[%[]/g, (character) => `&#${character.charCodeAt(0)};`)
    .replaceAll("->", "&#45;>")
    .replace(/[:#={}~]/g, "\\$&")
    .replace(/\r\n?|\n/g, "\\n");
}
