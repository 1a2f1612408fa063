import * as fs from "node:fs/promises";
import * as path from "node:path";
import { McpServer } from "@modelcontextprotocol/server";
import * as z from "zod";

/** `folder` is the absolute path of the folder that holds the server's data. */
export function createServer(folder: string): McpServer {
  // #region TODO 1: Return a server of your own idea, with at least three tools that do real work.
  // Start with one tool, and one call of it in examples.json. README.md says what is graded.
  // Every file that the server reads or writes lies in `folder`. You may add source files beside
  // this one. The SDK may call this function more than once for one client, so keep data that
  // must last in files, or in a variable outside this function.
  const server = new McpServer({ name: "rain-gauges", version: "1.0.0" });
  const station = z.string().describe("The name of a station, as list_stations gives it");
  const reading = z.object({ date: z.string(), millimetres: z.number() });

  server.registerTool(
    "list_stations",
    {
      description:
        "Lists the rain gauge stations. Call it first, since the other tools take a station's " +
        "name. It returns the names in alphabetical order.",
      inputSchema: z.object({}),
      outputSchema: z.object({ stations: z.array(z.string()) }),
      annotations: { readOnlyHint: true, openWorldHint: false },
    },
    async () => structured({ stations: await stationNames() }),
  );

  server.registerTool(
    "summarize_rainfall",
    {
      description:
        "Adds up the rain that one station has measured. Use it for one month, or for all time. " +
        "It returns the total, the number of readings and the wettest day, if there is one.",
      inputSchema: z.object({
        station,
        month: z
          .string()
          .regex(/^\d{4}-(0[1-9]|1[0-2])$/)
          .optional()
          .describe("The month, such as 2026-04. Leave it out for all readings"),
      }),
      outputSchema: z.object({
        millimetres: z.number(),
        readings: z.number(),
        wettest: reading.optional(),
      }),
      annotations: { readOnlyHint: true, openWorldHint: false },
    },
    async ({ station, month = "" }) => {
      const all = await readingsIn(await fileOf(station));
      const readings = all.filter(({ date }) => date.startsWith(month));
      const total = readings.reduce((sum, { millimetres }) => sum + millimetres, 0);
      const [wettest] = readings.toSorted((a, b) => b.millimetres - a.millimetres);
      return structured({
        millimetres: Number(total.toFixed(1)),
        readings: readings.length,
        wettest,
      });
    },
  );

  server.registerTool(
    "record_rainfall",
    {
      description:
        "Adds one day's reading to a station. Use it when the user reports a measurement. " +
        "A day that has a reading already is refused, so nothing is ever overwritten.",
      inputSchema: z.object({
        station,
        date: z.iso.date().describe("The day of the reading, such as 2026-04-17"),
        millimetres: z.number().min(0).max(2000).describe("The rain that fell on that day"),
      }),
      annotations: { readOnlyHint: false, destructiveHint: false, openWorldHint: false },
    },
    async ({ station, date, millimetres }) => {
      const file = await fileOf(station);
      const earlier = (await readingsIn(file)).find((each) => each.date === date);
      if (earlier) {
        const advice = "Ask the user whether the date is right.";
        throw new Error(`${date} already has a reading of ${earlier.millimetres} mm. ${advice}`);
      }
      await fs.appendFile(file, `${date},${millimetres}\n`);
      return { content: [{ type: "text", text: `Recorded ${millimetres} mm at ${station}.` }] };
    },
  );

  return server;

  /** Each station is a CSV file. A link is no regular file, so it is no station. */
  async function stationNames(): Promise<string[]> {
    const entries = await fs.readdir(folder, { withFileTypes: true });
    const files = entries.filter((entry) => entry.isFile() && entry.name.endsWith(".csv"));
    return files.map(({ name }) => path.basename(name, ".csv")).sort();
  }

  /** Only a listed name becomes a path, so no argument can lead out of the folder. */
  async function fileOf(name: string): Promise<string> {
    const names = await stationNames();
    if (names.includes(name)) return path.join(folder, `${name}.csv`);
    throw new Error(`There is no station "${name}". Call list_stations for their names.`);
  }

  async function readingsIn(file: string): Promise<z.infer<typeof reading>[]> {
    const [_headings, ...rows] = (await fs.readFile(file, "utf8")).trim().split(/\r?\n/);
    return rows.map((row) => {
      const [date = "", millimetres] = row.split(",");
      return { date, millimetres: Number(millimetres) };
    });
  }

  /** The text is for hosts that do not read structured content. */
  function structured<Value extends object>(value: Value) {
    const text = JSON.stringify(value);
    return { content: [{ type: "text" as const, text }], structuredContent: value };
  }
  // #endregion
}
