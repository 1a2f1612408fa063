import { commandMessages, mentionParts } from "./host-input.ts";
import { Toolbox } from "./host-toolbox.ts";
import { failure, type Message, type Model, text, textOf } from "./model.ts";
import type { Consent, Servers } from "./servers.ts";
import { parseCommand, parseMentions } from "./syntax.ts";

export interface Answer {
  /** The text of the model's last reply. */
  text: string;
  /** True if the model still wanted tools when it ran out of rounds. */
  capped: boolean;
}

/** One conversation between a user, a model and some servers. */
export class ChatHost {
  private readonly servers: Servers;
  private readonly model: Model;
  private readonly toolbox: Toolbox;
  /** The most times that the model is asked for one line from the user. */
  private readonly maxRounds: number;
  private readonly history: Message[] = [];

  constructor(servers: Servers, model: Model, consent: Consent, maxRounds = 10) {
    this.servers = servers;
    this.model = model;
    this.toolbox = new Toolbox(servers, consent);
    this.maxRounds = maxRounds;
  }

  /** Takes one line as the user typed it. */
  async send(line: string): Promise<Answer> {
    const command = parseCommand(line);
    const mentions = parseMentions(line);
    if (command) {
      this.history.push(...(await commandMessages(this.servers, command)));
    } else {
      const attached = mentions.length > 0 ? await mentionParts(this.servers, mentions) : [];
      this.history.push({ role: "user", parts: [...attached, text(line)] });
    }
    return this.answer();
  }

  private async answer(): Promise<Answer> {
    // #region TODO 6: Let the model use tools until it replies without a call. Return that reply.
    // A round is one request to `this.model`, with `this.history` and the tools that `this.toolbox`
    // offers at that moment. The history keeps every reply. A reply with calls is followed by one
    // "tool" message with all their outcomes, in order. The calls of one reply run concurrently.
    // Round `maxRounds` is the last. If its reply has calls, they do not run, and the answer is
    // `capped`. Each of them still gets a `failure`, so that the conversation can continue later.
    for (let round = 1; ; round++) {
      const reply = await this.model(this.history, await this.toolbox.offer());
      this.history.push(reply);
      if (reply.calls.length === 0) return { text: textOf(reply.parts), capped: false };

      if (round >= this.maxRounds) {
        const outcomes = reply.calls.map((call) => failure(call, "Not run: too many rounds."));
        this.history.push({ role: "tool", outcomes });
        return { text: textOf(reply.parts), capped: true };
      }
      const outcomes = await Promise.all(reply.calls.map((call) => this.toolbox.run(call)));
      this.history.push({ role: "tool", outcomes });
    }
    // #endregion
  }
}
