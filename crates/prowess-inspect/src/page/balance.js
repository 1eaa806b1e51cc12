
// The page of `prowess sim`: distributions, sweeps, weights and a comparison.

const findings = JSON.parse(byId("runs").textContent);
const { baseline, comparison, sweeps, weights } = findings;
const actors = [...new Set(baseline.figures.map(({ actor }) => actor).filter((actor) => actor !== null))];
const hiddenActors = new Set();
/** For each canvas, a function that draws it and returns the one that gives its tip. */
const charts = new Map();
const tips = new Map();

const named = (results, name) => results?.figures.find((figure) => figure.name === name);
const rounded = (value) => brief(Number(value.toPrecision(4)));
const amount = ({ is_share }, value) => (is_share ? `${Number((100 * value).toFixed(1))}%` : rounded(value));
const range = (figure, ends) => (ends ? `(${ends.map((end) => amount(figure, end)).join(" to ")})` : "");
const estimate = (figure, { mean, interval } = figure) => `${amount(figure, mean)} ${range(figure, interval)}`;
const varies = (figure) => figure && figure.min < figure.max;

function isShown({ actor, name }) {
  return !hiddenActors.has(actor) && name.toLowerCase().includes(byId("search").value.trim().toLowerCase());
}

/** Totals get charts, and so do the parts that the filter asks for. */
const isCharted = (figure) => isShown(figure) && (!figure.subject || byId("search").value.trim() !== "");

/** A plot with numbers under it, whose `y` spans from `low` to `high`. */
function axes(canvas, xs, [low, high], text) {
  const [least, most] = [Math.min(...xs), Math.max(...xs)];
  const margin = (most - least) * 0.04 || 1;
  const plot = new Plot(canvas, { from: least - margin, to: most + margin });
  plot.y = (value) => 8 + (high === low ? 0.5 : (high - value) / (high - low)) * (plot.height - 26);
  plot.pen.textAlign = "center";
  for (const value of plot.gridTimes()) {
    plot.pen.fillStyle = colour("grid");
    plot.pen.fillRect(Math.round(plot.x(value)), 4, 1, plot.height - 20);
    if (plot.x(value) < plot.width - 14) plot.label(text.x(value), plot.x(value), plot.height - 6);
  }
  plot.pen.textAlign = "right";
  for (const value of new Set([low, high])) plot.label(text.y(value), MARGIN.left - 5, plot.y(value), MARGIN.left - 5);
  return plot;
}

const nearest = (items, distance) => items.reduce((a, b) => (distance(b) < distance(a) ? b : a));
const share = (value) => amount({ is_share: true }, value);

/** `versions` are the baseline's figure and, if there is one, the other version's. */
function drawHistogram(canvas, versions) {
  const [figure, bars] = [versions[0], versions.flatMap(({ histogram }) => histogram)];
  const text = { x: (value) => amount(figure, value), y: share };
  const plot = axes(canvas, bars.flatMap(([low, high]) => [low, high]), [0, Math.max(...bars.map((bar) => bar[2]))], text);
  versions.forEach(({ histogram, mean }, isOther) => {
    Object.assign(plot.pen, { fillStyle: colour(isOther ? "client" : "attribute"), globalAlpha: 0.6 });
    for (const [low, high, part] of histogram) {
      const width = Math.max(plot.x(high) - plot.x(low) - 1, 4);
      plot.pen.fillRect(plot.x((low + high) / 2) - width / 2, plot.y(part), width, plot.y(0) - plot.y(part));
    }
    plot.pen.globalAlpha = 1;
    plot.pen.fillRect(plot.x(mean) - 0.75, 0, 1.5, plot.y(0) + 3);
  });
  return (x) => versions.map(({ histogram }, isOther) => {
    const [low, high, part] = nearest(histogram, ([low, high]) => Math.abs(plot.x((low + high) / 2) - x));
    return `${isOther ? "other version, " : ""}${[...new Set([low, high].map(text.x))].join(" to ")}: ${share(part)} of runs`;
  }).join("\n");
}

/** Each of `points` is a swept `value` with the `figure` that it gave. */
function drawSweep(canvas, name, points) {
  const ends = ({ figure }) => figure.interval ?? [figure.mean, figure.mean];
  const [all, text] = [points.flatMap(ends), { x: brief, y: (value) => amount(points[0].figure, value) }];
  const plot = axes(canvas, points.map(({ value }) => value), [Math.min(...all), Math.max(...all)], text);
  const { pen } = plot;
  const trace = (line, height) => line.forEach((point) => pen.lineTo(plot.x(point.value), plot.y(height(point))));
  Object.assign(pen, { fillStyle: colour("attribute"), strokeStyle: colour("attribute"), lineWidth: 1.6, globalAlpha: 0.2 });
  pen.beginPath();
  trace(points, (point) => ends(point)[0]);
  trace([...points].reverse(), (point) => ends(point)[1]);
  pen.fill();
  pen.globalAlpha = 1;
  pen.beginPath();
  trace(points, ({ figure }) => figure.mean);
  pen.stroke();
  points.forEach(({ value, figure }) => pen.fillRect(plot.x(value) - 2, plot.y(figure.mean) - 2, 4, 4));
  return (x) => {
    const { value, figure } = nearest(points, ({ value }) => Math.abs(plot.x(value) - x));
    return `${name} = ${brief(value)}\n${figure.name}: ${estimate(figure)}`;
  };
}

