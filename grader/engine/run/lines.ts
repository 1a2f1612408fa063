import { StringDecoder } from "node:string_decoder";

export interface LineSplitter {
  write(chunk: Uint8Array): void;
  /** Hands over a last line that has no newline. */
  end(): void;
}

/**
 * Splits at "\n" alone, in time linear in the input. Node's readline also splits at characters
 * that JSON may hold unescaped, such as U+2028.
 */
export function lineSplitter(onLine: (line: string) => void): LineSplitter {
  const decoder = new StringDecoder("utf8");
  let partial = "";
  return {
    write(chunk) {
      const lines = decoder.write(chunk as Buffer).split("\n");
      lines[0] = partial + lines[0];
      partial = lines.pop() ?? "";
      for (const line of lines) onLine(line.endsWith("\r") ? line.slice(0, -1) : line);
    },
    end() {
      const rest = partial + decoder.end();
      partial = "";
      if (rest) onLine(rest);
    },
  };
}
