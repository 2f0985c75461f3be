// Sending a table of deals, once its file, its suit letters and its rules are chosen.

import { fragment } from "./requests.js";

const form = document.getElementById("upload-form");
const [input, button] = ["file", "send"].map((id) => document.getElementById(id));

async function upload() {
  const [file] = input.files;
  if (file.size > input.dataset.most) throw new Error(input.dataset.tooLarge);
  const asked = new URLSearchParams([["name", file.name], ...new FormData(form)]);
  const html = await fragment(`/review/upload?${asked}`, { method: "POST", body: await file.arrayBuffer(), once: true });
  // After Back, another click would upload the same deals again.
  input.value = "";
  location.assign(new DOMParser().parseFromString(html, "text/html").querySelector("[data-address]").dataset.address);
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  button.disabled = true;
  upload()
    .catch((error) => (document.getElementById("upload-error").textContent = error.message))
    .finally(() => (button.disabled = false));
});
