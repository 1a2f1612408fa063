// Given: keeps a chat going after a failed request. Each request repeats the whole conversation,
// so whatever an API has refused once, it would refuse for the rest of the chat.

import { type Message, type Model, type ModelTool, type Reply, text } from "./model.ts";

/** The API will not take what the request holds. Unlike after an outage, sending less may help. */
export class Refusal extends Error {}

/** Wraps the model of one conversation. `tell` reports what the model no longer gets. */
export function recovering(model: Model, tell: (note: string) => void): Model {
  /** The messages that the API has accepted or written. */
  const accepted = new WeakSet<Message>();
  /** What is sent in the place of a message. The host's own history is never changed. */
  const replacements = new WeakMap<Message, Message[]>();
  /** By definition, so that a tool is offered again once its server has fixed it. */
  const refusedTools = new Set<string>();

  async function ask(messages: Message[], tools: ModelTool[]): Promise<Reply> {
    const offered = tools.filter((tool) => !refusedTools.has(JSON.stringify(tool)));
    try {
      return await model(messages, offered);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      // APIs point to a tool as "tools.3.input_schema" or "tools[3].function".
      const tool = offered[Number(/\btools[.[](\d+)/.exec(error.message)?.[1])];
      if (!tool) throw error;
      refusedTools.add(JSON.stringify(tool));
      tell(`The model will not get the tool ${tool.name}: ${error.message}`);
      return ask(messages, tools);
    }
  }

  return async (history, tools) => {
    const current = (message: Message) => replacements.get(message) ?? [message];
    const lastResult = history.findLastIndex(({ role }) => role === "tool");
    const newInput = history.slice(lastResult + 1).filter((message) => !accepted.has(message));

    /** Keeps the change only if the API accepts the conversation with it. */
    async function attempt(change = current): Promise<Reply> {
      const reply = await ask(history.flatMap(change), tools);
      for (const message of history) replacements.set(message, change(message));
      for (const message of [...history, reply]) accepted.add(message);
      return reply;
    }

    async function attemptLess(refusal: Refusal): Promise<Reply> {
      const lastLine = history.findLastIndex(({ role }) => role === "user");
      const earlier = history.slice(0, lastLine).filter((message) => !newInput.includes(message));
      const parts = [text(`The result of this call could not be sent: ${refusal.message}`)];
      const ways: Record<string, (message: Message) => Message[]> = {
        "the latest tool results": (message) =>
          message.role === "tool" && !accepted.has(message)
            ? [{ role: "tool", outcomes: message.outcomes.map((it) => ({ ...it, parts })) }]
            : current(message),
        "the earlier lines of this chat": (message) =>
          earlier.includes(message) ? [] : current(message),
      };
      for (const [what, change] of Object.entries(ways)) {
        if (history.every((message) => change(message)[0] === current(message)[0])) continue;
        const reply = await attempt(change).catch(() => undefined);
        if (!reply) continue;
        tell(`The model no longer gets ${what}: ${refusal.message}`);
        return reply;
      }
      throw refusal;
    }

    try {
      return await attempt().catch((error) => {
        if (error instanceof Refusal) return attemptLess(error);
        throw error;
      });
    } catch (error) {
      // The user sees this line fail, so the model must not act on it later.
      for (const message of newInput) replacements.set(message, []);
      throw error;
    }
  };
}
