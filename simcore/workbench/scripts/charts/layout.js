// A panel's axes, guides and size.

import { asText, barsAt, colorOf, hasRows } from "workbench/charts/traces.js";

const LETTER_PX = 7;
const ROOM_FOR_LABELS_PX = 90;

/** @param {string} text @param {number} letters */
export const wrapped = (text, letters) =>
  text.match(new RegExp(`\\S.{0,${letters}}(?=\\s|$)|\\S{1,${letters}}`, "g")) ?? [""];

/** @param {Panel} panel */
const valueAxis = (panel) => (hasRows(panel) ? panel.x : panel.y);

/** It takes in 0, and every panel that shares its scale. @param {Panel} panel @param {Chart} chart @param {number} room In pixels. */
function range(panel, chart, room) {
  const { limits, shared, unit } = valueAxis(panel);
  const alike = chart.panels.filter((each) => each === panel || (shared && valueAxis(each).shared === shared));
  const points = alike.flatMap((each) => each.series).flatMap((each) => each.points);
  const guides = panel.guides.filter((each) => (each.axis === "x") === hasRows(panel)).map((each) => each.at);
  const numbers = [0, ...guides, ...points.flatMap((each) => [each.value, each.low, each.high])].filter(
    (each) => typeof each === "number",
  );
  const [low, high] = limits ?? [Math.min(...numbers), Math.max(...numbers) || (unit === "chance" ? 1 : 0)];
  const isLabelled = panel.series.some((each) => each.kind === "bars" && each.points.some((point) => point.label));
  const share = !isLabelled
    ? limits
      ? 0
      : 0.04
    : hasRows(panel)
      ? Math.min(ROOM_FOR_LABELS_PX / Math.max(room - ROOM_FOR_LABELS_PX, 1), 0.8)
      : 0.12;
  const more = share * (high - low || 0.01);
  return [low < 0 ? low - more : low, limits && Math.max(...numbers) + more < high ? high : high + more];
}

/** @param {Axis} own @param {Look} look @param {number} letters */
function axis(own, look, letters) {
  const ticks = own.names.length
    ? {
        tickvals: own.names.map((_, at) => at),
        ticktext: own.names.map((name) => asText(wrapped(name, letters).join("\n"))),
        showgrid: false,
        zeroline: false,
      }
    : {
        tickformat: { chance: "~%", points: "+~", whole: "d" }[own.unit],
        showticklabels: own.unit !== "relative",
        nticks: look.width < 500 ? 5 : 7,
        tickangle: 0,
      };
  const whole =
    own.unit === "chance" && own.limits?.[1] === 1 ? { tickvals: [0, 0.5, 1], ticktext: ["0%", "50%", "100%"] } : {};
  const title = { text: asText(own.title), standoff: own.names.length ? 16 : 10, font: { size: 13 } };
  return {
    title,
    automargin: true,
    fixedrange: true,
    gridcolor: look.line,
    zerolinecolor: look.soft,
    ticklabelstandoff: 6,
    hoverformat: own.unit === "chance" ? ".1%" : undefined,
    ...ticks,
    ...whole,
  };
}

/** @param {Panel} panel @param {Chart} chart @param {Look} look */
export function layout(panel, chart, look) {
  const letters = Math.floor((0.42 * look.width) / LETTER_PX);
  const xaxis = axis(panel.x, look, Math.max(8, Math.floor(look.width / LETTER_PX / (panel.x.names.length + 2))));
  const yaxis = axis(panel.y, look, letters);
  const rows = panel.y.names.length;
  const lines = Math.max(...panel.y.names.map((name) => wrapped(name, letters).length), ...barsAt(panel).values(), 1);
  const keyed = panel.series.filter((each) => each.name).map((each) => each.name.length + 7);
  const keyHeight = 22 * Math.ceil((LETTER_PX * keyed.reduce((sum, each) => sum + each, 0)) / (0.8 * look.width));
  const room = look.width - LETTER_PX * Math.min(letters, Math.max(0, ...panel.y.names.map((name) => name.length)));
  const values = panel.heat_map ? {} : { range: range(panel, chart, room) };
  const places = panel.series.flatMap((each) => each.points.map((point) => point.place));
  const isShort = panel.x.unit === "whole" && Math.max(...places) - Math.min(...places) <= 12;
  return {
    width: look.width,
    height: keyHeight + (rows ? 90 + rows * Math.max(panel.heat_map ? 40 : 32, 17 * lines + 6) : 320),
    margin: { l: 8, r: 12, t: 8, b: 8 },
    font: { family: "system-ui, sans-serif", size: 13, color: look.ink },
    paper_bgcolor: look.paper,
    plot_bgcolor: look.paper,
    barmode: "overlay",
    dragmode: false,
    legend: {
      orientation: "h",
      x: 0,
      y: 1.02,
      yanchor: "bottom",
      traceorder: "normal",
      title: { text: asText(chart.key_title) },
    },
    showlegend: keyed.length > 0,
    xaxis: {
      ...xaxis,
      ...(hasRows(panel) ? values : { showgrid: false, zeroline: false, dtick: isShort ? 1 : undefined }),
    },
    yaxis: { ...yaxis, ...(hasRows(panel) ? { range: [rows - 0.5, -0.5] } : values) },
    shapes: [...guides(panel, look), ...frames(panel, look)],
  };
}

/** @param {Panel} panel @param {Look} look */
const guides = (panel, look) =>
  panel.guides.map(({ axis: along, at, color, dashed }) => {
    const across = along === "x" ? "y" : "x";
    const line = { color: colorOf(color, look), width: 2, dash: dashed ? "dash" : "solid" };
    return {
      type: "line",
      line,
      [`${along}0`]: at,
      [`${along}1`]: at,
      [`${across}ref`]: "paper",
      [`${across}0`]: 0,
      [`${across}1`]: 1,
    };
  });

/** Around the cells of a heat map that its title points out. @param {Panel} panel @param {Look} look */
const frames = (panel, look) =>
  (panel.heat_map?.frames ?? []).flatMap((row, y) =>
    row.flatMap((frame, x) => {
      const line = { color: look.ink, width: frame === "thick" ? 4 : 1 };
      return frame ? [{ type: "rect", line, x0: x - 0.5, x1: x + 0.5, y0: y - 0.5, y1: y + 0.5 }] : [];
    }),
  );
