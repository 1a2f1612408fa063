import type { Context } from "hono";

/** A posted field. The values of one that repeats, such as ticked boxes, have spaces between. */
export async function field(c: Context, name: string): Promise<string> {
  return new URLSearchParams(await c.req.text()).getAll(name).join(" ");
}
