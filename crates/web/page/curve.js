// The population over time, as far as this page has seen it.

import { find } from "./dom.js";
import { short } from "./numbers.js";
import { onSettings } from "./settings.js";

const MOST_SAMPLES = 1024;
const REDRAW_MS = 200;

const canvas = find("curve", HTMLCanvasElement);

/** @type {{ generation: number, population: number }[]} */
let samples = [];
let isQueued = false;

export function clearCurve() {
  samples = [];
}

/**
 * A sample replaces those from its generation on, as after a step back.
 * @param {number} generation
 * @param {number} population
 */
export function addSample(generation, population) {
  while ((samples.at(-1)?.generation ?? -1) >= generation) samples.pop();
  samples.push({ generation, population });
  if (samples.length > MOST_SAMPLES) thin();
  redraw();
}

/** Keeps half as many, evenly spread. */
function thin() {
  const gap = (2 * (samples[samples.length - 1].generation - samples[0].generation)) / MOST_SAMPLES;
  let next = -1;
  samples = samples.filter(({ generation }) => {
    const isKept = generation >= next;
    if (isKept) next = generation + gap;
    return isKept;
  });
}

function redraw() {
  if (!isQueued) setTimeout(draw, REDRAW_MS);
  isQueued = true;
}

function draw() {
  isQueued = false;
  const [width, height] = [canvas.clientWidth, canvas.clientHeight];
  Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
  const context = canvas.getContext("2d");
  if (!context || samples.length < 2) return;
  const [first, last] = [samples[0].generation, samples[samples.length - 1].generation];
  const peak = Math.max(1, ...samples.map((sample) => sample.population));
  canvas.title = `Population from generation ${short(first)} to ${short(last)}, at most ${short(peak)}`;
  context.scale(devicePixelRatio, devicePixelRatio);
  for (const { generation, population } of samples) {
    context.lineTo(((generation - first) / (last - first)) * width, height - 1 - (population / peak) * (height - 3));
  }
  const { color } = getComputedStyle(canvas);
  Object.assign(context, { strokeStyle: color, fillStyle: color, lineWidth: 1.5, lineJoin: "round" });
  context.stroke();
  context.lineTo(width, height);
  context.lineTo(0, height);
  context.globalAlpha = 0.15;
  context.fill();
}

onSettings(redraw);
new ResizeObserver(redraw).observe(canvas);
