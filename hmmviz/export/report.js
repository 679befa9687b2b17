import { element } from "dom.js";
import { isTaken, Player } from "player.js";

const { scenes, palette } = JSON.parse(document.getElementById("report").textContent);
const dark = matchMedia("(prefers-color-scheme: dark)").matches;
document.body.style.cssText = dark ? palette.dark : palette.light;

const buttons = [...document.querySelectorAll("nav button")];
let player;

function open(chosen) {
  for (const button of buttons) button.setAttribute("aria-pressed", button === chosen);
  player?.playback.seek(0);
  player?.root.remove();
  player = new Player(document.querySelector("main").appendChild(element("div", { class: "hmmviz" })));
  player.show(scenes[chosen.textContent], dark ? palette.swaps : {});
}

for (const button of buttons) button.onclick = () => open(button);
addEventListener("keydown", (event) => !isTaken(event) && player.press(event.key) && event.preventDefault());
open(buttons[0]);
