export interface Xml {
  markup: string;
}

/** An element that holds text, or other elements. */
export function element(
  name: string,
  values: Record<string, string | number> = {},
  content: string | Xml[] = [],
): Xml {
  const inside =
    typeof content === "string" ? xmlText(content) : content.map(({ markup }) => markup).join("");
  return { markup: `<${name}${attributes(values)}${inside ? `>${inside}</${name}>` : "/>"}` };
}

export function xmlDocument({ markup }: Xml): string {
  return `<?xml version="1.0" encoding="UTF-8"?>\n${markup}\n`;
}

export function attributes(values: Record<string, string | number>): string {
  return Object.entries(values)
    .map(([name, value]) => ` ${name}="${xmlText(String(value))}"`)
    .join("");
}

/** XML has no way at all to write most control characters, or half of a surrogate pair. */
export function xmlText(text: string): string {
  return text
    .replace(/[^\t\n\r\u0020-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu, "\ufffd")
    .replace(/[&<>"\t\n\r]/g, (character) => `&#${character.charCodeAt(0)};`);
}
