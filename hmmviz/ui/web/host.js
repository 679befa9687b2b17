// Mounts the editor and the stage in their Streamlit components, and shows them each answer.
import { element } from "../figures/dom.js";
import { Channel } from "./channel.js";
import { Editor } from "./editor.js";
import { Stage } from "./stage.js";

const url = (path) => new URL(path, import.meta.url).href;
const load = (node) => new Promise((done, failed) => document.head.append(Object.assign(node, { onload: done, onerror: failed })));
const styles = Promise.all(["../figures/scene.css", "app.css"].map((path) => load(element("link", { rel: "stylesheet", href: url(path) }))));
const plotly = load(element("script", { src: url("../plotly/plotly.min.js") }));

const mounted = {};
let latest;

const channel = new Channel(receive, (reason) => mounted.stage.view.fail(reason));

function receive(answer) {
  latest = answer;
  for (const kind of Object.keys(mounted)) show(kind);
}

async function show(kind) {
  await Promise.all([styles, kind === "stage" && plotly]);
  if (latest) mounted[kind].view.show(latest[kind], mounted[kind].swaps);
}

// Streamlit calls this after each run, and when the theme changes.
export function update({ data: { kind, palette, path, secret }, parentElement, setTriggerValue }) {
  const host = (parentElement.hmmviz ??= mount(parentElement, kind));
  const dark = isDark(parentElement);
  host.root.style.cssText = dark ? palette.dark : palette.light;
  host.swaps = dark ? palette.swaps : {};
  if (kind === "stage") channel.connect({ path, secret, rerun: () => setTriggerValue("rerun", true) });
  else show(kind);
}

function mount(parent, kind) {
  mounted[kind]?.view.close?.();
  const root = element("div", { class: `hmmviz ${kind}` });
  parent.append(root);
  return (mounted[kind] = { root, view: new { stage: Stage, panel: Editor }[kind](root, channel) });
}

function isDark(node) {
  const paper = getComputedStyle(node).getPropertyValue("--st-background-color").trim();
  return parseInt(paper.slice(1, 3), 16) < 128;
}

addEventListener("pointerdown", (event) => {
  for (const menu of document.querySelectorAll("details.menu[open]")) menu.open = menu.contains(event.target);
});
