import type { Tester } from "../../engine/converse/tester.ts";
import { loadLab } from "../../engine/course/catalogue.ts";
import { duration, type LearningPath, loadSyllabus } from "../../engine/course/syllabus.ts";
import { bar, color, fraction } from "../../engine/report/text.ts";
import { hintsFor } from "../hints.ts";
import { labScores } from "../lab-scores.ts";
import { laterLabLines, notOutCount } from "../later-labs.ts";
import { currentLabId, labOrder } from "../next-step.ts";
import { progress, setCurrent, setPath } from "../progress.ts";
import { Regrader } from "../regrader.ts";
import { byTrack, readTracks } from "../tracks.ts";
import { choose, Screen } from "./screen.ts";
import { labView, type WatchState } from "./view.ts";

export async function watch(name: string | undefined, options: { path?: boolean }): Promise<void> {
  // Whatever can refuse to start does so before the screen is taken over.
  const named = name === undefined ? undefined : await loadLab<Tester>(name);
  const { paths } = loadSyllabus();
  const chosenBefore = paths.find(({ id }) => id === progress.read().path);

  const screen = new Screen();
  const path = chosenBefore && !options.path ? chosenBefore : await choosePath(screen, paths);
  const lab = named ?? (await loadLab<Tester>(await currentLabId()));
  const state: WatchState = { lab, path, isGrading: true, showsTrace: false, typeErrors: [] };
  let isInList = false;

  function update(change: Partial<WatchState> = {}): void {
    Object.assign(state, change);
    if (!isInList) screen.draw(labView(state));
  }

  const regrader = new Regrader(lab, {
    started(lab) {
      const result = lab.id === state.lab.id ? state.result : undefined;
      update({ lab, result, isGrading: true, typeErrors: [], rerun: undefined });
    },
    rerun: (_lab, rerun) => update({ rerun, trouble: undefined }),
    verdict: (_lab, { result }) =>
      update({ result, rerun: undefined, isGrading: false, trouble: undefined }),
    typeErrors: (_lab, typeErrors) => update({ typeErrors }),
    trouble: ({ message }) => update({ trouble: message, isGrading: false }),
  });
  if (named) setCurrent(named.id);

  const actions: Record<string, () => unknown> = {
    h() {
      if (state.result) hintsFor(state.lab, state.result, true);
      state.showsTrace = false;
    },
    t() {
      state.showsTrace = !state.showsTrace;
    },
    n: async () => regrader.show(await labAfter(state.lab.id)),
    async l() {
      isInList = true;
      try {
        const id = await chooseLab(screen, state.lab.id);
        if (id) regrader.show(id);
      } finally {
        isInList = false;
        screen.onKey = onKey;
      }
    },
  };

  async function onKey(key: string): Promise<void> {
    try {
      await actions[key]?.();
      update();
    } catch (error) {
      update({ trouble: (error as Error).message });
    }
  }
  screen.onKey = onKey;
}

async function choosePath(
  screen: Screen,
  paths: LearningPath[],
): Promise<LearningPath | undefined> {
  const heading = [color.bold("Welcome to mcplab. Which way would you like to go?"), ""];
  const items = paths.map(({ title, minutes, summary, steps }) => [
    `${color.bold(title)} ${color.dim(`about ${duration(minutes)}${notOutCount(steps)}`)}`,
    summary,
    "",
  ]);
  const path = paths[(await choose(screen, heading, items)) ?? 0];
  setPath(path?.id);
  return path;
}

/** The next lab of the path that has not been passed, or simply the next one if all have. */
async function labAfter(current: string): Promise<string> {
  const order = await labOrder();
  const at = order.indexOf(current);
  const coming = [...order.slice(at + 1), ...order.slice(0, at)];
  const { labs } = progress.read();
  return coming.find((id) => !labs[id]?.passed) ?? coming[0] ?? current;
}

async function chooseLab(screen: Screen, current: string): Promise<string | undefined> {
  screen.onKey = () => {};
  const order = await labOrder();
  const scores = (await labScores()).sort((a, b) => order.indexOf(a.id) - order.indexOf(b.id));
  const tracks = byTrack(scores, await readTracks());
  const all = tracks.flatMap(([, labs]) => labs);
  const titles = tracks.flatMap(([title, labs]) =>
    labs.map((_, at) => (at === 0 ? ["", color.cyan(title)] : [])),
  );
  const items = all.map((lab) => [
    `${lab.folder.padEnd(18)} ${bar(lab, 10)} ${fraction(lab).padStart(7)}  ${lab.title}`,
  ]);
  const heading = [color.bold("The labs by track, in the order of your path"), ...laterLabLines()];
  const start = Math.max(
    0,
    all.findIndex(({ id }) => id === current),
  );
  const index = await choose(screen, heading, items, start, titles);
  return index === undefined ? undefined : all[index]?.id;
}
