// Keeps a run's progress and log current, and shows the result when it arrives.
"use strict";

const PAUSE_MS = 2000;

async function refresh() {
  const response = await fetch(location.pathname, { cache: "no-store" });
  if (response.status >= 500) return;
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  if (!page.querySelector("[data-live]")) {
    location.reload();
    return;
  }
  for (const part of document.querySelectorAll("[data-live]")) {
    const fresh = page.getElementById(part.id);
    // An unchanged part is left alone, which keeps a reader's selection and place.
    if (fresh && fresh.innerHTML !== part.innerHTML) part.replaceChildren(...fresh.childNodes);
  }
}

async function follow() {
  try {
    if (!document.hidden) await refresh();
  } catch {
    // The bot is restarting or out of reach. The next turn tries again.
  }
  setTimeout(follow, PAUSE_MS);
}

setTimeout(follow, PAUSE_MS);
