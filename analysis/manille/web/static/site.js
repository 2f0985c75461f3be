// What clicks and keys do. The rules of the game are the server's alone.

import { loadPart, start, swapOrReport } from "./page.js";
import { address as entryAddress, fill, pick } from "./picking.js";

// The user's own requests go one after another, and a step that the table takes by itself gives way to them.
let underWay = null;

async function submit(form, button) {
  const body = new URLSearchParams(new FormData(form, button));
  const isAutomatic = "after" in button.dataset;
  if (underWay && (isAutomatic || !underWay.isAutomatic)) return;
  const earlier = underWay;
  const request = (underWay = { isAutomatic });
  request.done = (async () => {
    if (earlier) {
      await earlier.done;
      body.set("version", document.querySelector("[name=version]").value);
    }
    await swapOrReport(form.getAttribute("action"), { method: "POST", body });
    if (underWay === request) underWay = null;
  })();
}

function follow(link) {
  history.replaceState(null, "", link.href);
  swapOrReport(link.href);
}

function chooseLanguage(code) {
  const address = new URL(location);
  address.searchParams.set("lang", code);
  location.replace(address);
}

// By the second click of a double click, another card or call may lie under the pointer. These stay where they are.
const REPEATABLE = "[data-undo], .unnamed [data-play]";
// A phone also counts two quick taps on neighbouring cards as a double one, but those are both meant.
const SAME_SPOT_PX = 14;
let lastClick = { clientX: 0, clientY: 0 };

document.addEventListener("click", (event) => {
  const distance = Math.hypot(event.clientX - lastClick.clientX, event.clientY - lastClick.clientY);
  const isSecond = event.detail > 1 && distance < SAME_SPOT_PX;
  if (event.isTrusted) lastClick = event;
  const control = event.target.closest("button, a[data-swap]");
  if (!control) return;
  if (isSecond && control.matches("button") && !control.matches(REPEATABLE)) event.preventDefault();
  else if (control.dataset.into) {
    const place = document.createElement("div");
    place.dataset.load = control.value;
    document.getElementById(control.dataset.into).replaceChildren(place);
    loadPart(place);
  } else if (!pick(control) && control.matches("a") && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    follow(control);
  }
});

document.addEventListener("submit", (event) => {
  const form = event.target;
  if ("swap" in form.dataset) {
    event.preventDefault();
    submit(form, event.submitter);
  } else if ("withQuery" in form.dataset) form.action = entryAddress();
  else if (form.dataset.confirm && !confirm(form.dataset.confirm)) event.preventDefault();
});

document.addEventListener("input", ({ target }) => target.dataset.field && fill(target));

document.addEventListener("change", ({ target }) => {
  if ("submits" in target.dataset) target.form.submit();
  else if (target.id === "pace") localStorage.pace = target.value;
  else if (target.id === "language") chooseLanguage(target.value);
});

// A page that the browser kept whole for Back may show a position that has since moved on.
addEventListener("pageshow", (event) => event.persisted && location.reload());

document.addEventListener("keydown", (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey || event.target.matches("input, select, textarea")) return;
  document.querySelector(`[data-key="${CSS.escape(event.key)}"]`)?.click();
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (!step) return;
  const choices = [...document.querySelectorAll(".felt [data-next]")];
  // With no choice in focus, the right arrow goes to the first and the left arrow to the last.
  const from = choices.includes(event.target) ? choices.indexOf(event.target) : Math.min(-step, 0);
  choices.at((from + step) % choices.length)?.focus();
});

// The language is remembered from here on, and needn't stay in a bookmark.
const address = new URL(location);
address.searchParams.delete("lang");
history.replaceState(null, "", address);
start();
