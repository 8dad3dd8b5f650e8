// The shares and the volume over time, drawn with uPlot.

import { clock, css, figures, percent } from "./topics.js";

const SLOTS = 240;
const FEWEST_SLOTS = 12;

const start = (window) => Date.parse(window.window_start);
export const lengthOf = (window) => Date.parse(window.window_end) - start(window);

/** One slot for each span of time up to the last window, so that a window not yet published shows as a gap. */
function slotsOf(windows) {
  const last = start(windows.at(-1));
  const length = lengthOf(windows.at(-1));
  const byStart = new Map(windows.map((window) => [start(window), window]));
  const first = start(windows.find((window) => start(window) > last - SLOTS * length));
  const count = Math.max(FEWEST_SLOTS, Math.floor((last - first) / length) + 1);
  const times = Array.from({ length: count }, (_, index) => last - (count - 1 - index) * length);
  return times.map((time) => ({ time, window: byStart.get(time) }));
}

export class Charts {
  #plots = [];
  #look = "";
  #slots = [];
  #picked;

  constructor(sharesBox, volumeBox, onPick) {
    this.boxes = [sharesBox, volumeBox];
    this.onPick = onPick;
  }

  draw(windows, topics, withoutOther, picked) {
    this.#slots = slotsOf(windows);
    this.#picked = picked;
    const look = JSON.stringify([topics, css("--paper"), this.boxes.map((box) => [box.clientWidth, box.clientHeight])]);
    if (look !== this.#look) {
      this.#look = look;
      this.#plots.forEach((plot) => plot.destroy());
      this.#plots = [this.#sharesPlot(topics), this.#volumePlot()];
    }
    const column = (read) => this.#slots.map(({ window }) => read(window) ?? null);
    const times = this.#slots.map(({ time }) => time);
    const lines = topics.flatMap(({ name }) =>
      ["high", "low", "share"].map((key) => column((window) => figures(window, name, withoutOther)?.[key])),
    );
    const posts = (final) => column((window) => (window?.final === final ? window.posts : null));
    this.#plots[0].setData([times, ...lines]);
    this.#plots[1].setData([times, posts(true), posts(false)]);
  }

  #sharesPlot(topics) {
    const edge = { width: 0, points: { show: false } };
    const series = topics.flatMap(({ colour, dashed }) => [
      edge,
      edge,
      { stroke: css(colour), width: rem() / 6, dash: dashed ? [7, 5] : [], points: { show: true, size: rem() / 2, fill: css(colour), filter: loneAndLast } },
    ]);
    const bands = topics.map(({ colour }, index) => ({ series: [3 * index + 1, 3 * index + 2], fill: `${css(colour)}2e` }));
    const range = (_, __, most) => [0, Math.min(1, Math.ceil(10 * (most || 1) + 0.01) / 10)];
    return this.#plot(this.boxes[0], { series, bands, range, format: percent, decorate: (plot) => nameLines(plot, topics) });
  }

  #volumePlot() {
    const bars = (fill) => ({ paths: uPlot.paths.bars({ size: [0.75, Infinity] }), fill, width: 0, points: { show: false } });
    const compact = new Intl.NumberFormat([], { notation: "compact" }).format;
    const series = [bars(css("--other")), bars(`${css("--other")}55`)];
    return this.#plot(this.boxes[1], { series, range: (_, __, most) => [0, most || 1], format: compact, timed: true });
  }

  #plot(box, { series, bands, range, format, timed, decorate }) {
    const axis = { stroke: css("--faint"), font: font(400), ticks: { show: false }, grid: { stroke: css("--rule"), width: 1 } };
    const halfSlot = () => (this.#slots[1].time - this.#slots[0].time) / 2;
    const plot = new uPlot(
      {
        width: box.clientWidth,
        height: box.clientHeight,
        ms: 1,
        padding: [rem() * 0.8, rem() * (box.clientWidth < 500 ? 5 : 7), timed ? 0 : rem() * 0.8, 0],
        legend: { show: false },
        cursor: { y: false, points: { show: false }, drag: { x: false }, sync: { key: "time" } },
        scales: { x: { range: (_, first, last) => [first - halfSlot(), last + halfSlot()] }, y: { range } },
        axes: [
          { ...axis, show: Boolean(timed), size: rem() * 1.7, space: rem() * 4.6, grid: { show: false }, values: timeNames },
          { ...axis, size: rem() * 3, space: rem() * (timed ? 1.3 : 3), values: (_, values) => values.map(format) },
        ],
        series: [{}, ...series],
        bands,
        hooks: { drawAxes: [(plot) => this.#markPicked(plot)], draw: decorate ? [decorate] : [] },
      },
      null,
      box,
    );
    plot.over.addEventListener("click", (event) => this.onPick(this.#slots[plot.posToIdx(event.offsetX)]?.window));
    return plot;
  }

  #markPicked({ ctx, bbox, valToPos }) {
    if (!this.#picked) return;
    ctx.save();
    ctx.fillStyle = css("--ink");
    ctx.fillRect(valToPos(start(this.#picked), "x", true), bbox.top, uPlot.pxRatio, bbox.height);
    ctx.restore();
  }
}

const rem = () => parseFloat(css("font-size"));
const font = (weight, scale = 0.85) => `${weight} ${Math.round(scale * rem())}px ${css("font-family")}`;

function timeNames(_, times, __, ___, step) {
  const day = (time) => new Date(time).toLocaleDateString([], { day: "numeric", month: "short" });
  return times.map((time) => (step >= 864e5 ? day(time) : clock(time, step < 6e4)));
}

/** Dots go where a line ends, which also shows a window that has no neighbour to be joined to. */
function loneAndLast(plot, series) {
  const values = plot.data[series];
  return values.flatMap((value, index) => (value !== null && (values[index + 1] ?? null) === null ? [index] : []));
}

/** Writes each topic's name at the end of its line, moving the names apart where the lines meet. */
function nameLines({ ctx, bbox, data, valToPos }, topics) {
  const gap = rem() * 1.15 * uPlot.pxRatio;
  const names = topics
    .map((topic, index) => ({ ...topic, last: data[3 * index + 3]?.findLast((share) => share !== null) }))
    .filter(({ last }) => last !== undefined)
    .map((topic) => ({ ...topic, y: valToPos(topic.last, "y", true) }))
    .sort((a, b) => a.y - b.y);
  names.forEach((name, index) => (name.y = Math.max(name.y, (names[index - 1]?.y ?? -Infinity) + gap)));
  names.reverse().forEach((name, index) => (name.y = Math.min(name.y, index ? names[index - 1].y - gap : bbox.top + bbox.height)));
  ctx.save();
  Object.assign(ctx, { font: font(600, 0.9 * uPlot.pxRatio), textAlign: "left", textBaseline: "middle" });
  const left = bbox.left + bbox.width + gap / 4;
  for (const { name, colour, y } of names) {
    ctx.fillStyle = css(colour);
    ctx.fillRect(left, y - gap / 3, gap / 5, gap / 1.5);
    ctx.fillStyle = css("--ink");
    ctx.fillText(name, left + gap / 2.5, y, ctx.canvas.width - left - gap / 2.5);
  }
  ctx.restore();
}
