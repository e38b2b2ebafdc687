// A panel of one of Python's charts, in Plotly's terms. `reporting/chart.py` says what each kind of series is.

/** @typedef {Record<string, unknown>} Trace */

// Okabe and Ito's palette, which colour-blind readers can tell apart.
const [BLUE, VERMILION, GREEN, PINK, ORANGE, SKY] = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9"];
const DISTINCT = [BLUE, VERMILION, GREEN, PINK, ORANGE, SKY, "#7A5195", "#999999"];
const ORDERED = [BLUE, SKY, "#AEB8C2", ORANGE, VERMILION, "#7A2E2E", PINK, GREEN];
/** @type {Record<string, Trace>} */
const SYMBOLS = {
  dots: { size: 10 },
  hollow: { size: 10, symbol: "circle-open" },
  ticks: { size: 14, symbol: "line-ns-open" },
  rings: { size: 18, symbol: "circle-open" },
};
const MOST_LABELS = 30;
const LEAST_LABELLED_SHARE = 0.06;

/** Plotly reads some HTML in its labels. @param {string} text */
export const asText = (text) =>
  text
    .replace(/[&<>]/g, (letter) => ({ "&": "&amp;", "<": "&lt;", ">": "&gt;" })[letter] ?? "")
    .replaceAll("\n", "<br>");

/** @param {Panel} panel */
export const hasRows = (panel) => panel.y.names.length > 0;

/** @param {string} name @param {Look} look */
export function colorOf(name, look) {
  const main = look.isDark ? "#3D9BD6" : BLUE;
  return {
    main,
    blue: main,
    light: SKY,
    accent: VERMILION,
    target: "rgba(0,158,115,.25)",
    muted: look.isDark ? "#566573" : "#B4C0CA",
    ink: look.ink,
    green: GREEN,
    orange: ORANGE,
    red: "#C2410C",
  }[name];
}

/** How many bars stand side by side at each place. @param {Panel} panel */
export function barsAt(panel) {
  /** @type {Map<number, number>} */
  const counts = new Map();
  for (const { place } of panel.series.filter((each) => each.kind === "bars").flatMap((each) => each.points))
    counts.set(place, (counts.get(place) ?? 0) + 1);
  return counts;
}

/** @param {Panel} panel @param {Look} look @returns {Trace[]} */
export function traces(panel, look) {
  if (panel.heat_map) return [heatMap(panel.heat_map, look)];
  const palettes = { distinct: [...DISTINCT], ordered: [...ORDERED] };
  const drawing = new Drawing(panel, look);
  return panel.series.flatMap((series, at) => {
    const color =
      colorOf(series.color, look) ??
      palettes[series.color === "ordered" ? "ordered" : "distinct"].shift() ??
      `hsl(${47 * at},55%,50%)`;
    const [main, ...rest] = drawing.series(series, color);
    const key = { name: asText(series.name), legendgroup: String(at) };
    return [
      ...rest.map((each) => ({ ...each, ...key, showlegend: false, hoverinfo: "skip" })),
      { ...main, ...key, showlegend: Boolean(series.name) },
    ];
  });
}

class Drawing {
  /** @param {Panel} panel @param {Look} look */
  constructor(panel, look) {
    this.panel = panel;
    this.look = look;
    this.bars = barsAt(panel);
    const places = [...this.bars.keys()].sort((one, other) => one - other);
    const step = places.length > 1 ? Math.min(...places.slice(1).map((place, at) => place - places[at])) : 1;
    this.pitch = (0.8 * step) / Math.max(1, ...this.bars.values());
    /** @type {Map<number, number>} The bars drawn at each place, or the height of its stack. */
    this.taken = new Map();
  }

  /** @param {unknown[]} places @param {unknown[]} values */
  at(places, values) {
    return hasRows(this.panel) ? { x: values, y: places, orientation: "h" } : { x: places, y: values };
  }

  /** @param {number} place @param {number} more */
  take(place, more) {
    const before = this.taken.get(place) ?? 0;
    this.taken.set(place, before + more);
    return before;
  }

