
"use strict";

// Drawing on canvases. A level is [time, amount or null, isDormant?] and lasts until the next, and
// a mark is [time, text, isTrouble?]. A span is the { from, to } of the seconds that are in view.

const NO_TRACK = { levels: [], marks: [] };
/** The left one holds a chart's least and greatest values. */
const MARGIN = { left: 46, right: 6 };

const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
const number = (value) => String(Number(value.toFixed(3)) || Number(value.toPrecision(3)));
const brief = (value) => (Math.abs(value) < 1e5 ? number(Number(value.toPrecision(5))) : value.toExponential(2));

/** The position of the last of `levels` that has begun by `time`, or -1. */
function levelAt(levels, time) {
  let [low, high] = [0, levels.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (levels[middle][0] <= time) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

/** The stretches of a track that are in view and hold something. */
function stretches({ levels }, span) {
  const found = [];
  // An opening value lasts no time, and still belongs to the whole run.
  for (let at = span.from > 0 ? Math.max(levelAt(levels, span.from), 0) : 0; levels[at]?.[0] <= span.to; at++) {
    const [from, amount, isDormant] = levels[at];
    const to = Math.min(levels[at + 1]?.[0] ?? span.to, span.to);
    if (amount !== null) found.push({ from: Math.max(from, span.from), to, amount, isDormant });
  }
  return found;
}

class Plot {
  constructor(canvas, span) {
    [this.span, this.width, this.height] = [span, canvas.clientWidth, canvas.clientHeight];
    [canvas.width, canvas.height] = [this.width * devicePixelRatio, this.height * devicePixelRatio];
    this.pen = canvas.getContext("2d");
    this.pen.scale(devicePixelRatio, devicePixelRatio);
    this.pen.font = "10px system-ui, sans-serif";
    this.pen.textBaseline = "middle";
  }

  x(time) {
    const { from, to } = this.span;
    return MARGIN.left + ((time - from) / (to - from)) * (this.width - MARGIN.left - MARGIN.right);
  }

  shows(time) {
    return time >= this.span.from && time <= this.span.to;
  }

  /** Round times, about a hundred pixels apart. */
  gridTimes() {
    const { from, to } = this.span;
    const rough = ((to - from) * 80) / Math.max(this.width, 80);
    const power = 10 ** Math.floor(Math.log10(rough));
    const step = [1, 2, 5, 10].map((factor) => factor * power).find((step) => step >= rough);
    const first = Math.ceil(from / step);
    const length = Math.floor(to / step + 1e-9) - first + 1;
    return Array.from({ length }, (_, at) => (first + at) * step);
  }

  rules(times, hue, top = 0) {
    this.pen.fillStyle = colour(hue);
    for (const time of times.filter((time) => this.shows(time))) {
      this.pen.fillRect(Math.round(this.x(time)), top, 1, this.height);
    }
  }

  /** Text with a rim of the page's colour, so that it can be read over a line. */
  label(text, x, y, room) {
    Object.assign(this.pen, { strokeStyle: colour("page"), fillStyle: colour("faint"), lineWidth: 3 });
    this.pen.setLineDash([]);
    this.pen.strokeText(text, x, y, room);
    this.pen.fillText(text, x, y, room);
  }

  ruler(noteTimes) {
    this.rules(this.gridTimes(), "faint", this.height - 5);
    this.rules(noteTimes, "trouble");
    for (const time of this.gridTimes()) {
      const text = `${number(time)} s`;
      const half = this.pen.measureText(text).width / 2;
      this.label(text, Math.min(Math.max(this.x(time) - half, 0), this.width - 2 * half), 9);
    }
  }

  /** `tracks` are the server's and, if there is one, the client's. */
  chart(tracks) {
    const lines = tracks.map((track) => stretches(track, this.span));
    const amounts = lines.flat().map(({ amount }) => amount);
    if (!amounts.length) return;
    const [low, high] = [Math.min, Math.max].map((pick) => amounts.reduce((a, b) => pick(a, b)));
    const y = (amount) => 8 + (high === low ? 0.5 : (high - amount) / (high - low)) * (this.height - 16);
    lines.forEach((line, isClient) => {
      const { pen } = this;
      pen.beginPath();
      line.forEach(({ from, to, amount }, at) => {
        pen[line[at - 1]?.to === from ? "lineTo" : "moveTo"](this.x(from), y(amount));
        pen.lineTo(this.x(to), y(amount));
      });
      Object.assign(pen, { strokeStyle: colour(isClient ? "client" : "attribute"), lineWidth: 1.6 });
      pen.setLineDash(isClient ? [4, 3] : []);
      pen.stroke();
    });
    this.pen.textAlign = "right";
    for (const amount of new Set([low, high])) {
      this.label(brief(amount), MARGIN.left - 5, y(amount), MARGIN.left - 5);
    }
  }

  lane(tracks, kind) {
    const { pen } = this;
    const height = (this.height - 4) / tracks.length - 2;
    tracks.forEach((track, isClient) => {
      const top = 3 + isClient * (height + 2);
      const [hue, page, trouble, text] = [isClient ? "client" : kind, "page", "trouble", "text"].map(colour);
      for (const { from, to, amount, isDormant } of stretches(track, this.span)) {
        const [left, width] = [this.x(from), Math.max(this.x(to) - this.x(from), 1)];
        Object.assign(pen, { fillStyle: hue, globalAlpha: isDormant ? 0.25 : 0.85 });
        pen.fillRect(left, top + 1, width, height - 2);
        Object.assign(pen, { fillStyle: isDormant ? text : page, globalAlpha: 1 });
        if (amount > 1 && width > 24) pen.fillText(`×${amount}`, left + 4, top + height / 2 + 0.5);
      }
      const marks = track.marks.filter(([time]) => this.shows(time));
      pen.fillStyle = hue;
      for (const [time, , isTrouble] of marks) {
        if (!isTrouble) pen.fillRect(this.x(time) - 1, top - 1, 2, height + 2);
      }
      pen.beginPath();
      for (const [time] of marks.filter(([, , isTrouble]) => isTrouble)) {
        for (const slope of [-3.5, 3.5]) {
          pen.moveTo(this.x(time) - 3.5, top + height / 2 - slope);
          pen.lineTo(this.x(time) + 3.5, top + height / 2 + slope);
        }
      }
      Object.assign(pen, { strokeStyle: page, lineWidth: 3.5 }).stroke();
      Object.assign(pen, { strokeStyle: trouble, lineWidth: 1.8 }).stroke();
    });
  }
}
