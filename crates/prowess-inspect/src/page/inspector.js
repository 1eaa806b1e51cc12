
// The inspector: what the user has chosen, asking the game for it, and commands. An exported report
// is this same page, with `frozen` in place of the game.

const POLL_MILLISECONDS = 200;
/** An export holds the moments that the user stopped at, up to this many. */
const MAX_VISITED = 50;
const NAMES_OF = { apply: "effect", grant: "ability", activate: "ability", set: "attribute" };

const frozen = JSON.parse(byId("runs").textContent);
/** `at` is null while the page follows the game. `past` stays as it is while it does not. */
const shown = frozen?.shown ?? { status: null, actor: null, at: null, note: null, past: null, moment: null };
const visited = new Map(frozen?.visited);
let [isConnected, needsPast, needsMoment, isLoading] = [true, true, true, false];

const base = location.pathname.replace(/\/?$/, "/");

async function ask(path, query = {}) {
  const given = Object.entries(query).filter(([, value]) => value !== null && value !== "");
  const response = await fetch(`${base}${path}?${new URLSearchParams(given)}`);
  if (!response.ok) throw new Error(await response.text());
  return response;
}

const askJson = async (path, query) => (await ask(path, query)).json();

/** Asks for what is out of date, one request at a time, and shows it. */
async function load() {
  if (frozen) shown.moment = visited.get(shown.at) ?? null;
  if (frozen || isLoading) return render();
  isLoading = true;
  try {
    while (needsPast || needsMoment) {
      const [{ actor, at }, client, wantsPast] = [shown, byId("against").value, needsPast];
      needsPast = needsMoment = false;
      const moment = await askJson("moment", { actor, at, client, find: byId("find").value });
      const past = wantsPast && actor ? await askJson("past", { actor, client }) : null;
      if (actor !== shown.actor) continue;
      // What the user has stopped at must not slide away, even once the game has forgotten it.
      shown.moment = moment ?? visited.get(at) ?? null;
      if (past && (at !== null || shown.at === null || !shown.past)) showPast(past);
      if (at !== null && at === shown.at && moment) remember(at, moment);
      if (!actor && moment?.actors.length) chooseActor((moment.actors.find((it) => it.refusals) ?? moment.actors[0]).id);
      render();
    }
  } catch {
    isConnected = false;
    render();
  }
  isLoading = false;
}

function remember(at, moment) {
  visited.delete(at);
  visited.set(at, moment);
  if (visited.size > MAX_VISITED) visited.delete(visited.keys().next().value);
}

function showPast(past) {
  shown.past = past;
  showRun(past.run, true);
  // A range input clamps its value to the bounds that it has at that instant.
  Object.assign(byId("scrub"), { min: past.run.start, max: past.run.end });
}

function chooseActor(actor) {
  Object.assign(shown, { actor, note: null, past: null });
  visited.clear();
  needsPast = needsMoment = true;
  load();
}

/** With null, it follows the game again. */
function goTo(at, note = null) {
  const times = [...visited.keys()];
  if (frozen && !note) at = times.reduce((a, b) => (Math.abs(b - at) < Math.abs(a - at) ? b : a));
  Object.assign(shown, { at, note });
  needsMoment = true;
  needsPast ||= at === null;
  load();
}

function chooseNote(note) {
  goTo(note.time, note);
  scrollTo({ top: 0 });
}

function render() {
  const { status, past, moment, note } = shown;
  if (!status) return;
  renderControls();
  if (moment) {
    const actors = moment.actors.map((it) => actorChoice(it, it.id === shown.actor, chooseActor));
    if (frozen) actors.forEach((choice) => (choice.disabled = choice.ariaPressed !== "true"));
    patch(byId("listed"), [...actors, ...(moment.unlisted ? [hint(`and ${moment.unlisted} more`)] : [])]);
  }
  const end = frozen ? past.run.end : status.span?.[1];
  const entries = (past?.notes ?? []).map((it) => noteChoice(it, end, it.key === note?.key, chooseNote));
  const advice = entries.length ? "Choose one to see why." : "None in this actor’s history. A red number marks the actors that have refusals.";
  const gaps = past?.hasGaps ? [hint("The world is too busy for every event to be kept. Those of the chosen actor are, and so are the refusals of input.")] : [];
  patch(byId("entries"), [hint(advice), ...entries, ...gaps]);
  byId("why").hidden = !note;
  patch(byId("why"), note ? noteView(note) : []);
  renderDetails();
  byId("charts").hidden = !run;
  playhead = shown.at ?? undefined;
  redraw();
}