  /** The series itself, and then whatever goes behind it. @param {Series} series @param {string} color @returns {Trace[]} */
  series({ kind, points }, color) {
    const limits = (hasRows(this.panel) ? this.panel.x : this.panel.y).limits ?? [];
    const [places, values] = [points.map((each) => each.place), points.map((each) => each.value)];
    const lows = points.map((each) =>
      typeof each.low === "number" ? each.low : kind === "strips" ? limits[0] : each.value,
    );
    const highs = points.map((each) =>
      typeof each.high === "number" ? each.high : kind === "strips" ? limits[1] : each.value,
    );
    const known = [...points.keys()].filter((at) => lows[at] !== null);
    const outline = [...known, ...[...known].reverse()];
    const band = {
      ...this.at(
        outline.map((at) => places[at]),
        outline.map((at, step) => (step < known.length ? lows : highs)[at]),
      ),
      mode: "none",
      fill: "toself",
      fillcolor: color,
      opacity: 0.2,
    };
    const ringed = points.filter((each) => each.ringed);
    const rings = {
      ...this.at(
        ringed.map((each) => each.place),
        ringed.map((each) => each.value),
      ),
      mode: "markers",
      marker: { ...SYMBOLS.rings, color: this.look.ink },
    };
    const boxes = {
      type: "bar",
      marker: { color },
      customdata: places,
      hoverinfo: "text",
      hovertext: points.map((each) => asText(each.label)),
    };
    switch (kind) {
      case "curve":
      case "stretch":
        return [
          {
            ...this.at(places, values),
            mode: points.length > MOST_LABELS ? "lines" : "lines+markers",
            line: { color, width: kind === "curve" ? 2.5 : 5 },
          },
          band,
          rings,
        ];
      case "band":
        return [band];
      case "bars":
        return [
          {
            ...boxes,
            ...this.barsOf(points, lows, highs),
            marker: { color: points.map((each) => colorOf(each.color ?? "", this.look) ?? color) },
          },
          rings,
        ];
      case "stacked": {
        const text = points.map((each) => ((each.value ?? 1) >= LEAST_LABELLED_SHARE ? asText(each.label) : ""));
        return [
          {
            ...boxes,
            ...this.at(places, values),
            base: points.map((each) => this.take(each.place, each.value ?? 0)),
            width: 0.75,
            text,
            textposition: "inside",
            insidetextanchor: "middle",
            textangle: 0,
          },
        ];
      }
      case "strips":
        return [
          {
            ...boxes,
            ...this.at(
              places,
              highs.map((high, at) => (high ?? 0) - (lows[at] ?? 0)),
            ),
            base: lows,
            width: 0.75,
          },
        ];
      case "moves":
        return [
          {
            ...this.at(
              places.flatMap((place) => [place, place, null]),
              lows.flatMap((low, at) => [low, highs[at], null]),
            ),
            mode: "lines",
            line: { color },
            hoverinfo: "skip",
          },
        ];
      default:
        return [{ ...this.at(places, values), mode: "markers", marker: { ...SYMBOLS[kind], color } }];
    }
  }

  /** @param {Point[]} points @param {(number | null)[]} lows @param {(number | null)[]} highs @returns {Trace} */
  barsOf(points, lows, highs) {
    const places = points.map(
      ({ place }) => place + this.pitch * (this.take(place, 1) - ((this.bars.get(place) ?? 1) - 1) / 2),
    );
    const away = (/** @type {(number | null)[]} */ ends) =>
      ends.map((end, at) => Math.abs((end ?? 0) - (points[at].value ?? 0)));
    const whiskers = {
      type: "data",
      symmetric: false,
      array: away(highs),
      arrayminus: away(lows),
      color: this.look.ink,
      thickness: 1,
      width: 0,
    };
    const hasRoom = hasRows(this.panel) || this.bars.size <= MOST_LABELS / 2;
    const text = points.map(({ name, label }) => (hasRoom && label ? asText(` ${name && `${name}: `}${label} `) : ""));
    const hover = points.some((each) => each.label) ? {} : { hoverinfo: "x+y" };
    return {
      ...this.at(
        places,
        points.map((each) => each.value ?? 0),
      ),
      ...hover,
      width: 0.94 * this.pitch,
      [hasRows(this.panel) ? "error_x" : "error_y"]: whiskers,
      text,
      textposition: "outside",
      cliponaxis: false,
      constraintext: "none",
      textfont: { size: 12 },
    };
  }
}

/** @param {HeatMap} map @param {Look} look @returns {Trace} */
function heatMap({ values, labels, scale, shades }, look) {
  const middle = look.isDark ? "#222D39" : "#F4F7FA";
  const colors = { amount: [middle, BLUE], "rise helps": [VERMILION, middle, BLUE] }[shades] ?? [
    BLUE,
    middle,
    VERMILION,
  ];
  const text = labels.map((row) => row.map(asText));
  const told = labels.length
    ? { text, texttemplate: "%{text}", hoverinfo: "text" }
    : { colorbar: { tickformat: scale.unit === "number" ? "" : "~%" } };
  return {
    type: "heatmap",
    z: values,
    zmin: scale.limits?.[0],
    zmax: scale.limits?.[1],
    colorscale: colors.map((color, at) => [at / (colors.length - 1), color]),
    showscale: !labels.length,
    xgap: 2,
    ygap: 2,
    ...told,
  };
}
