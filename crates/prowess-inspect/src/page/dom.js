
// What every page builds with. Names come from content, so they are only ever set as text.

const byId = (id) => document.getElementById(id);

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function toggle(text, isOn, onclick) {
  const button = element("button", { title: text, onclick }, text);
  button.setAttribute("aria-pressed", isOn);
  return button;
}

const count = (amount, noun) => `${amount} ${noun}${amount === 1 ? "" : "s"}`;

function place(id, isShown, pixels) {
  byId(id).hidden = !isShown;
  for (const [side, length] of Object.entries(pixels)) byId(id).style[side] = `${length}px`;
}

function showSummary(title, verdict, isGood, notes) {
  document.title = byId("title").textContent = title;
  Object.assign(byId("verdict"), { textContent: verdict, className: isGood ? "" : "trouble" });
  byId("notes").replaceChildren(...notes.map((text) => element("li", {}, text)));
}

/** Beside the pointer. With no text, it is hidden. */
function showTip(text, x, y) {
  byId("tip").hidden = !text;
  if (!text) return;
  byId("tip").textContent = text;
  place("tip", true, { left: 0 });
  const { offsetWidth: width, offsetHeight: height } = byId("tip");
  place("tip", true, {
    left: x + width + 40 < innerWidth ? x + 14 : x - width - 14,
    top: y + height + 20 < innerHeight ? y + 14 : y - height - 14,
  });
}

/** Makes `parent` hold `children`, and keeps the nodes that it can, with their focus and selection. */
function patch(parent, children) {
  children.forEach((child, at) => {
    const old = parent.childNodes[at];
    if (!old) parent.append(child);
    else if (old.nodeName !== child.nodeName) old.replaceWith(child);
    else if (old.nodeType === Node.TEXT_NODE) old.data === child.data || (old.data = child.data);
    else {
      for (const name of old.getAttributeNames()) child.hasAttribute(name) || old.removeAttribute(name);
      for (const { name, value } of child.attributes) old.getAttribute(name) === value || old.setAttribute(name, value);
      old.onclick = child.onclick;
      patch(old, [...child.childNodes]);
    }
  });
  while (parent.childNodes.length > children.length) parent.lastChild.remove();
}