function renderControls() {
  const { status: { title, control, span: known, clients }, past, moment, at } = shown;
  const state = frozen ? "Exported report" : !isConnected ? "The game is not answering" : !known ? "Waiting for the game’s first tick"
    : control.isPaused ? "Paused" : "Running";
  showSummary(title, control.notice ? `${state}: ${control.notice}` : state, isConnected, []);
  byId("verdict").classList.toggle("client", isConnected && control.isPaused);
  patch(byId("pause"), [new Text(control.isPaused ? "Resume" : "Pause")]);
  for (const id of ["pause", "step"]) byId(id).disabled = !control.canPause;
  byId("latest").ariaPressed = at === null;
  byId("export").disabled = !past;

  const time = at ?? moment?.time;
  const ago = at !== null && known && !frozen ? ` · ${Math.max(known[1] - at, 0).toFixed(1)} s ago` : "";
  byId("clock").value = time === undefined ? "" : `${seconds(time)}${moment ? ` · tick ${moment.tick}` : ""}${ago}`;
  if (past) {
    const { start, end, notes } = past.run;
    byId("scrub").value = at ?? end;
    const places = new Set(notes.map(([time]) => ((100 * (time - start)) / (end - start || 1)).toFixed(1)));
    patch(byId("ticks"), [...places].filter((it) => it >= 0 && it <= 100).map((it) => element("i", { style: `left: ${it}%` })));
  }
  byId("against-label").hidden = frozen || !clients.length;
  const options = [["own", "its own client"], ...clients.map(([id, name]) => [id, `the client of ${name}`]), ["none", "no client"]];
  patch(byId("against"), options.map(([value, text]) => new Option(text, value)));
  const remove = (number) => () => send({ do: "remove_break", number });
  patch(byId("breakpoints"), control.breakpoints.map(([number, text]) =>
    element("button", { title: "Remove this breakpoint", onclick: remove(number) }, `${text} ✕`)));
  if (!byId("reply").textContent || byId("reply").className === "hint") {
    Object.assign(byId("reply"), { textContent: known && control.readOnly ? `Nothing can be changed here: ${control.readOnly}.` : "", className: "hint" });
  }
}

function renderDetails() {
  const { past, moment } = shown;
  byId("subject-name").textContent = past?.name ?? "";
  const sides = moment?.hasClient ? [moment.details, moment.client] : [moment?.details];
  const caveats = [
    sides[0] && "Choose a row to explain it.",
    sides[0]?.asOf != null && `In a world this large actors are sampled in turn. This is as of ${seconds(sides[0].asOf)}.`,
    sides.some((it) => it?.isReplica) && "The client only shows this actor, and knows what the server sends it.",
  ];
  byId("caveat").textContent = caveats.filter(Boolean).join(" ");
  const absence = moment ? "It is not in the world at this moment."
    : frozen ? "This report has the state only at the moments that were looked at. Move the slider to reach them."
    : "This moment is no longer in the history.";
  patch(byId("details"), sides.some(Boolean) ? detailsView(sides, render) : shown.actor ? [hint(absence)] : []);
}

async function poll() {
  try {
    const [old, status] = [shown.status, await askJson("status")];
    [shown.status, isConnected] = [status, true];
    if (status.content !== old?.content) {
      for (const [kind, names] of Object.entries((await askJson("names")) ?? {})) {
        byId(`${kind}-names`).replaceChildren(...names.map((name) => new Option(name)));
      }
    }
    if (shown.at === null && status.revision !== old?.revision) needsPast = needsMoment = true;
    await load();
  } catch {
    isConnected = false;
  }
  render();
  setTimeout(poll, isConnected ? POLL_MILLISECONDS : 10 * POLL_MILLISECONDS);
}

