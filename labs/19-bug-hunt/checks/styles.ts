// The harmless ways in which servers differ.

export const TRAITS = [
  /** Lists its tools a few at a time. */
  "pages",
  /** Declares tools.listChanged, and so announces changes. */
  "announces",
  /** Reports progress when asked to. */
  "reports",
  /** Sends log messages, and pings the client. */
  "chats",
  /** Answers requests that arrive together last to first, and announces a change after that. */
  "reverses",
  /** Refuses requests before initialize. Its pages are smaller. */
  "insists",
  /** Answers a line that is not JSON, where others skip it. */
  "complains",
  /** Refuses bad arguments with -32602, where others use isError. It does not repeat a quotient as text. */
  "rejects",
  /** Adds optional fields, blocks and messages. */
  "elaborates",
  /** Writes its keys in another order, with spaces. It has one more tool, with the longest legal name. */
  "spaces",
] as const;

export type Trait = (typeof TRAITS)[number];
