// Keeps the reader's place in a lab's two columns, which on a narrow screen are two tabs.

const [BRIEF, CHECKS] = ["#lab-brief", "#lab-checks"];
/** @type {Map<string, number>} How far down each tab was when it was left. */
const places = new Map();

const hasTabs = () => document.querySelector(".lab .tabs")?.checkVisibility() ?? false;

/** @param {string} tab */
function showTab(tab) {
  const shown = location.hash === CHECKS ? CHECKS : BRIEF;
  if (tab === shown) return;
  places.set(shown, scrollY);
  location.hash = tab;
  scrollTo(0, places.get(tab) ?? 0);
}

export function showChecks() {
  if (hasTabs()) showTab(CHECKS);
}

/**
 * Call this before the verdict is replaced, and its result afterwards. If the reader was at the old
 * verdict and the new one says something else, that brings its beginning into view.
 * @param {Element} region
 */
export function followVerdict(region) {
  const headline = () =>
    [...region.querySelectorAll(".card > :is(h2, h2 + p)")].map((it) => it.textContent).join();
  const before = headline();
  const wasAtVerdict = region.getBoundingClientRect().bottom > 0;
  return () => {
    if (headline() === before) return;
    places.delete(CHECKS);
    if (wasAtVerdict) (hasTabs() ? window : document.querySelector(CHECKS))?.scrollTo(0, 0);
  };
}

document.addEventListener("click", (event) => {
  const tab = event.target instanceof Element && event.target.closest("a")?.getAttribute("href");
  if ((tab !== BRIEF && tab !== CHECKS) || !hasTabs()) return;
  event.preventDefault();
  showTab(tab);
});
