// Cards and calls picked by clicks. The address holds them; the server says what they come to.

import { swapOrReport } from "./page.js";

const TYPING_MS = 350;
const MOST_UNDOS = 200;
// No part of what was entered: which call or card is selected, and the mark of the entry that Undo belongs to.
const NOT_ENTERED = ["call", "card", "entry"];
// What Clear leaves alone. It lets go of a saved deal, so that the next one cannot be saved over it.
const SETTINGS = ["entry", "rules", "left", "partner", "right"];

// Changed at once, so that quick clicks build on each other before the server has answered.
let query = new URLSearchParams(document.querySelector("[data-query]")?.dataset.query);
let shown = String(query);
let typing = { field: null, timer: 0 };

const words = (name) => (query.get(name) ?? "").split(" ").filter(Boolean);
const selected = (name) => (query.has(name) ? Number(query.get(name)) : null);
// `randomUUID` is missing where a phone comes in over plain HTTP.
const newMark = () => [...crypto.getRandomValues(new Uint32Array(2))].map((part) => part.toString(36)).join("");
const undoKey = () => `undo ${query.get("entry")}`;
const undos = () => JSON.parse(sessionStorage.getItem(undoKey()) ?? "[]");

export const address = () => `${location.pathname}?${query}`;
const keepAddress = () => history.replaceState(null, "", address());

function entered() {
  const kept = new URLSearchParams(query);
  NOT_ENTERED.forEach((name) => kept.delete(name));
  return String(kept);
}

async function send() {
  clearTimeout(typing.timer);
  const sent = String(query);
  await swapOrReport(address());
  // A request that a later one has cut short shows nothing.
  if (sent === String(query)) shown = sent;
}

// A reload finds the change even if the server has not answered yet.
function change(edit, { undoable = true } = {}) {
  const before = entered();
  edit();
  [...query].filter(([, value]) => !value).forEach(([name]) => query.delete(name));
  if (undoable && entered() !== before) {
    if (!query.has("entry")) query.set("entry", newMark());
    const step = { before, wasClear: edit === clear };
    sessionStorage.setItem(undoKey(), JSON.stringify([...undos(), step].slice(-MOST_UNDOS)));
  }
  keepAddress();
}

function editWords(name, edit) {
  const list = words(name);
  edit(list);
  query.set(name, list.join(" "));
}

// A card goes at the end, even if it is there already, unless another was selected to be replaced.
function play(card) {
  const place = selected("card");
  editWords("played", (cards) => {
    if (place === null) return cards.push(card);
    const elsewhere = /^[_?]/.test(card) ? -1 : cards.indexOf(card);
    if (elsewhere >= 0) cards[elsewhere] = cards[place];
    cards[place] = card;
  });
  query.delete("card");
}

// Unless it replaces the selected call, it goes `before` one that cannot stand, or else at the end.
function call(name, before) {
  const place = selected("call");
  editWords("after", (calls) => calls.splice(place ?? before ?? calls.length, place === null ? 0 : 1, name));
  query.delete("call");
}

function dropCall(place) {
  editWords("after", (calls) => calls.splice(place, 1));
  query.delete("call");
}

function splice(how, place) {
  editWords("played", (cards) => {
    if (how === "insert") cards.splice(place, 0, "?");
    else if (how === "swap") cards.splice(place, 2, ...cards.slice(place, place + 2).reverse());
    else cards.splice(place, 1);
  });
  query.set("card", how === "insert" ? place : "");
}

function toggle(name, button) {
  const place = words(name).indexOf(button.value);
  button.setAttribute("aria-pressed", String(place < 0));
  editWords(name, (list) => (place < 0 ? list.push(button.value) : list.splice(place, 1)));
}

// What was entered since the last Clear is one deal, so it stays the one that was saved.
function undo() {
  const earlier = undos();
  if (!earlier.length) return;
  const [{ before, wasClear }, now] = [earlier.pop(), query];
  sessionStorage.setItem(undoKey(), JSON.stringify(earlier));
  query = new URLSearchParams(before);
  query.set("entry", now.get("entry"));
  if (!wasClear) query.set("saved", now.get("saved") ?? "");
}

function clear() {
  query = new URLSearchParams([...query].filter(([name]) => SETTINGS.includes(name)));
}

// What a button does to the entry, if it is a picker's.
function editOf(button) {
  const data = button.dataset;
  if (data.set) return () => query.set(data.set, button.value);
  if (data.toggle) return () => toggle(data.toggle, button);
  if (data.splice) return () => splice(data.splice, Number(button.value));
  if (data.play === "hand") return () => editWords("hand", (cards) => cards.push(button.value));
  if ("play" in data) return () => play(button.value);
  if ("call" in data) return () => call(button.value, data.before);
  if ("dropCall" in data) return () => dropCall(Number(button.value));
  if ("clear" in data) return clear;
  return "undo" in data ? undo : null;
}

export function pick(button) {
  const edit = editOf(button);
  if (!edit) return false;
  typing.field = null;
  // A field that keeps the focus would keep its text too, although Undo or Clear has changed it.
  if (document.activeElement.matches("input")) document.activeElement.blur();
  change(edit, { undoable: edit !== undo });
  send();
  return true;
}

// All that is typed into one field at a go is undone together.
export function fill(field) {
  const edit = () => {
    query.set(field.dataset.field, field.value);
    if (field.dataset.letters) query.set("letters", field.value && field.dataset.letters);
  };
  change(edit, { undoable: typing.field !== field.id });
  clearTimeout(typing.timer);
  const isTyped = field.matches("input");
  typing = { field: isTyped ? field.id : null, timer: setTimeout(send, isTyped ? TYPING_MS : 0) };
}

// Back comes to this address, and the server then knows by its mark which deal was saved from it.
document.addEventListener("submit", (event) => {
  if (!("withQuery" in event.target.dataset)) return;
  // Until the server has seen the last click, the button may be wrong about what is lacking.
  if (event.submitter.matches("[aria-disabled]") && shown === String(query)) return event.preventDefault();
  if (!query.has("saved")) query.set("saved", newMark());
  keepAddress();
});

// Typed facts keep the language of their suit letters when the page's language changes.
if (query.has("letters")) keepAddress();
