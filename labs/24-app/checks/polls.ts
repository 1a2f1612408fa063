// The polls that the checks serve, and what they ask of the student's server.

import {
  anyString,
  inEachEra,
  inOneEra,
  itemsOf,
  type Json,
  type JsonObject,
  OpenedServer,
  show,
  type Tester,
  textOf,
} from "../../../grader/author.ts";
import type { Poll, PollOption } from "../polls.ts";

export const VIEW_URI = "ui://polls/view";
export const VIEW_TYPE = "text/html;profile=mcp-app";

const APPS = "https://github.com/modelcontextprotocol/ext-apps/blob/main/specification/2026-01-26";
const HOST_WITH_VIEWS = {
  extensions: { "io.modelcontextprotocol/ui": { mimeTypes: [VIEW_TYPE] } },
};

/** A rule of the MCP Apps specification. */
export const apps = (anchor: string, says: string) => ({ says, url: `${APPS}/apps.mdx#${anchor}` });

export function someOption(t: Tester, fields: Partial<PollOption> = {}): PollOption {
  // Three digits: no percentage looks like that, and no locale puts a separator in it.
  return { id: t.random.name(), label: t.random.text(), votes: t.random.int(101, 899), ...fields };
}

export function somePicture(t: Tester, port = ""): string {
  const host = t.random.plainName().replace("_", "-");
  return `https://img.${host}.example${port}/pictures/${t.random.name()}%20a.png?size=64&v=2`;
}

/** Its options are in no order, and one of them has no votes and no picture. */
export function somePoll(t: Tester, fields: Partial<Poll> = {}): Poll {
  const option = (letter: string, more: Partial<PollOption>) =>
    someOption(t, { id: letter + t.random.name(), label: letter + t.random.text(), ...more });
  const options = [
    option("m", { picture: somePicture(t) }),
    option("z", { votes: 0 }),
    option("a", { picture: "data:image/gif;base64,R0lGODlhAQABAAAAACw=" }),
  ];
  return {
    id: t.random.name(),
    question: `${t.random.text()}?`,
    closed: false,
    options,
    ...fields,
  };
}

/** If it is parsed, in an element or in an attribute with either kind of quotes, this is markup. */
export const MARKUP = `" data-planted="1" ' data-planted='1' ><i data-planted>&amp;</i> &lt; $& \\`;

export function pollWithMarkup(t: Tester): Poll {
  const marked = () => `${t.random.name()} ${MARKUP} ${MARKUP}`;
  const options = [somePicture(t) + MARKUP, undefined].map((picture) =>
    someOption(t, { id: marked(), label: marked(), picture }),
  );
  return somePoll(t, { id: ` ${marked()} `, question: marked(), options });
}

/** More options and a longer question than anyone would plan for. */
export function largePoll(t: Tester): Poll {
  const options = Array.from({ length: 105 }, () => someOption(t));
  return somePoll(t, {
    question: `${t.random.plainText()} `.padEnd(600, "-").concat("?"),
    options,
  });
}

/** A page shows any run of white space as one space. */
export const asShown = (text: string): string => text.replace(/\s+/g, " ").trim();

/** Whether this line has the option's label and, outside the label, its number of votes. */
export function tellsOf(line: string, { label, votes }: PollOption): boolean {
  const [first, ...rest] = asShown(line).split(asShown(label));
  const numbers = [first, ...rest].join(" ").match(/\d+(\.\d+)?( ?%)?/g);
  return rest.length > 0 && numbers?.includes(String(votes)) === true;
}

export function textsOf(result: Json): string[] {
  const blocks = itemsOf(result?.content).filter((block) => block?.type === "text");
  return blocks.map((block) => textOf(block?.text));
}

export class PollServer extends OpenedServer {
  /** What the server should hold by now. The first two are open, and the third is closed. */
  readonly polls: [Poll, Poll, Poll, Poll];

