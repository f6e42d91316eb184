const element = (id) => document.getElementById(id);
const distinct = (items) => [...new Set(items)];
// Plotly reads some HTML in labels, and names are text.
const asText = (name) => name.replaceAll("&", "&amp;").replaceAll("<", "&lt;");

const runs = JSON.parse(element("runs").textContent);
const results = runs.flatMap((run, index) =>
  run.results.map((result) => {
    const at = result.name.lastIndexOf("@");
    return { ...result, program: result.name.slice(0, at), level: result.name.slice(at + 1), run: index };
  }),
);
const latest = [...new Map(results.map((result) => [`${result.name} ${result.variant}`, result])).values()];
const variantColor = (name) =>
  name.startsWith("Pebble") ? "#7048e8" : name.includes("Pebble") ? "#0b7285" : name.includes("instcombine") ? "#e8890c" : "#9aa5b1";
const phaseColors = ["#cbd2d9", "#7b8794", "#ffd43b", "#e03131", "#0b7285", "#9fb3c8", "#3e4c59"];
const phaseOrder = ["front end", "optimizer", "Pebble: loading rules", "Pebble: proving", "Pebble: matching and rewriting", "code generation", "linking"];

function draw(id, traces, layout) {
  const common = { height: 320, margin: { t: 10, r: 10, b: 40, l: 60 }, showlegend: true, legend: { orientation: "h", y: -0.22, traceorder: "normal" } };
  Plotly.react(id, traces, { ...common, ...layout }, { displayModeBar: false, responsive: true });
}

function byVariant(rows, trace) {
  return distinct(rows.map((row) => row.variant)).map((name) => ({
    name: asText(name),
    marker: { color: variantColor(name) },
    ...trace(rows.filter((row) => row.variant === name)),
  }));
}

function drawBars(id, rows, unit, value, deviation) {
  const bars = (own) => ({
    type: "bar",
    x: own.map((row) => asText(row.program)),
    y: own.map(value),
    error_y: deviation && { array: own.map(deviation) },
  });
  draw(id, byVariant(rows, bars), { xaxis: { type: "category" }, yaxis: { title: { text: unit } } });
}

function drawTrend(id, rows, key) {
  const line = (own) => ({ mode: "lines+markers", x: own.map((row) => row.run), y: own.map((row) => row[key]) });
  const ticks = distinct(rows.map((row) => row.run));
  const xaxis = { tickvals: ticks, ticktext: ticks.map((run) => asText(runs[run].commit)) };
  draw(id, byVariant(rows, line), { xaxis, yaxis: { title: { text: "ms" }, rangemode: "tozero" } });
}

function drawPhases(rows) {
  const phases = distinct([...phaseOrder, ...rows.flatMap((row) => Object.keys(row.phases_ms))]);
  const stack = phases.map((phase, index) => ({
    type: "bar",
    orientation: "h",
    name: asText(phase),
    marker: { color: phaseColors[index] },
    y: rows.map((row) => asText(row.variant)),
    x: rows.map((row) => row.phases_ms[phase] ?? 0),
  }));
  draw("phases", stack, { barmode: "stack", xaxis: { ticksuffix: " ms" }, yaxis: { automargin: true, autorange: "reversed" } });
}

function drawRatios() {
  const ratios = Object.entries(Object.assign({}, ...runs.map((run) => run.ratios)));
  const bars = {
    type: "bar",
    orientation: "h",
    marker: { color: "#0b7285" },
    y: ratios.map(([name]) => asText(name)),
    x: ratios.map(([, ratio]) => ratio),
    text: ratios.map(([, ratio]) => `${Number(ratio.toPrecision(3))}×`),
    textposition: "outside",
    cliponaxis: false,
  };
  const axes = { xaxis: { type: "log", dtick: 1, ticksuffix: "×" }, yaxis: { automargin: true, autorange: "reversed" } };
  draw("ratios", [bars], { ...axes, showlegend: false, height: 80 + 24 * ratios.length, margin: { t: 10, r: 70, b: 40 } });
}

function drawSelection() {
  const [level, program] = [element("level").value, element("program").value];
  const atLevel = latest.filter((row) => row.level === level);
  const baseline = (row) => atLevel.find((other) => other.program === row.program).binary_bytes;
  drawPhases(atLevel.filter((row) => row.program === program));
  drawBars("memory", atLevel, "MiB", (row) => row.peak_mib);
  drawBars("run", atLevel, "ms", (row) => row.run_ms, (row) => row.run_deviation_ms);
  drawBars("size", atLevel, "% change in bytes of code", (row) => 100 * (row.binary_bytes / baseline(row) - 1));
  const overTime = results.filter((row) => row.level === level && row.program === program);
  drawTrend("compile-trend", overTime, "compile_ms");
  drawTrend("run-trend", overTime, "run_ms");
}

const newest = runs.at(-1);
element("latest").textContent = `${runs.length} run(s); the latest is of commit ${newest.commit}, on ${newest.date.slice(0, 10)}.`;
for (const key of ["level", "program"]) {
  element(key).append(...distinct(results.map((row) => row[key])).map((name) => new Option(name)));
  const wanted = new URLSearchParams(location.hash.slice(1)).get(key);
  if (wanted) element(key).value = wanted;
  element(key).addEventListener("change", drawSelection);
}
drawSelection();
drawRatios();
