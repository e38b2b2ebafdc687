// A chart on the page, and as a picture to download. Plotly draws it, after the words are there.

import { layout, wrapped } from "workbench/charts/layout.js";
import { traces } from "workbench/charts/traces.js";
import { h } from "workbench/dom.js";
import { save } from "workbench/files.js";
import { state } from "workbench/state.js";

const PRINTED = { ink: "#14202b", soft: "#56616b", line: "#d9dfe6", paper: "#ffffff", isDark: false, width: 800 };
/** @type {Promise<Window["Plotly"]> | undefined} */
let library;
/** @type {WeakMap<HTMLElement, { panel: Panel, look: string, pick?: (label: string, key: string) => unknown }>} */
const shown = new WeakMap();

async function load() {
  const src = (await state.pipe.charting?.()) ?? import.meta.resolve("workbench/plotly.js");
  await new Promise((onload, onerror) =>
    document.head.append(Object.assign(document.createElement("script"), { src, onload, onerror })),
  );
  return window.Plotly;
}

function plotly() {
  library ??= load();
  return library;
}

/** Plotly has no way to print 0.01 as one point. @param {Panel} panel @returns {Panel} */
function inPoints(panel) {
  if (panel.x.unit !== "points" && panel.y.unit !== "points") return panel;
  /** @template {End} T @param {T} end */
  const scaled = (end) => /** @type {T} */ (typeof end === "number" ? 100 * end : end);
  const point = (/** @type {Point} */ own) => ({
    ...own,
    value: scaled(own.value),
    low: scaled(own.low),
    high: scaled(own.high),
  });
  const guides = panel.guides.map((each) =>
    panel[each.axis].unit === "points" ? { ...each, at: scaled(each.at) } : each,
  );
  return { ...panel, guides, series: panel.series.map((each) => ({ ...each, points: each.points.map(point) })) };
}

/** @param {Panel} panel @param {Chart} chart @param {Look} look */
function figure(panel, chart, look) {
  const panels = chart.panels.map(inPoints);
  const own = panels[chart.panels.indexOf(panel)];
  return {
    data: /** @type {import("plotly.js").Data[]} */ (traces(own, look)),
    layout: /** @type {Partial<import("plotly.js").Layout>} */ (
      /** @type {unknown} */ (layout(own, { ...chart, panels }, look))
    ),
    config: { displayModeBar: false },
  };
}

/** `pick` is told the row and the series of a bar that is clicked. @param {Chart} own @param {string} caption @param {(label: string, key: string) => unknown} [pick] */
export function chart(own, caption, pick) {
  const panels = own.panels.map((panel) =>
    h(
      "div",
      null,
      panel.title && h("h3", null, panel.title),
      h("div.plot", {
        role: "img",
        "aria-label": `Chart: ${own.title}`,
        draw: (element) => draw(element, panel, own, pick),
      }),
    ),
  );
  return h("figure.chart", null, caption && h("figcaption", null, caption), h("div.panels", null, panels));
}

/** @param {HTMLElement} element @param {Panel} panel @param {Chart} own @param {(label: string, key: string) => unknown} [pick] */
function draw(element, panel, own, pick) {
  const before = shown.get(element);
  const seen = `${innerWidth} ${matchMedia("(prefers-color-scheme: dark)").matches}`;
  shown.set(element, { panel, look: seen, pick });
  if (before?.panel === panel && before.look === seen) return;
  requestAnimationFrame(async () => {
    const library = await plotly();
    await new Promise((resolve) => setTimeout(resolve));
    if (shown.get(element)?.panel !== panel || !element.isConnected) return;
    const style = getComputedStyle(element);
    const [ink, soft, line, paper] = ["ink", "soft", "line", "paper"].map((name) =>
      style.getPropertyValue(`--${name}`).trim(),
    );
    const {
      data,
      layout: sizes,
      config,
    } = figure(panel, own, { ink, soft, line, paper, isDark: seen.endsWith("true"), width: element.clientWidth });
    const plot = await library.react(element, data, sizes, config);
    plot.removeAllListeners("plotly_click");
    plot.on("plotly_click", ({ points: [point] }) =>
      shown.get(element)?.pick?.(panel.y.names[Number(point.customdata)], String(point.data.name)),
    );
  });
}

/** One picture with its titles, dark on white whatever the page is. @param {Chart} own */
export async function saveChart(own) {
  const [library, scale, margin] = [await plotly(), 2, 20];
  /** @param {string} text @param {string} font */
  const words = (text, font) =>
    text ? wrapped(text, 88).map((line) => ({ height: 24, line, font, image: undefined })) : [];
  const pictures = own.panels.map(async (panel) => {
    const drawn = figure(panel, own, PRINTED);
    const height = Number(drawn.layout.height);
    const image = Object.assign(new Image(), {
      src: await library.toImage(drawn, { format: "png", width: PRINTED.width, height, scale }),
    });
    await image.decode();
    return [...words(panel.title, "600 14px"), { height, line: "", font: "", image }];
  });
  const parts = [...words(own.title, "600 16px"), ...words(own.about, "14px"), ...(await Promise.all(pictures)).flat()];
  const canvas = document.createElement("canvas");
  canvas.width = scale * (PRINTED.width + 2 * margin);
  canvas.height = scale * parts.reduce((sum, each) => sum + each.height, 2 * margin);
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.fillStyle = PRINTED.paper;
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.setTransform(scale, 0, 0, scale, scale * margin, scale * margin);
  for (const { height, line, font, image } of parts) {
    Object.assign(pen, { fillStyle: PRINTED.ink, font: `${font} system-ui, sans-serif`, textBaseline: "top" });
    if (image) pen.drawImage(image, 0, 0, PRINTED.width, height);
    else pen.fillText(line, 0, 0, PRINTED.width);
    pen.translate(0, height);
  }
  canvas.toBlob((picture) => picture && save("chart.png", picture));
}
