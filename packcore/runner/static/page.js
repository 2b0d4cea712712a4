// What every page does: the language, light and dark, local times, and progress.

const root = document.documentElement;

function remember(name, value) {
  document.cookie = `packcore-${name}=${value}; path=/; max-age=31536000; samesite=lax`;
}

export function localizeTimes() {
  for (const time of document.querySelectorAll("time")) {
    const style = { dateStyle: "medium", timeStyle: "deadline" in time.dataset ? "long" : "medium" };
    time.textContent = new Date(time.dateTime).toLocaleString(root.lang, style);
  }
}

export function showStandings(standings) {
  for (const mark of document.querySelectorAll("[data-task]")) {
    if (!Object.hasOwn(standings, mark.dataset.task)) continue;
    const { verdict, label } = standings[mark.dataset.task];
    Object.assign(mark, { className: `standing ${verdict}`, title: label, ariaLabel: label });
  }
  const solved = document.querySelectorAll("[data-task].passed").length;
  document.querySelector(".progress progress").value = solved;
  document.querySelector(".progress b").textContent = solved;
}

document.querySelector("#language").addEventListener("click", (event) => {
  remember("language", event.currentTarget.value);
  location.reload();
});

document.querySelector("#mode").addEventListener("click", () => {
  root.dataset.mode = getComputedStyle(root).colorScheme === "dark" ? "light" : "dark";
  remember("mode", root.dataset.mode);
});

// The next person at this computer must not find the drafts.
document.querySelector("#leave")?.addEventListener("submit", () => localStorage.clear());

localizeTimes();

if (document.body.dataset.standings) {
  fetch(document.body.dataset.standings).then(async (response) => response.ok && showStandings(await response.json()));
}
