// The editor, its draft, and Run and Submit. The server renders every outcome.

import { localizeTimes, showStandings } from "./page.js";

const MODES = { postgres: "pgsql", mysql: "mysql" };
const [main, outcome, versions, announcement] = ["main", "outcome", "versions", "announcement"].map((id) =>
  document.getElementById(id),
);
const given = { ...document.querySelector("#editor").dataset };

ace.config.set("basePath", "/ace");
ace.config.set("useStrictCSP", true);
const editor = ace.edit("editor", {
  mode: `ace/mode/${MODES[given.dialect] ?? "sql"}`,
  value: localStorage.getItem(given.draft) ?? given.last,
  placeholder: given.placeholder,
  textInputAriaLabel: given.label,
  enableKeyboardAccessibility: true,
  newLineMode: "unix",
  minLines: 6,
  maxLines: 24,
  tabSize: 2,
  wrap: true,
  showFoldWidgets: false,
  showPrintMargin: false,
  useWorker: false,
});
editor.renderer.setScrollMargin(10, 10);

const words = [...document.querySelectorAll("[data-word]")].map((word) => ({
  value: word.textContent,
  meta: word.dataset.word,
}));
editor.setOption("enableBasicAutocompletion", [{ getCompletions: (...asked) => asked.at(-1)(null, words) }]);

let fault = null;

function markFault(place) {
  editor.session.removeMarker(fault);
  if (!place) return;
  const [row, start] = [place.line - 1, place.before.length];
  fault = editor.session.addMarker(new ace.Range(row, start, row, start + place.word.length), "fault", "text");
}

function showProblem(text) {
  const problem = Object.assign(document.createElement("p"), { className: "verdict problem", textContent: text });
  outcome.replaceChildren(problem);
}

async function send(action) {
  if (main.ariaBusy === "true") return;
  main.ariaBusy = "true";
  const sql = editor.getValue();
  try {
    const reply = await (await fetch(`${given.url}/${action}`, { method: "POST", body: sql })).json();
    if (reply.problem) showProblem(reply.problem);
    else outcome.innerHTML = reply.outcome;
    if (reply.versions) versions.innerHTML = reply.versions;
    if (reply.standings) showStandings(reply.standings);
    markFault(sql === editor.getValue() && reply.place);
    localizeTimes();
  } catch {
    showProblem(given.offline);
  }
  outcome.hidden = false;
  main.ariaBusy = "false";
  announcement.textContent = outcome.firstElementChild.innerText;
  outcome.firstElementChild.scrollIntoView({ block: "nearest" });
}

editor.on("change", () => {
  markFault(null);
  localStorage.setItem(given.draft, editor.getValue());
});

for (const action of ["run", "submit"]) {
  document.getElementById(action).addEventListener("click", () => send(action));
}

// Caught on the way down, since Ace keeps the keys that it sees to itself.
addEventListener(
  "keydown",
  (event) => {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    event.stopPropagation();
    send(event.shiftKey ? "submit" : "run");
  },
  { capture: true },
);

versions.addEventListener("click", ({ target }) => {
  if (!target.matches("[data-restore]")) return;
  editor.setValue(target.closest("article").querySelector("pre").textContent, 1);
  editor.focus();
});
