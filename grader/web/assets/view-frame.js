// Passes messages between the frame of a view and mcplab web, which plays its host.

const MAX_HEIGHT = 900;
const TEARDOWN_MS = 500;
const prefersDark = matchMedia("(prefers-color-scheme: dark)");
/** When the log that is on show was made. Answers may overtake each other. */
let logTime = 0;
let onTornDown = () => {};

const currentFrame = () => document.querySelector("iframe");

/** Gives the number of messages that the host had for the view. @param {string} kind @param {unknown} [value] */
async function tellHost(kind, value) {
  const frame = currentFrame();
  if (!frame) return 0;
  const { theme } = document.documentElement.dataset;
  const isDark = theme ? theme === "dark" : prefersDark.matches;
  const body = JSON.stringify({ kind, value, isDark });
  const response = await fetch(frame.src, { method: "POST", body });
  if (response.status === 413) throw new Error("The message is too large for this page.");
  if (!response.ok) throw new Error(await response.text());
  const { messages, log, at } = await response.json();
  for (const message of messages) frame.contentWindow?.postMessage(message, "*");
  if (frame.isConnected && at > logTime) {
    logTime = at;
    const fresh = new DOMParser().parseFromString(log, "text/html").body;
    document.getElementById("try-log")?.replaceChildren(...fresh.childNodes);
  }
  return messages.length;
}

/** Asks the view to finish, before the panel drops it. */
export async function tearDownView() {
  const answered = new Promise((resolve) => {
    onTornDown = () => resolve(undefined);
    setTimeout(resolve, TEARDOWN_MS);
  });
  if (await tellHost("teardown").catch(() => 0)) await answered;
  logTime = 0;
}

window.addEventListener("message", async ({ source, data }) => {
  const frame = currentFrame();
  if (!frame || source !== frame.contentWindow) return;
  const { id, method, params, mcplabProblem } = data ?? {};
  if (method === "ui/notifications/size-changed" && params?.height >= 0) {
    frame.style.height = `${Math.min(params.height, MAX_HEIGHT)}px`;
  }
  if (id === "teardown" && method === undefined) return onTornDown();
  try {
    await (mcplabProblem ? tellHost("problem", mcplabProblem) : tellHost("message", data));
  } catch (problem) {
    const message = `mcplab web did not take a message of the view. ${problem}`;
    if (frame.isConnected) document.getElementById("try-problem")?.replaceChildren(message);
    if (id === undefined || method === undefined) return;
    frame.contentWindow?.postMessage({ jsonrpc: "2.0", id, error: { code: -32603, message } }, "*");
  }
});

const tellTheme = () => void tellHost("theme").catch(() => {});
prefersDark.addEventListener("change", tellTheme);
new MutationObserver(tellTheme).observe(document.documentElement, {
  attributeFilter: ["data-theme"],
});
