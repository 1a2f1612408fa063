// Given: where metadata lives.

/** The name goes between host and path: `https://a.example/.well-known/<name>/mcp`. */
export function wellKnown(name: string, url: string): string {
  const { origin, pathname } = new URL(url);
  return `${origin}/.well-known/${name}${pathname.replace(/\/$/, "")}`;
}
