import type { Context } from "hono";

/** A posted field. The values of one that repeats, such as ticked boxes, have spaces between. */
export async function field(c: Context, name: string): Promise<string> {
  return new URLSearchParams(await c.req.text()).getAll(name).join(" ");
}

const MAX_SHOWN_AGAIN = 100;

/** Leads back to the question, which then says what is wrong with the answer. */
export function refuseAnswer(c: Context, typed: string): Response {
  const query = new URLSearchParams({ refused: typed.slice(0, MAX_SHOWN_AGAIN) });
  return c.redirect(`${c.req.path}?${query}`, 303);
}

export function refusedAnswer(c: Context): string | undefined {
  return c.req.query("refused");
}
