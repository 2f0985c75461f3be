// Replacing the page's main part, and starting whatever the new one asks for.

import { announce, fragment, report, sleep } from "./requests.js";

const main = document.querySelector("main");
const PAUSED_MS = 200;
// A click follows its pointer's release by at most this long.
const CLICK_MS = 30;
// Aborting it cancels all that the main part still waits for.
let current = new AbortController();
let pressedUntil = 0;

// A button that is replaced between the press and the release loses its click, so nothing is replaced meanwhile.
// A release can go unseen, for one after a menu has opened, so a press counts for a second at most.
addEventListener("pointerdown", () => (pressedUntil = performance.now() + 1000), true);
for (const end of ["pointerup", "pointercancel"]) {
  addEventListener(end, () => (pressedUntil = performance.now() + CLICK_MS), true);
}

async function released(signal) {
  while (performance.now() < pressedUntil) await sleep(CLICK_MS / 3);
  signal.throwIfAborted();
}

function restart() {
  current.abort();
  current = new AbortController();
  return current.signal;
}

// A reload, a bookmark and Back then come to what is shown now.
function keepAddress() {
  const { address, title } = main.firstElementChild?.dataset ?? {};
  if (address) history.replaceState(null, "", address);
  if (title) document.title = `${title} · Manille`;
}

// What the user has unfolded stays so, when a change replaces it.
function keepingOpen(change) {
  const opened = [...main.querySelectorAll("details[id][open]:not([data-pauses])")].map(({ id }) => id);
  change();
  opened.forEach((id) => document.getElementById(id)?.setAttribute("open", ""));
}

async function load(target, address) {
  const { signal } = current;
  const parts = document.createRange().createContextualFragment(await fragment(address, { signal }));
  await released(signal);
  const redraw = parts.querySelector("[data-redraw]");
  if (redraw) return swap(redraw.dataset.redraw || location.href);
  const more = parts.querySelectorAll("[data-load]");
  keepingOpen(() => target.replaceWith(parts));
  keepAddress();
  more.forEach(loadPart);
}

export function loadPart(part) {
  load(part, part.dataset.load).catch((error) => {
    if (error.name === "AbortError") return;
    // The cause takes the place of the spinner.
    delete part.dataset.load;
    part.querySelector(".working")?.remove();
    part.append(Object.assign(document.createElement("p"), { className: "error", textContent: error.message }));
  });
}

async function goOnAfterPause(button, signal) {
  await sleep(button.dataset.after * (localStorage.pace ?? 1));
  while (main.querySelector("[data-pauses][open]")) await sleep(PAUSED_MS);
  if (!signal.aborted) button.click();
}

export function start() {
  main.querySelectorAll("[data-load]").forEach(loadPart);
  const [next, pace] = [main.querySelector("[data-after]"), main.querySelector("#pace")];
  if (next) goOnAfterPause(next, current.signal);
  if (pace && localStorage.pace) pace.value = localStorage.pace;
}

function restoreFocus(before) {
  const same = before.id && main.querySelector(`#${CSS.escape(before.id)}:not(:disabled)`);
  const next = main.querySelector("[data-next]");
  // No card or call is picked for the user, or a stray Space would play it.
  const waiting = next?.closest(".hand, .calls") ? next.closest(".felt") : next;
  (waiting ?? (same || null))?.focus({ preventScroll: true });
  if (same && before.matches("input")) {
    same.value = before.value;
    same.setSelectionRange?.(before.selectionStart, before.selectionEnd);
  }
}

function show(html) {
  const focused = document.activeElement;
  const hadFocus = main.contains(focused) || focused === document.body;
  keepingOpen(() => (main.innerHTML = html));
  if (hadFocus) restoreFocus(focused);
  const [spoken, words] = [document.getElementById("spoken"), main.firstElementChild?.dataset.say ?? ""];
  if (spoken.textContent !== words) spoken.textContent = words;
  keepAddress();
  start();
}

async function swap(address, options = {}) {
  const signal = restart();
  const html = await fragment(address, { ...options, signal });
  await released(signal);
  announce("");
  show(html);
}

export const swapOrReport = (address, options) => swap(address, options).catch(report);
