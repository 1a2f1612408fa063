import type { Tester } from "../../../grader/author.ts";
import type { Host } from "./clients.ts";
import { freshResult } from "./service.ts";

export const LISTS = ["tools/list", "prompts/list", "resources/list", "resources/templates/list"];
export const READ = "resources/read";

/** A modern client, whose server gives a fresh result with the latest `hints` to every request. */
export async function newUser(t: Tester, host: Host, hints: object) {
  const { client, wire } = await host.modernClient();
  let latest: object | undefined;
  for (const method of [...LISTS, READ]) {
    wire.on(method, () => {
      latest = freshResult(t, method);
      return { ...latest, resultType: "complete", ...user.hints };
    });
  }
  async function ask(method: string, params?: Record<string, string>) {
    latest = undefined;
    t.note(`client.link.request(${method}) ${params ? JSON.stringify(params) : ""}`);
    return t.until(client.request(method, params), `${method} to return`);
  }
  const user = {
    client,
    wire,
    hints,
    /** The request has to reach the server. */
    async fetches(why: string, method: string, params?: Record<string, string>) {
      const result = await ask(method, params);
      t.assert(
        latest,
        `${why}, so ${method} should have gone to the server. It came from the cache.`,
      );
      t.match(result, latest, "What the caller got");
      return latest;
    },
    /** The request has to be answered from the cache, with this earlier result. */
    async recalls(earlier: unknown, why: string, method: string, params?: Record<string, string>) {
      const result = await ask(method, params);
      t.assert(
        !latest,
        `${why}, so ${method} should have come from the cache. It went to the server.`,
      );
      t.match(result, earlier, "What the caller got");
    },
  };
  return user;
}
