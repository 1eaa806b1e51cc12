
// A report: the timelines of finished runs, one at a time.

const runs = JSON.parse(byId("runs").textContent);

function openRun(at) {
  const { title, verdict, isGood, notes } = runs[at];
  showSummary(title, verdict, isGood, notes.map(([, text]) => text));
  showRun(runs[at]);
}

byId("run").append(...runs.map(({ title, isGood }, at) => new Option(isGood ? title : `${title} (failed)`, at)));
byId("run").hidden = runs.length < 2;
byId("run").onchange = () => openRun(byId("run").value);
byId("run").value = Math.max(runs.findIndex(({ isGood }) => !isGood), 0);
openRun(byId("run").value);
