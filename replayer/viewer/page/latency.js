// One control's latency: a table of stages with the rates side by side, and a stage's histograms.

const TALLEST_BAR = 26;

const millis = (time) => (time / MILLISECOND).toFixed(1);

function latencyCells(cell) {
  if (!cell) return element("td", { class: "first faint", colspan: 4 }, "never");
  const [median, p95, worst] = cell.time.map(millis);
  return [
    element("td", { class: "first" }, median),
    element("td", {}, p95),
    element("td", {}, spotLink(worst, cell.worst, "Show the slowest press")),
    element("td", cell.framesAdded > 0 ? { class: "slow", title: `This stage adds ${counted(cell.framesAdded, "frame")}` } : {}, cell.frames.join("/")),
  ];
}

function pressesCell({ count, unanswered, drops, spot }) {
  const reasons = Object.entries(drops).map(([reason, times]) => `${times} ${reason}`);
  return element("td", { class: "first", colspan: 4 }, `${count}, `,
    spotLink(`${unanswered} unanswered`, spot, "Show the first of them"),
    reasons.length > 0 && element("div", { class: "faint" }, `dropped: ${reasons.join(", ")}`));
}

function histogramBars({ counts, examples, width }, hue) {
  const most = Math.max(...counts);
  return element("div", { class: "bars", style: hueStyle(hue) }, counts.map((count, bar) => element("button", {
    title: `${counted(count, "press", "presses")} from ${timeWords(bar * width)} to under ${timeWords((bar + 1) * width)}`,
    disabled: !examples[bar],
    onclick: () => showSpot(examples[bar]),
  }, count > 0 && [`${count}`, element("i", { style: `height: ${Math.ceil((count / most) * TALLEST_BAR)}px` })])));
}

function histograms({ event, cells }, presses) {
  const { counts, width } = cells.find(Boolean);
  return [
    element("h3", {}, `Milliseconds to ${event}`),
    cells.map((cell, rate) => cell && [
      element("div", { class: "faint" }, swatch(hueName(rate)), presses[rate].rate),
      histogramBars(cell, hueName(rate)),
    ]),
    element("div", { class: "bar-times" }, counts.map((_, bar) => element("span", {}, (bar * width) / MILLISECOND))),
  ];
}

function latencyHead(presses) {
  return element("thead", {},
    element("tr", {}, element("td"), presses.map(({ rate }, at) =>
      element("th", { class: "rate first", colspan: 4 }, swatch(hueName(at)), rate))),
    element("tr", {}, element("th", {}, "in ms"), presses.map(() => [
      element("th", { class: "first" }, "median"),
      element("th", {}, "p95"),
      element("th", {}, "worst"),
      element("th", { title: "median/95th percentile/worst" }, "frames"),
    ])));
}

function latencyDetails({ presses, stages, notes }) {
  const charts = element("div", { class: "histograms" });
  const choose = (at) => {
    markCurrent(rows, rows[at]);
    fill(charts, histograms(stages[at], presses));
  };
  const rows = stages.map((stage, at) => element("tr", {},
    element("th", {}, linkButton(stage.event, () => choose(at), "Show its histograms")),
    stage.cells.map(latencyCells)));
  if (stages.length > 0) choose(Math.max(stages.findIndex((stage) => stage.isLast), 0));
  const table = element("table", {}, latencyHead(presses),
    element("tbody", {}, rows, element("tr", {}, element("th", {}, "presses"), presses.map(pressesCell))));
  const remarks = element("ul", { class: "remarks" }, notes.map((note) => element("li", {}, note)));
  return element("div", { class: "latency" }, element("div", {}, table, remarks), charts);
}
