
// The inspector's panels, each made from what the game sent.

const PANELS = { attributes: "Attributes", effects: "Effects", runs: "Running abilities", abilities: "Abilities", tags: "Tags" };
/** The items whose explanations the user has opened, or closed if they open by themselves. */
const toggled = new Set();

const hint = (text) => element("p", { className: "hint" }, text);
const seconds = (time) => `${time.toFixed(2)} s`;

function sourceView({ place, line, before = "", marked, after = "" }, caption) {
  const view = element("div", { className: "source" }, caption ? `${caption}: ` : "", element("span", { className: "hint" }, place));
  if (marked === undefined) return view;
  const numbers = line ? (before + marked + after).split("\n").map((_, at) => line + at) : [];
  view.append(element("div", { className: "code" },
    element("pre", { className: "faint" }, numbers.join("\n")),
    element("pre", {}, before, element("mark", {}, marked), after)));
  return view;
}

function actorChoice({ id, name, refusals, isPresent }, isChosen, choose) {
  const label = element("span", { className: isPresent ? "" : "faint", title: isPresent ? "" : "Not in the world at this moment" }, name);
  const choice = element("button", { className: "choice", ariaPressed: isChosen, onclick: () => choose(id) }, label);
  if (refusals) choice.append(element("span", { className: "badge", title: count(refusals, "refusal") }, refusals));
  return choice;
}

const whereNoted = ({ isOnClient, kind }) => (isOnClient && kind !== "correction" ? " · on the client" : "");

function noteChoice(note, end, isChosen, choose) {
  const when = `${Math.max(end - note.time, 0).toFixed(1)} s ago · at ${seconds(note.time)}${whereNoted(note)}`;
  return element("button", { className: `choice ${note.kind}`, ariaPressed: isChosen, onclick: () => choose(note) },
    element("span", {}, note.title), element("span", { className: "hint" }, when));
}

function noteView(note) {
  return [
    element("h3", {}, note.title, element("span", { className: "hint" }, `at ${seconds(note.time)}${whereNoted(note)}`)),
    element("pre", {}, note.lines.join("\n")),
    ...note.sources.map(([caption, source]) => sourceView(source, caption)),
  ];
}

/** Pairs the server's items with the client's by name, and those of one name in order. */
function paired(sides) {
  const pairs = new Map();
  sides.forEach((items, side) => {
    const seen = new Map();
    for (const item of items) {
      seen.set(item.name, (seen.get(item.name) ?? 0) + 1);
      const key = `${seen.get(item.name)} ${item.name}`;
      if (!pairs.has(key)) pairs.set(key, sides.map(() => undefined));
      pairs.get(key)[side] = item;
    }
  });
  return [...pairs];
}

function itemView(key, pair, isOpen, refresh) {
  const [first, client] = [pair[0] ?? pair[1], pair[1]];
  const differs = pair.length > 1 && pair[0]?.value !== client?.value;
  const values = pair.map((item, side) => element("span", { className: side && differs ? "value differs" : "value" }, item?.value ?? "–"));
  const onclick = () => {
    if (!toggled.delete(key)) toggled.add(key);
    refresh();
  };
  const head = element("button", { ariaExpanded: isOpen, onclick }, element("span", { className: "label" }, first.name), ...values);
  if (!isOpen) return element("div", { className: "item" }, head);
  const texts = [element("pre", { className: pair[0] ? "" : "client" }, first.lines.join("\n"))];
  if (differs && pair[0] && client) texts.push(element("pre", { className: "client" }, client.lines.join("\n")));
  const source = first.source ? [sourceView(first.source)] : [];
  return element("div", { className: "item" }, head, element("div", { className: "explanation" }, element("div", {}, ...texts), ...source));
}

/** `sides` are the details on the server and, if there is one, on the client. Either may be null. */
function detailsView(sides, refresh) {
  return Object.entries(PANELS).map(([kind, title]) => {
    const items = paired(sides.map((details) => details?.[kind] ?? [])).map(([name, pair], at) => {
      const key = `${kind} ${name}`;
      return itemView(key, pair, toggled.has(key) !== (kind === "runs" && at === 0), refresh);
    });
    const columns = sides.length > 1 ? [["server", "faint"], ["client", "client"]] : [];
    const heading = element("h4", {}, element("span", { className: "label" }, title),
      ...columns.map(([name, hue]) => element("span", { className: `value ${hue}` }, name)));
    const list = element("div", { className: "items" }, ...(items.length ? items : [hint("None")]));
    return element("div", { className: `panel ${kind}` }, heading, list);
  });
}
