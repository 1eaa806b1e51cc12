
// The page of one run: its controls and its rows.

const KINDS = { attribute: "Attributes", ability: "Abilities", effect: "Effects", tag: "Tags", cue: "Cues" };
const SERVER = 0;
/** A run with more actors than this opens on its first. */
const FEW_ACTORS = 4;
const SHORTEST_SPAN = 0.01;

const kinds = new Set(Object.keys(KINDS));
let run, leaders, chosen, span, dragStart;
/** The moment that the inspector shows, if any. */
let playhead;

/** What each canvas shows. Only those on the screen hold pixels, so a long page stays light. */
const plots = new Map();
const onScreen = new Set();
/** The rows that were last laid out. Keeping their canvases keeps a live page from flickering. */
let [rowElements, oldRowElements] = [new Map(), new Map()];
const observer = new IntersectionObserver((changes) => {
  for (const { target: canvas, isIntersecting } of changes.filter(({ target }) => plots.has(target))) {
    onScreen[isIntersecting ? "add" : "delete"](canvas);
    if (isIntersecting) draw(canvas);
    else canvas.width = 0;
  }
}, { rootMargin: "300px" });

/** With `keepsZoom`, it stays on the seconds in view unless those were the whole run. */
function showRun(next, keepsZoom = false) {
  const isZoomed = keepsZoom && run && span.to - span.from < run.end - (run.start ?? 0) - 1e-6;
  run = next;
  leaders = [...new Set(run.rows.map(({ part }) => run.parts[part].leader))].sort((a, b) => a - b);
  chosen = new Set(leaders.length > FEW_ACTORS ? leaders.slice(0, 1) : leaders);
  const clients = run.clients.map(({ part }, at) => new Option(`the client of ${run.parts[part].name}`, at));
  const others = run.onlyPredictions ? [] : clients;
  byId("client").replaceChildren(new Option("each actor’s own client", "own"), ...others, new Option("no client", "none"));
  byId("comparison").hidden = byId("key").hidden = byId("network-legend").hidden = !clients.length;
  byId("actors").replaceChildren(...leaders.map((leader) => toggle(run.parts[leader].name, false, (click) => {
    if (!(click.shiftKey || click.ctrlKey || click.metaKey)) chosen.clear();
    if (!chosen.delete(leader)) chosen.add(leader);
    layOut();
  })));
  if (isZoomed) zoom(span.from, span.to - span.from);
  else zoom(0, Infinity);
  layOut();
}

/** The position of the client that a part is set against, or -1. One with no client gets the first. */
function clientFor(part) {
  const choice = byId("client").value;
  if (choice !== "own") return choice === "none" ? -1 : Number(choice);
  const own = run.clients.findIndex((client) => client.part === run.parts[part].leader);
  return own < 0 && !run.onlyPredictions && run.clients.length ? 0 : own;
}

function layOut() {
  observer.disconnect();
  plots.clear();
  onScreen.clear();
  [rowElements, oldRowElements] = [new Map(), rowElements];
  leaders.forEach((leader, at) => byId("actors").children[at].setAttribute("aria-pressed", chosen.has(leader)));
  byId("everyone").setAttribute("aria-pressed", chosen.size === leaders.length);
  const wanted = byId("search").value.trim().toLowerCase();
  const rowsByPart = new Map();
  for (const row of run.rows) {
    if (!chosen.has(run.parts[row.part].leader) || !kinds.has(row.kind)) continue;
    if (!row.name.toLowerCase().includes(wanted)) continue;
    rowsByPart.set(row.part, [...(rowsByPart.get(row.part) ?? []), row]);
  }
  const parts = [...rowsByPart].sort(([a], [b]) => run.parts[a].leader - run.parts[b].leader);
  byId("parts").replaceChildren(...parts.map(([part, rows]) => section(part, rows)));
  byId("empty").hidden = parts.length > 0;
}

function section(part, rows) {
  const at = clientFor(part);
  const client = run.clients[at];
  // A correction is to what the client predicts, so it is not drawn across others.
  const corrections = client?.part === run.parts[part].leader ? client.corrections : [];
  const heading = element("h2", {}, element("span", {}, run.parts[part].name));
  if (client) {
    const tally = corrections === client.corrections ? `, ${count(corrections.length, "correction")}` : "";
    heading.append(element("small", {}, `against the client of ${run.parts[client.part].name}${tally}`));
  }
  const [constants, lines] = [[], []];
  for (const { kind, name, tracks: all } of rows) {
    const tracks = (client ? [SERVER, at + 1] : [SERVER]).map((machine) => all[machine] ?? NO_TRACK);
    if (tracks.every((track) => track === NO_TRACK)) continue;
    const amounts = new Set(tracks.flatMap(({ levels }) => levels.map(([, amount]) => amount)));
    amounts.delete(null);
    // A meta attribute holds nothing between ticks, so it has only marks.
    const isChart = kind === "attribute" && amounts.size > 0;
    if (isChart && amounts.size === 1) constants.push(`${name} ${number([...amounts][0])}`);
    else lines.push(line(part, { kind, name, tracks, corrections, isChart }));
  }
  if (constants.length) lines.unshift(element("p", { className: "constants" }, `Unchanged: ${constants.join(" · ")}`));
  return element("section", {}, heading, ...lines);
}

