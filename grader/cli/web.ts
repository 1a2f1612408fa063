import { color } from "../engine/report/text.ts";
import { serveCourse } from "../web/server.ts";

export async function web({ port }: { port: number }): Promise<void> {
  const url = await serveCourse(port);
  if (port !== 0 && Number(url.port || 80) !== port) console.log(`Port ${port} is not free.`);
  console.log(`The course is at ${color.cyan(url.href)}`);
  console.log(color.dim("Edit labs/ in your editor, and the page grades each save. Ctrl+C stops."));
}
