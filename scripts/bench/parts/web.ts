import { setTimeout } from "node:timers/promises";
import { chromium } from "playwright-core";
import { browserPath, startWeb } from "../../web.ts";
import type { Row } from "../measure.ts";
import { learnerIn, SAVES, waitRow } from "../saves.ts";

/** Time for the other checks, since the page does not always show that they are running. */
const WHOLE_LAB_MS = 600;

/** Runs in the page. Playwright's own waits look only now and then, which would add to the time. */
const untilShown = (text: string) => `new Promise((resolve) => {
  const look = () => document.body.textContent.includes(${JSON.stringify(text)}) && (observer.disconnect(), resolve());
  const observer = new MutationObserver(look);
  observer.observe(document.body, { childList: true, subtree: true });
  look();
})`;

export default async function* (folder: string): AsyncGenerator<Row> {
  const { workspace, save } = learnerIn(folder);
  const web = await startWeb(workspace);
  const browser = await chromium.launch({ executablePath: browserPath() });
  try {
    const page = await browser.newPage();
    await page.goto(`${web.url}/labs/02-server/README.md`);
    await page.evaluate(untilShown("02-server passes"));
    const verdicts: number[] = [];
    for (let code = 1; code <= SAVES / 5; code++) {
      const shown = page.evaluate(untilShown(`but got ${code}.`));
      const start = await save(code);
      await shown;
      verdicts.push(performance.now() - start);
      await setTimeout(WHOLE_LAB_MS);
    }
    yield waitRow("The web page, to the verdict on the check that was failing", verdicts, 150);
  } finally {
    await browser.close();
    await web.stop();
  }
}
