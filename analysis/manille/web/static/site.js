// What clicks and keys do. The rules of the game are the server's alone.

import { load, show, start, swap } from "./page.js";
import { fill, pick } from "./picking.js";
import { fragment, report } from "./requests.js";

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
    await swap(form.getAttribute("action"), { method: "POST", body }).catch(report);
    if (underWay === request) underWay = null;
  })();
}

async function follow(link) {
  history.replaceState(null, "", link.href);
  await swap(link.href);
}

async function upload(input) {
  const [file] = input.files;
  try {
    if (file.size > input.dataset.most) throw new Error(input.dataset.tooLarge);
    const address = `/review/upload?${new URLSearchParams({ name: file.name })}`;
    show(await fragment(address, { method: "POST", body: await file.arrayBuffer(), once: true }));
    history.pushState(null, "", document.querySelector("[data-address]").dataset.address);
    addEventListener("popstate", () => location.reload());
  } catch (error) {
    document.getElementById("upload-error").textContent = error.message;
    input.value = "";
  }
}

function chooseLanguage(code) {
  const address = new URL(location);
  address.searchParams.set("lang", code);
  location.replace(address);
}

document.addEventListener("click", (event) => {
  const control = event.target.closest("button, a[data-swap]");
  if (!control) return;
  const { set, toggle, append, into } = control.dataset;
  // By the second click of a double click, another card or call may lie under the pointer.
  if (event.detail > 1 && control.matches("button") && !control.id.startsWith("undo")) event.preventDefault();
  else if (set ?? toggle ?? append) pick(control);
  else if (into) {
    const place = document.createElement("div");
    document.getElementById(into).replaceChildren(place);
    load(place, control.value).catch(report);
  } else if (control.matches("a") && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    follow(control).catch(report);
  }
});

document.addEventListener("submit", (event) => {
  const form = event.target;
  if ("swap" in form.dataset) {
    event.preventDefault();
    submit(form, event.submitter);
  } else if (form.dataset.confirm && !confirm(form.dataset.confirm)) event.preventDefault();
});

document.addEventListener("change", ({ target }) => {
  if (target.dataset.field) fill(target);
  else if (target.id === "upload" && target.files.length) upload(target);
  else if (target.id === "pace") localStorage.pace = target.value;
  else if (target.id === "language") chooseLanguage(target.value);
});

document.addEventListener("keydown", (event) => {
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (!step || event.altKey || event.target.matches("input, select")) return;
  const choices = [...document.querySelectorAll(".felt [data-next]")];
  choices.at((choices.indexOf(event.target) + step) % choices.length)?.focus();
  document.querySelector(`[data-key=${event.key}]`)?.click();
});

// The language is remembered from here on, and needn't stay in a bookmark.
const address = new URL(location);
address.searchParams.delete("lang");
history.replaceState(null, "", address);
start();
