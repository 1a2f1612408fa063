// How the servers differ: harmlessly, and by the ways in which each bug is planted.

import { type BugVariant, VERSIONS } from "../../../../grader/author.ts";
import type { BugId } from "./bugs.ts";

export const TRAITS = [
  /** Its test is asked to speak 2026-07-28. */
  "modern",
  /** Lists its tools, shows and blocks last to first. */
  "reverses",
  /** Adds fields to its results and their schemas, a block that is no text, and a second text. */
  "elaborates",
  /** Its text is a sentence, where others repeat the structured result as JSON. */
  "talks",
  /** Says `false` where others leave readOnlyHint and isError out. */
  "spellsOut",
  /** Has one more tool, which keeps none of the promises about definitions. */
  "extends",
  /** Tells only what is promised: no limits in its schema, and no booking when it cancels. */
  "withholds",
] as const;

export type Trait = (typeof TRAITS)[number];

export const TOOLS = ["list_shows", "book_seats", "cancel_booking"] as const;

/** The reasons to refuse a call. */
export const REASONS = {
  show: "an unknown show",
  ticket: "an unknown ticket",
  cancelled: "a ticket that has been cancelled",
  limit: "a number of seats outside the limits",
  full: "more seats than are free",
};

export type Reason = keyof typeof REASONS;

const eachTool = (does: (tool: string) => string) =>
  Object.fromEntries(TOOLS.map((tool) => [tool, does(tool)]));
const eachReason = (does: (reason: string) => string) =>
  Object.fromEntries(Object.entries(REASONS).map(([key, reason]) => [key, does(reason)]));

/** What a faulty server does. A fault that has several places says it for each. */
type Places = string | Record<string, string>;

const FAULTS = {
  "tool-not-listed": {
    unlisted: eachTool((tool) => `does not list ${tool}`),
    listFails: "answers tools/list with an error, as the SDK does for a z.date() in a schema",
  },
  "description-missing": {
    undescribed: {
      ...eachTool((tool) => `does not describe ${tool}`),
      show: "does not describe the argument show",
      seats: "does not describe the argument seats",
      ticket: "does not describe the argument ticket",
    },
    emptyDescription: {
      book_seats: "has an empty description for a tool",
      seats: "has an empty description for an argument",
    },
  },
  "hint-untrue": { wrongHint: eachTool((tool) => `has the wrong hint on ${tool}`) },
  "output-schema-broken": {
    noSchema: eachTool((tool) => `has no outputSchema for ${tool}`),
    extraKey: eachTool((tool) => `gives a key that the outputSchema of ${tool} forbids`),
  },
  "result-without-text": {
    noText: eachTool((tool) => `gives no text block for ${tool}`),
    emptyText: eachTool((tool) => `gives a text block that is empty for ${tool}`),
  },
  "booking-wrong": {
    takesNone: "takes no seats",
    takesOne: "always takes one seat",
    takesFromAll: "takes the seats from every show",
    takesFromFirst: "always takes the seats from hamlet",
    reportsOne: "always reports one seat",
    reportsFirst: "always reports hamlet",
  },
  "limit-wrong": {
    acceptsZero: "accepts 0 seats",
    acceptsNegative: "accepts a number below 0",
    acceptsFraction: "accepts a fraction between the limits",
    acceptsOneMore: "accepts one seat more than the limit",
    refusesOne: "refuses one seat",
    refusesLimit: "refuses exactly the limit",
  },
  "last-seats-wrong": {
    overbooks: "books one seat more than are free",
    keepsLast: "never books the last seat",
    forgetsEarlier: "compares with all the seats, and not with the free ones",
    waitsForSoldOut: "compares with all the seats until a show is sold out",
  },
  "refusal-wrong": {
    noFlag: eachReason((reason) => `leaves isError out for ${reason}`),
    rpcError: eachReason((reason) => `gives a JSON-RPC error for ${reason}`),
    noReason: eachReason((reason) => `gives no text for ${reason}`),
    emptyReason: eachReason((reason) => `gives a text block that is empty for ${reason}`),
    takesAnyway: {
      show: `refuses ${REASONS.show}, and yet takes seats`,
      limit: `refuses ${REASONS.limit}, and yet takes seats`,
      full: `refuses ${REASONS.full}, and yet takes seats`,
    },
    freesAnyway: `refuses ${REASONS.ticket}, and yet frees the seats of another booking`,
  },
  "ticket-reused": { ticketFromArguments: "makes the ticket from the arguments" },
  "cancel-wrong": {
    freesNone: "frees no seats",
    freesOne: "always frees one seat",
    freesOldest: "frees the seats of the oldest booking",
    freesNewest: "frees the seats of the newest booking",
    freesForFirst: "always gives the seats back to hamlet",
    freesAll: "frees the seats of every booking",
    refusesAnyway: "frees the seats, and yet reports an error",
    keepsTicket: "lets a ticket be cancelled twice",
    freesAgain: "refuses a second cancellation, and yet frees the seats again",
  },
} satisfies Record<BugId, Record<string, Places>>;

export type Fault = { [Bug in BugId]: keyof (typeof FAULTS)[Bug] }[BugId];

export interface Variant extends BugVariant<Trait> {
  fault: string;
  /** A tool, an argument or a reason. */
  where?: string;
}

export const VARIANTS: Variant[] = Object.entries(FAULTS).flatMap(([bug, faults]) =>
  Object.entries<Places>(faults)
    .flatMap(([fault, places]): Variant[] =>
      typeof places === "string"
        ? [{ bug, fault, does: places }]
        : Object.entries(places).map(([where, does]) => ({ bug, fault, where, does })),
    )
    .flatMap((variant, index) => (index === 0 ? inEachRevision(variant) : variant)),
);

/** So that a test which skips one revision misses the bug, whatever the seed. */
function inEachRevision(variant: Variant): Variant[] {
  return Object.entries(VERSIONS).map(([era, revision]) => ({
    ...variant,
    does: `${variant.does}, in ${revision}`,
    needs: { modern: era === "modern" },
  }));
}