function card(title, detail, description, draw) {
  const canvas = element("canvas", { role: "img", ariaLabel: description });
  charts.set(canvas, draw);
  const caption = element("figcaption", {}, element("b", {}, title), element("span", { className: "faint" }, detail));
  return element("figure", {}, caption, canvas);
}

function section(title, detail, cards, headings = [], rows = []) {
  if (!cards.length && !rows.length) return [];
  const head = element("thead", {}, element("tr", {}, ...headings.map((text) => element("th", {}, text))));
  return element("section", {},
    element("h2", {}, element("span", {}, title), element("small", {}, detail)),
    element("div", { className: "cards" }, ...cards),
    element("table", { hidden: !rows.length }, head, element("tbody", {}, ...rows)));
}

const cell = (text, isFaint) => element("td", { className: isFaint ? "faint" : "" }, text);

function bar(part, hue) {
  const filled = element("div", {});
  filled.style.width = `${100 * Math.min(Math.abs(part) || 0, 1)}%`;
  filled.style.setProperty("--hue", `var(--${hue})`);
  return element("td", { className: "bar" }, filled);
}

function figureRow(figure) {
  const { name, actor, metric, subject, is_share, mean } = figure;
  const total = subject ? named(baseline, `${actor}.${metric}`) : undefined;
  return element("tr", {},
    element("th", { className: total ? "part" : "" }, name),
    bar(is_share ? mean : mean / total?.mean, subject?.kind ?? "attribute"),
    cell(amount(figure, mean)),
    cell(range(figure, figure.interval), true),
    ...["std_dev", "min", "p5", "median", "p95", "max"].map((key) => cell(figure.is_rate ? "" : amount(figure, figure[key]), true)));
}

function actorSection(actor) {
  const figures = baseline.figures.filter((figure) => figure.actor === actor && isShown(figure));
  const versions = figures.filter((figure) => isCharted(figure) && !figure.is_rate)
    .map((figure) => [figure, named(comparison, figure.name)].filter(Boolean));
  const cards = versions.filter((both) => both.some(varies)).map((both) => {
    const [{ name }] = both;
    return card(name, estimate(both[0]), `distribution of ${name}`, (canvas) => drawHistogram(canvas, both));
  });
  const headings = ["Figure", "", "Mean", "95% interval", "Std. dev.", "Min", "5%", "Median", "95%", "Max"];
  return section(actor ?? "The fight", "", cards, headings, figures.map(figureRow));
}

function sweepSection({ name, points: all }) {
  const sorted = [...all].sort((a, b) => a.value - b.value);
  const names = new Set(sorted.flatMap(({ figures }) => figures.filter(isCharted).map(({ name }) => name)));
  const cards = [...names].flatMap((own) => {
    const points = sorted.map((point) => ({ value: point.value, figure: named(point, own) })).filter(({ figure }) => figure);
    if (points.every(({ figure }) => figure.mean === points[0].figure.mean)) return [];
    return card(own, "", `${own} against ${name}`, (canvas) => drawSweep(canvas, name, points));
  });
  return section(`Sweep of ${name}`, "figures that it leaves as they are have no chart", cards);
}

function weightSection() {
  const rows = weights.filter(({ actor, figure }) => isShown({ actor, name: figure })).map((weight) => element("tr", {},
    element("th", {}, `${weight.actor}.${weight.attribute}`),
    bar(weight.relative, "attribute"),
    cell(weight.figure),
    cell(estimate({}, weight), !weight.is_significant),
    cell(rounded(weight.relative)),
    cell(brief(weight.step), true)));
  return section("Stat weights", "", [], ["Attribute", "", "Figure", "For each point", "Relative", "Step"], rows);
}

function comparisonSection() {
  const rows = (comparison?.figures ?? []).filter((figure) => isShown(figure) && figure.change?.mean !== 0).map((figure) => {
    const [before, { change }] = [named(baseline, figure.name), figure];
    return element("tr", {},
      element("th", {}, figure.name),
      cell(before ? amount(figure, before.mean) : "none"),
      cell(amount(figure, figure.mean)),
      cell(change ? (change.mean > 0 ? "+" : "") + estimate(figure, change) : "", !change?.is_significant));
  });
  return section(`Changes in ${comparison?.file}`, "", [], ["Figure", "Before", "After", "Change"], rows);
}

function redraw() {
  charts.forEach((draw, canvas) => tips.set(canvas, draw(canvas)));
}

function layOut() {
  charts.clear();
  tips.clear();
  const sections = [comparisonSection(), weightSection(), ...sweeps.map(sweepSection), ...[null, ...actors].map(actorSection)].flat();
  byId("parts").replaceChildren(...sections);
  byId("empty").hidden = sections.length > 0;
  redraw();
}

onpointermove = ({ target, offsetX, clientX, clientY }) => showTip(tips.get(target)?.(offsetX), clientX, clientY);
onresize = matchMedia("(prefers-color-scheme: dark)").onchange = redraw;
byId("search").oninput = layOut;
byId("version-legend").hidden = !comparison;
byId("actors").append(...actors.map((actor) => toggle(actor, true, ({ target }) => {
  if (!hiddenActors.delete(actor)) hiddenActors.add(actor);
  target.setAttribute("aria-pressed", !hiddenActors.has(actor));
  layOut();
})));
const verdict = `${findings.failures.length ? "Failed" : "Passed"} over ${count(baseline.runs, "run")}`;
showSummary(baseline.file, verdict, !findings.failures.length, findings.failures);
layOut();
