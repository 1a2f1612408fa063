// A sheet's edition is a hash of its questions' words. Sheets of 0.1.0 have these words, for the same questions.

const WORDING_NOW_AND_THEN = [
  ["is waiting for its response. Then the list", "is in flight. Then the list"],
  ["since it arrived after the notification", "since it arrived after the news"],
  ["A line on stdout that is not an MCP message", "A line on the wire that is no message"],
  ["The instruction can be reworded", "The order can be reworded"],
  ["no stream for notifications outside a call", "no stream for news outside a call"],
  ["Put the steps of an HTTP session", "Put the life of an HTTP session"],
  ["that the server does not know. What", "that the server has never heard of. What"],
  ["An error about arguments would", "A complaint about arguments would"],
  ["A client is notified of one change", "A client hears of one change"],
  ["Finish its work and exit", "Finish up and exit"],
  ["from the user while it runs. Put", "from the user on its way. Put"],
] as const;

export function inFirstWording(text: string): string {
  return WORDING_NOW_AND_THEN.reduce((result, [now, then]) => result.replace(now, then), text);
}
