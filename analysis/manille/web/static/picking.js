// Cards and calls picked by clicks. The address holds them; the server says what they come to.

import { swap } from "./page.js";
import { report } from "./requests.js";

const root = () => document.querySelector("[data-query]");
// Changed at once, so that quick clicks build on each other before the server has answered.
let query = new URLSearchParams(root()?.dataset.query);
const words = (name) => (query.get(name) ?? "").split(" ").filter(Boolean);

async function send() {
  await swap(`${location.pathname}?${query}`);
  query = new URLSearchParams(root().dataset.query);
  history.replaceState(null, "", `?${query}`);
}

export function pick(button) {
  const { set, toggle, append, clears } = button.dataset;
  const others = words(toggle ?? append).filter((word) => word !== button.value);
  const isThere = words(toggle ?? append).includes(button.value);
  if (append && isThere) return;
  if (toggle) button.setAttribute("aria-pressed", String(!isThere));
  query.set(set ?? toggle ?? append, set ? button.value : [...others, ...(isThere ? [] : [button.value])].join(" "));
  if (clears) query.delete(clears);
  send().catch(report);
}

export function fill(field) {
  query.set(field.dataset.field, field.value);
  send().catch(report);
}
