// Replacing the page's main part, and starting whatever the new one asks for.

import { announce, fragment, report, sleep } from "./requests.js";

const main = document.querySelector("main");
const PAUSED_MS = 200;
// Aborting it cancels all that the main part still waits for. The server then stops its work.
let current = new AbortController();

export function restart() {
  current.abort();
  current = new AbortController();
  return current.signal;
}

export async function load(target, address) {
  const { signal } = current;
  const parts = document.createRange().createContextualFragment(await fragment(address, { signal }));
  signal.throwIfAborted();
  const more = parts.querySelectorAll("[data-load]");
  target.replaceWith(parts);
  more.forEach((part) => load(part, part.dataset.load).catch(report));
}

async function goOnAfterPause(button, signal) {
  await sleep(button.dataset.after * (localStorage.pace ?? 1));
  while (main.querySelector("[data-pauses][open]")) await sleep(PAUSED_MS);
  if (!signal.aborted) button.click();
}

export function start() {
  main.querySelectorAll("[data-load]").forEach((part) => load(part, part.dataset.load).catch(report));
  const [next, pace] = [main.querySelector("[data-after]"), main.querySelector("#pace")];
  if (next) goOnAfterPause(next, current.signal);
  if (pace && localStorage.pace) pace.value = localStorage.pace;
}

export function show(html) {
  const focused = document.activeElement;
  const hadFocus = main.contains(focused) || focused === document.body;
  const kept = main.querySelector("[data-kept]");
  main.innerHTML = html;
  // What was loaded before stays in sight until it is loaded again.
  const place = main.querySelector(`[data-kept="${kept?.dataset.kept}"] [data-load]`);
  if (place) place.replaceChildren(...kept.childNodes);
  const same = focused.id && main.querySelector(`#${CSS.escape(focused.id)}:not(:disabled)`);
  const next = main.querySelector("[data-next]");
  if (hadFocus) (next ?? (same || null))?.focus({ preventScroll: true });
  const [spoken, words] = [document.getElementById("spoken"), main.firstElementChild?.dataset.say ?? ""];
  if (spoken.textContent !== words) spoken.textContent = words;
  start();
}

export async function swap(address, options = {}) {
  const signal = restart();
  const html = await fragment(address, { ...options, signal });
  signal.throwIfAborted();
  announce("");
  show(html);
}
