// Fetching parts of a page, and telling the user when that takes long or fails.

const banner = document.getElementById("banner");
const SLOW_MS = 400;
const RETRY_MS = 1500;
const TRY_AGAIN = 503;
let pending = 0;

export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

export function announce(text, { working = false, share } = {}) {
  const bar = banner.querySelector("progress");
  banner.hidden = !text;
  banner.querySelector("span").textContent = text;
  bar.hidden = !working;
  if (share === undefined) bar.removeAttribute("value");
  else bar.value = share;
}

// Empty if the server is away, or answers with a refusal, which is no JSON.
const serverStatus = () => fetch("/status").then((reply) => reply.json()).catch(() => ({}));

// Runs for as long as the page: while a request waits, it asks the server whether a compile or a fit is the cause.
async function watchProgress() {
  let shown = false;
  for (let waited = false; ; waited = pending > 0, await sleep(SLOW_MS)) {
    const status = waited && pending ? await serverStatus() : {};
    if (status.label) announce(status.label, { working: true, share: status.share });
    else if (shown && !pending) announce("");
    shown = Boolean(status.label) || (shown && pending > 0);
  }
}
watchProgress();

// The HTML at an address. A refusal throws its message. While the server is away, busy or unable to save, it tries
// again, which is safe for a move too, since a move names the version that it answers.
export async function fragment(address, options = {}) {
  pending += 1;
  try {
    for (let wasAway = false; ; wasAway = true) {
      let cause = banner.dataset.offline;
      try {
        const reply = await fetch(address, { ...options, headers: { "X-Fragment": "1" } });
        const text = await reply.text();
        if (reply.status !== TRY_AGAIN) {
          if (wasAway) announce("");
          if (reply.ok) return text;
          throw new Error(text);
        }
        cause = text || cause;
      } catch (error) {
        if (!(error instanceof TypeError)) throw error;
      }
      if (options.once) throw new Error(cause);
      announce(cause);
      await sleep(RETRY_MS);
    }
  } finally {
    pending -= 1;
  }
}

export function report(error) {
  if (error.name !== "AbortError") announce(error.message);
}