function line(part, plot) {
  const key = JSON.stringify([part, plot.kind, plot.name, plot.isChart, plot.tracks.length]);
  const row = oldRowElements.get(key) ?? newLine(plot);
  rowElements.set(key, row);
  plots.set(row.lastChild, plot);
  observer.observe(row.lastChild);
  return row;
}

function newLine(plot) {
  const canvas = element("canvas", { role: "img", ariaLabel: `${plot.kind} ${plot.name} over time` });
  const name = element("span", { className: "name", title: `${plot.name} (${plot.kind})` }, plot.name);
  const row = element("div", { className: plot.tracks.length > 1 ? "row paired" : "row" }, name, canvas);
  row.classList.toggle("chart", plot.isChart);
  row.style.setProperty("--hue", `var(--${plot.kind})`);
  return row;
}

function draw(canvas) {
  const { kind, tracks, corrections, isChart } = plots.get(canvas);
  const plot = new Plot(canvas, span);
  plot.rules(plot.gridTimes(), "grid");
  plot.pen.globalAlpha = 0.45;
  plot.rules(corrections, "trouble");
  plot.pen.globalAlpha = 1;
  if (isChart) plot.chart(tracks);
  else plot.lane(tracks, kind);
  plot.rules([playhead], "text");
}

function redraw() {
  if (!run) return;
  new Plot(byId("ruler"), span).ruler(run.notes.map(([time]) => time));
  byId("ruler").ariaLabel = `${number(span.from)} to ${number(span.to)} seconds`;
  onScreen.forEach(draw);
}

function zoom(from, length) {
  const start = run.start ?? 0;
  const end = Math.max(run.end, start + SHORTEST_SPAN);
  length = Math.min(Math.max(length, SHORTEST_SPAN), end - start);
  from = Math.max(Math.min(from, end - length), start);
  span = { from, to: from + length };
  redraw();
}

function timeAt(x) {
  const { left, width } = byId("ruler").getBoundingClientRect();
  const share = Math.min(Math.max((x - left - MARGIN.left) / (width - MARGIN.left - MARGIN.right), 0), 1);
  return span.from + share * (span.to - span.from);
}

function levelText({ kind, isChart }, [, amount, isDormant] = [0, null]) {
  if (kind === "attribute" && !isChart) return "passes amounts on";
  if (amount === null) return kind === "ability" ? "idle" : "absent";
  if (kind === "attribute") return number(amount);
  if (kind === "ability") return isDormant ? "cooling down" : count(amount, "run");
  return count(amount, kind === "effect" ? "stack" : "grant") + (isDormant ? ", inhibited" : "");
}

function tipText(plot, x) {
  const { name, tracks, corrections } = plot;
  const time = timeAt(x);
  const isNear = (other) => other >= timeAt(x - 5) && other <= timeAt(x + 5);
  const lines = [`${name} at ${number(time)} s`];
  tracks.forEach(({ levels, marks }, isClient) => {
    const machine = tracks.length === 1 ? "" : isClient ? "client: " : "server: ";
    const near = marks.filter(([time]) => isNear(time));
    lines.push(machine + levelText(plot, levels[levelAt(levels, time)]));
    lines.push(...near.slice(0, 4).map(([time, text]) => `  ${number(time)} s ${text}`));
    if (near.length > 4) lines.push(`  and ${near.length - 4} more`);
  });
  const corrected = corrections.find(isNear);
  if (corrected !== undefined) lines.push(`the client was corrected at ${number(corrected)} s`);
  return lines.join("\n");
}

onpointermove = ({ target, clientX: x, clientY: y }) => {
  const [plot, top] = [plots.get(target), byId("ruler").getBoundingClientRect().bottom];
  place("cursor", target.tagName === "CANVAS", { top, left: x });
  place("selection", dragStart !== undefined, { top, left: Math.min(x, dragStart), width: Math.abs(x - dragStart) });
  showTip(plot && tipText(plot, x), x, y);
};
onpointerdown = ({ target, button, clientX }) => {
  dragStart = target.tagName === "CANVAS" && button === 0 ? clientX : undefined;
};
onpointerup = onpointercancel = ({ type, clientX: x }) => {
  if (type === "pointerup" && Math.abs(x - dragStart) > 5) {
    zoom(timeAt(Math.min(x, dragStart)), Math.abs(timeAt(x) - timeAt(dragStart)));
  }
  dragStart = undefined;
  byId("selection").hidden = true;
};
ondblclick = ({ target }) => {
  if (target.tagName === "CANVAS") zoom(0, Infinity);
};
onresize = matchMedia("(prefers-color-scheme: dark)").onchange = redraw;

// Each button shifts the view's start, and scales its length, by a share of that length.
const MOVES = { closer: [0.25, 0.5], further: [-0.5, 2], earlier: [-0.5, 1], later: [0.5, 1], whole: [0, Infinity] };
for (const [id, [shift, scale]] of Object.entries(MOVES)) {
  byId(id).onclick = () => zoom(span.from + shift * (span.to - span.from), scale * (span.to - span.from));
}
for (const [kind, text] of Object.entries(KINDS)) {
  const button = toggle(text, true, () => {
    if (!kinds.delete(kind)) kinds.add(kind);
    button.setAttribute("aria-pressed", kinds.has(kind));
    layOut();
  });
  button.style.setProperty("--hue", `var(--${kind})`);
  byId("kinds").append(button);
}
byId("everyone").onclick = () => {
  chosen = new Set(leaders);
  layOut();
};
byId("search").oninput = byId("client").onchange = layOut;
