// Cards and calls picked by clicks. The address holds them; the server says what they come to.

import { swapOrReport } from "./page.js";

const TYPING_MS = 350;
const MOST_UNDOS = 200;
// Which call or card is selected is no part of what was entered.
const SELECTIONS = ["call", "card"];
// What Clear leaves alone.
const SETTINGS = ["rules", "deal", "uploaded", "left", "partner", "right"];
const UNDO_KEY = `undo ${location.pathname}`;

// Changed at once, so that quick clicks build on each other before the server has answered.
let query = new URLSearchParams(document.querySelector("[data-query]")?.dataset.query);
let shown = String(query);
let typing = { field: null, timer: 0 };

const words = (name) => (query.get(name) ?? "").split(" ").filter(Boolean);
const undos = () => JSON.parse(sessionStorage.getItem(UNDO_KEY) ?? "[]");

function entered() {
  const kept = new URLSearchParams(query);
  SELECTIONS.forEach((name) => kept.delete(name));
  return String(kept);
}

export const address = () => `${location.pathname}?${query}`;

async function send() {
  clearTimeout(typing.timer);
  const sent = String(query);
  await swapOrReport(address());
  shown = sent;
}

// A reload finds the change even if the server has not answered yet.
function change(edit, { undoable = true } = {}) {
  const before = entered();
  edit();
  [...query].filter(([, value]) => !value).forEach(([name]) => query.delete(name));
  if (undoable && entered() !== before) {
    sessionStorage.setItem(UNDO_KEY, JSON.stringify([...undos(), before].slice(-MOST_UNDOS)));
  }
  history.replaceState(null, "", address());
}

// The card that was clicked, or else the one that the server refused, as long as its answer is the latest.
function placeToChange() {
  const place = query.get("card") ?? (shown === String(query) ? document.getElementById("played").dataset.changing : undefined);
  return place === undefined ? null : Number(place);
}

function play(card) {
  const [cards, place] = [words("played"), placeToChange()];
  const elsewhere = /^[_?]/.test(card) ? -1 : cards.indexOf(card);
  if (place === null && elsewhere < 0) cards.push(card);
  if (place !== null && elsewhere >= 0) cards[elsewhere] = cards[place];
  if (place !== null) cards[place] = card;
  query.set("played", cards.join(" "));
  query.delete("card");
}

function splice(how) {
  const [cards, place] = [words("played"), placeToChange()];
  if (place === null) return;
  if (how === "insert") cards.splice(place, 0, "?");
  else cards.splice(place, 1);
  query.set("played", cards.join(" "));
  query.set("card", how === "insert" ? place : "");
}

function toggle(name, button) {
  const isThere = words(name).includes(button.value);
  button.setAttribute("aria-pressed", String(!isThere));
  query.set(name, (isThere ? words(name).filter((word) => word !== button.value) : [...words(name), button.value]).join(" "));
}

function undo() {
  const earlier = undos();
  if (earlier.length) query = new URLSearchParams(earlier.pop());
  sessionStorage.setItem(UNDO_KEY, JSON.stringify(earlier));
}

function clear() {
  query = new URLSearchParams([...query].filter(([name]) => SETTINGS.includes(name)));
}

// What a button does to the entry, if it is a picker's.
function editOf(button) {
  const data = button.dataset;
  if (data.set) return () => [query.set(data.set, button.value), query.delete(data.clears)];
  if (data.toggle) return () => toggle(data.toggle, button);
  if (data.splice) return () => splice(data.splice);
  if ("play" in data) return () => play(button.value);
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
  change(() => query.set(field.dataset.field, field.value), { undoable: typing.field !== field.id });
  clearTimeout(typing.timer);
  const isTyped = field.matches("input");
  typing = { field: isTyped ? field.id : null, timer: setTimeout(send, isTyped ? TYPING_MS : 0) };
}