  constructor(t: Tester, server: OpenedServer, polls: PollServer["polls"]) {
    super(t, server);
    this.polls = JSON.parse(JSON.stringify(polls));
  }

  show(poll: Poll): Promise<JsonObject> {
    return this.mustSucceed("show_poll", { poll_id: poll.id });
  }

  async vote(poll: Poll, at: number): Promise<JsonObject> {
    const option = optionOf(poll, at);
    const { about } = this.t;
    this.t.about = "2";
    const result = await this.mustSucceed("vote", { poll_id: poll.id, option_id: option.id });
    this.t.about = about;
    option.votes++;
    return result;
  }

  async close(poll: Poll): Promise<JsonObject> {
    const result = await this.mustSucceed("close_poll", { poll_id: poll.id });
    poll.closed = true;
    return result;
  }

  mustHaveData(result: JsonObject, poll: Poll, tool: string): void {
    this.t.match(result, { structuredContent: poll }, `The result of ${tool}`);
  }

  /** One text block has to say it all. Others, such as the data as JSON, are free. */
  mustHaveText(result: JsonObject, poll: Poll, tool: string): void {
    const faults = textsOf(result).map((text) => faultInText(text, poll));
    if (faults.includes(undefined)) return;
    const fault = faults[0] ?? "is missing, so a host without views has nothing to show";
    this.t.about = "1 pollResult";
    this.t.fail(`The text in the result of ${tool} ${fault}.`, result);
  }

  /** The one item in the contents of the view, and its HTML. */
  async readView(): Promise<{ item: JsonObject; html: string }> {
    const result = await this.readResource(VIEW_URI);
    const what = `The read of ${VIEW_URI}`;
    const [item] = this.t.match(result, { contents: [{ uri: VIEW_URI }] as const }, what).contents;
    if (typeof item.blob === "string")
      return { item, html: String(Buffer.from(item.blob, "base64")) };
    return { item, html: this.t.match(item, { text: anyString }, what).text };
  }
}

export function optionOf(poll: Poll, at: number): PollOption {
  const option = poll.options[at];
  if (!option) throw new RangeError(`The check's poll has no option ${at}.`);
  return option;
}

function faultInText(text: string, poll: Poll): string | undefined {
  if (!asShown(text).includes(asShown(poll.question))) {
    return `lacks the question, ${show(poll.question)}`;
  }
  const lines = text.split("\n");
  for (const option of poll.options) {
    const at = lines.findIndex((line) => tellsOf(line, option));
    if (at < 0)
      return `has no line of its own for ${show(option.label)} and its ${option.votes} votes`;
    lines.splice(at, 1);
  }
  if (/\bclosed\b/i.test(text) === poll.closed) return undefined;
  return poll.closed ? 'does not say that the poll is "closed"' : 'says "closed" of an open poll';
}

export interface Setting {
  /** Makes the fourth poll, for a check that needs a special one. */
  fourth?: (t: Tester) => Poll;
  hasPictures?: boolean;
  inBothEras?: boolean;
  hostHasViews?: boolean;
}

/** Talks to a fresh server. `todos` are the TODOs that the conversation needs. */
export function withServer(
  todos: string[],
  converse: (t: Tester, server: PollServer) => Promise<unknown>,
  { fourth = somePoll, hasPictures = true, inBothEras = false, hostHasViews = true }: Setting = {},
): (t: Tester) => Promise<void> {
  return (t) => {
    t.relevantTodos = todos;
    const polls: PollServer["polls"] = [
      somePoll(t),
      somePoll(t),
      somePoll(t, { closed: true }),
      fourth(t),
    ];
    if (!hasPictures) for (const it of polls.flatMap(({ options }) => options)) delete it.picture;
    const capabilities = hostHasViews ? HOST_WITH_VIEWS : {};
    return (inBothEras ? inEachEra : inOneEra)(
      t,
      (server) => converse(t, new PollServer(t, server, polls)),
      () => ({ args: [JSON.stringify(polls)], capabilities }),
    );
  };
}
