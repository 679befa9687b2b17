// Controls name their action in `data-act`. Fields add their value to it, and forms their fields.
import { on } from "./dom.js";

export const actionOf = (control) => JSON.parse(control.dataset.act);

export function bindControls(root, send) {
  const pressable = "[data-act]:not(input, select, textarea, form, [data-slot])";
  on(root, "click", pressable, (control) => send(actionOf(control)));
  on(root, "keydown", `${pressable}:not(button)`, (control, event) => {
    if (event.key === "Enter") control.click();
  });
  on(root, "input", "input, textarea", (field) => (field.beingEdited = true));
  on(root, "change", "select[data-act], input[data-act]:not([data-cell])", (field) => {
    field.beingEdited = false;
    send({ ...actionOf(field), value: field.value });
  });
  on(root, "submit", "form[data-act]", (form, event) => {
    event.preventDefault();
    for (const field of form.elements) field.beingEdited = false;
    send({ ...actionOf(form), fields: Object.fromEntries(new FormData(form)) });
  });
  on(root, "click", "[data-copy]", async (button) => {
    // A page served to a class over plain HTTP has no clipboard.
    if (!navigator.clipboard) return prompt("Copy this:", button.dataset.copy);
    await navigator.clipboard.writeText(button.dataset.copy);
    button.classList.add("copied");
    setTimeout(() => button.classList.remove("copied"), 1200);
  });
}