async function send(command) {
  const response = await fetch(`${base}command`, { method: "POST", body: JSON.stringify(command) }).catch(() => null);
  const text = response ? await response.text() : "the game is not answering";
  const reply = response?.ok ? text && `Done: ${text}.` : `Not done: ${text}`;
  Object.assign(byId("reply"), { textContent: reply, className: response?.ok ? "" : "trouble" });
  if (response?.ok && !command.do.includes("break")) goTo(null);
}

async function exportReport() {
  const at = shown.at ?? shown.moment.time;
  const moments = shown.moment ? [...visited, [at, shown.moment]] : [...visited];
  // With no `<` in it, no name can end the element that holds the data.
  const data = JSON.stringify({ shown: { ...shown, at }, visited: moments }).replaceAll("<", "\\u003c");
  const page = new DOMParser().parseFromString(await exportTemplate, "text/html");
  page.getElementById("runs").textContent = data;
  const file = new Blob([`<!doctype html>\n${page.documentElement.outerHTML}`], { type: "text/html" });
  element("a", { href: URL.createObjectURL(file), download: "report.html" }).click();
}

function showForms() {
  const [change, isCondition] = [byId("change-kind").value, byId("break-kind").value === "condition"];
  byId("change-name").setAttribute("list", `${NAMES_OF[change]}-names`);
  byId("change-unit").textContent = change === "set" ? "base" : "level";
  byId("change-number-label").hidden = byId("change-number").disabled = change === "activate";
  byId("break-text").setAttribute("list", isCondition ? "" : "ability-names");
  byId("break-text").placeholder = isCondition ? "Health < 20" : "Ability";
  byId("break-anyone-label").hidden = isCondition;
}

byId("change").onsubmit = (event) => {
  event.preventDefault();
  const [name, value] = [byId("change-name").value.trim(), byId("change-number").valueAsNumber];
  send({ do: "change", actor: shown.actor, change: { [byId("change-kind").value]: { name, value, level: value } } });
};
byId("break").onsubmit = (event) => {
  event.preventDefault();
  const [stage, text, { actor }] = [byId("break-kind").value, byId("break-text").value.trim(), shown];
  const ability = { name: text, stage, actor: byId("break-anyone").checked ? null : actor };
  send({ do: "break", on: stage === "condition" ? { condition: { text, actor } } : { ability } });
};
byId("change-kind").onchange = byId("break-kind").onchange = showForms;
byId("pause").onclick = () => send({ do: shown.status.control.isPaused ? "resume" : "pause" });
byId("step").onclick = () => send({ do: "step" });
byId("latest").onclick = () => goTo(null);
byId("export").onclick = exportReport;
byId("scrub").oninput = () => goTo(byId("scrub").valueAsNumber);
for (const [id, ticks] of [["previous", -1], ["next", 1]]) {
  byId(id).onclick = () => shown.moment && goTo(Math.max(shown.moment.time + ticks * shown.moment.tickLength + 5e-5, shown.past?.run.start ?? 0));
}
byId("find").oninput = () => {
  needsMoment = true;
  load();
};
byId("against").onchange = () => chooseActor(shown.actor);

// A click on a chart goes to its time, and a drag still zooms.
let pressedAt;
byId("charts").onpointerdown = ({ clientX }) => (pressedAt = clientX);
byId("charts").onclick = ({ target, clientX }) => {
  if (target.tagName === "CANVAS" && Math.abs(clientX - pressedAt) <= 5) goTo(timeAt(clientX));
};

// It is fetched now, so that a report can be exported after the game has crashed.
const exportTemplate = frozen ? null : ask("export").then((response) => response.text());
showForms();
if (frozen) {
  for (const id of ["game-controls", "commands", "find", "previous", "next", "latest", "export"]) byId(id).hidden = true;
  showPast(shown.past);
  render();
} else {
  poll();
}
