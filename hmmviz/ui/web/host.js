// Connects the two Streamlit components to the editor and the stage.
import { element } from "../figures/dom.js";
import { Channel } from "./channel.js";
import { Editor } from "./editor.js";
import { Stage } from "./stage.js";

const url = (path) => new URL(path, import.meta.url).href;
const load = (node) => new Promise((done, failed) => document.head.append(Object.assign(node, { onload: done, onerror: failed })));
const styles = Promise.all(["../figures/scene.css", "app.css"].map((path) => load(element("link", { rel: "stylesheet", href: url(path) }))));
const plotly = load(element("script", { src: url("../plotly/plotly.min.js") }));

export async function update({ data: bytes, parentElement, setTriggerValue }) {
  const data = JSON.parse(new TextDecoder().decode(bytes));
  const host = (parentElement.hmmviz ??= mount(parentElement, data.kind));
  host.latest = data;
  await Promise.all([styles, data.kind === "stage" && plotly]);
  host.channel.post = (batch) => setTriggerValue("actions", batch);
  // Mid-drag, the next value goes out first, so that Python works while Plotly draws.
  const sent = Object.entries(mounted).map(([kind, { channel }]) => channel.receive(data.handled[kind]));
  if (sent.includes(true)) await new Promise((done) => setTimeout(done));
  if (host.latest !== data) return;
  const dark = isDark(parentElement);
  if (dark !== host.dark) host.root.style.cssText = data.palette[(host.dark = dark) ? "dark" : "light"];
  host.view.show(data, dark ? data.palette.swaps : {});
}

const mounted = {};

function mount(parent, kind) {
  mounted[kind]?.view.close?.();
  mounted[kind]?.channel.close();
  const root = element("div", { class: `hmmviz ${kind}` });
  parent.append(root);
  const channel = new Channel(root);
  return (mounted[kind] = { root, channel, view: new { stage: Stage, panel: Editor }[kind](root, channel) });
}

function isDark(node) {
  const paper = getComputedStyle(node).getPropertyValue("--st-background-color").trim();
  return parseInt(paper.slice(1, 3), 16) < 128;
}

addEventListener("pointerdown", (event) => {
  for (const menu of document.querySelectorAll("details.menu[open]")) menu.open = menu.contains(event.target);
});
