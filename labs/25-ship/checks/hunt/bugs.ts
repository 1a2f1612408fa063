// The planted bugs. Each is one point, for catching all of its variants in variants.ts.

import { type Bug, brief, modern } from "../../../../grader/author.ts";

export const BUGS = {
  "tool-not-listed": {
    todo: "2",
    symptom: "does not list a tool",
    category: "primitives",
    rule: brief("The three tools are listed."),
    nudge: "A tool that can be called may still be missing from the list, where a model looks.",
    outline: "Call listTools. Assert that each of the three names is among the tools.",
  },
  "description-missing": {
    todo: "2",
    symptom: "leaves a description out",
    category: "primitives",
    rule: brief("Each tool and each argument has a description that is not empty."),
    nudge: "It may be any one tool, or any one argument.",
    outline:
      "For each tool, assert its description, and that of each value of inputSchema.properties.",
  },
  "hint-untrue": {
    todo: "2",
    symptom: "has an untrue readOnlyHint",
    category: "permission-gating",
    rule: brief("Of the three tools, only list_shows has readOnlyHint: true."),
    nudge: "A host may skip its question to the user for a tool that says it only reads.",
    outline:
      "Assert that annotations?.readOnlyHint is true for list_shows, and not for the others.",
  },
  "output-schema-broken": {
    todo: "2",
    symptom: "breaks or lacks an outputSchema",
    category: "primitives",
    rule: modern("server/tools#output-schema", "A structured result fits its tool's outputSchema."),
    nudge:
      "The SDK's server lets an extra key through. Its client objects, once it knows the schema.",
    outline:
      "Call listTools first, and assert each outputSchema. Then call each tool with success.",
  },
  "result-without-text": {
    todo: "2",
    symptom: "gives a result with no text",
    category: "primitives",
    rule: brief("Each result has a text block that is not empty."),
    nudge: "Some hosts show the model only `content`.",
    outline:
      "Call each tool with success. Assert that some block of content is text, and not empty.",
  },
  "booking-wrong": {
    todo: "3",
    symptom: "books the wrong seats",
    category: "primitives",
    rule: brief("A booking takes its seats from its show and no other, and its result names both."),
    nudge: "One seat of the first show hides most of these bugs.",
    outline: "Book two seats of tosca. Assert the result's show and seats, and then both shows.",
  },
  "limit-wrong": {
    todo: "3",
    symptom: "has the wrong limits for one booking",
    category: "primitives",
    rule: brief("A booking has a whole number of seats, from 1 to MAX_SEATS."),
    nudge: "Try each limit from both sides, on a show that has room.",
    outline:
      "For hamlet, assert that 1 and 4 seats succeed, and that 0, -1, 1.5 and 5 are refused.",
  },
  "last-seats-wrong": {
    todo: "3",
    symptom: "miscounts the last seats",
    category: "primitives",
    rule: brief("The last free seats can be booked, and no more."),
    nudge: "Does the server remember earlier bookings when it counts?",
    outline: "Book one seat of tosca. Assert that three more are refused, and that two succeed.",
  },
  "refusal-wrong": {
    todo: "3",
    symptom: "refuses in the wrong way",
    category: "error-codes",
    rule: brief("A refusal is a result with isError and a text, and it changes nothing."),
    nudge: "Each reason to refuse takes its own path through a server.",
    outline:
      "Book a seat. Try an unknown show, an unknown ticket, a cancelled one, too many seats and a " +
      "full show. Each time assert isError, a text that is not empty, and that the free seats are as before.",
  },
  "ticket-reused": {
    todo: "3",
    symptom: "gives two bookings one ticket",
    category: "primitives",
    rule: brief("Each booking has its own ticket."),
    nudge: "What if the ticket is made from the arguments?",
    outline: "Make the same booking twice. Assert that the tickets differ.",
  },
  "cancel-wrong": {
    todo: "3",
    symptom: "cancels wrongly",
    category: "primitives",
    rule: brief("A ticket frees the seats of its own booking and no others, once."),
    nudge: "With one booking of one seat, most wrong ways to cancel look right.",
    outline:
      "Make three different bookings, and cancel the second, of two seats of tosca. Assert that " +
      "it succeeds, and both shows' free seats. Assert that the same ticket is then refused, and frees nothing.",
  },
} satisfies Record<string, Bug>;

export type BugId = keyof typeof BUGS;
