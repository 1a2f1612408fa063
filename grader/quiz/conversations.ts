import type { Random } from "../engine/converse/random.ts";
import * as legacy from "./conversations-legacy.ts";
import * as modern from "./conversations-modern.ts";
import type { Revision } from "./question.ts";
import type { Turn } from "./turns.ts";

export interface Conversation {
  revision: Revision;
  /** What the reader must know that the transcript does not show. */
  setting: string;
  turns(random: Random): Turn[];
}

const MID_SESSION = "The handshake is done, and declared all that is used here.";
const START = "This is the start of a connection.";

const handshakeEra = (setting: string, turns: Conversation["turns"]): Conversation => ({
  revision: "2025-11-25",
  setting,
  turns,
});
const statelessEra = (turns: Conversation["turns"]): Conversation => ({
  revision: "2026-07-28",
  setting: START,
  turns,
});

/** Correct conversations, each with the ways in which its messages can be spoiled. */
export const CONVERSATIONS = {
  messages: handshakeEra(MID_SESSION, legacy.messages),
  handshake: handshakeEra(START, legacy.handshake),
  tools: handshakeEra(MID_SESSION, legacy.tools),
  documents: handshakeEra(MID_SESSION, legacy.documents),
  stdout: handshakeEra(`These are lines on stdio. ${MID_SESSION}`, legacy.stdout),
  progress: handshakeEra(MID_SESSION, legacy.progress),
  asking: handshakeEra(START, legacy.asking),
  stateless: statelessEra(modern.stateless),
  listening: statelessEra(modern.listening),
  "round-trip": statelessEra(modern.roundTrip),
};

export type ConversationName = keyof typeof CONVERSATIONS;
