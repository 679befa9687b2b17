// Update a page from new HTML in place, so that focus, scrolling and half-typed text survive.

const FIELDS = "input, textarea, select"; // their values are not in their HTML
const keyOf = (node) => node.dataset?.slot ?? node.dataset?.key;

export function morph(element, html) {
  if (element.shownHtml === html && !element.querySelector(FIELDS)) return;
  element.shownHtml = html;
  const template = document.createElement("template");
  template.innerHTML = html;
  morphChildren(element, template.content);
}

function morphChildren(parent, wanted) {
  const spare = [...parent.childNodes];
  const nodes = [...wanted.childNodes].map((next) => {
    const index = spare.findIndex((n) => n.nodeName === next.nodeName && keyOf(n) === keyOf(next));
    return index < 0 ? next : morphNode(spare.splice(index, 1)[0], next);
  });
  for (const node of spare) node.remove();
  nodes.forEach((node, index) => {
    if (parent.childNodes[index] !== node) parent.insertBefore(node, parent.childNodes[index] ?? null);
  });
}

function morphNode(node, next) {
  if (!node.matches?.(FIELDS) && !node.querySelector?.(FIELDS) && node.isEqualNode(next)) return node;
  if (node.nodeType !== Node.ELEMENT_NODE) {
    if (node.data !== next.data) node.data = next.data;
    return node;
  }
  const value = next.value;
  for (const name of node.getAttributeNames()) {
    if (!next.hasAttribute(name) && name !== "open") node.removeAttribute(name);
  }
  for (const name of next.getAttributeNames()) {
    const wanted = next.getAttribute(name);
    if (node.getAttribute(name) !== wanted) node.setAttribute(name, wanted);
  }
  if (!("slot" in node.dataset)) morphChildren(node, next);
  if (node.matches(FIELDS) && !node.beingEdited) setValue(node, value);
  return node;
}

function setValue(field, value) {
  if (field.value === value) return;
  field.value = value;
  if (field === document.activeElement && field.matches("input")) field.select();
}

export function element(name, attributes = {}, namespace = "http://www.w3.org/1999/xhtml") {
  const made = document.createElementNS(namespace, name);
  for (const [key, value] of Object.entries(attributes)) made.setAttribute(key, value);
  return made;
}

// Call `handle(target, event)` for events on descendants that match the selector.
export function on(root, type, selector, handle) {
  root.addEventListener(type, (event) => {
    const target = event.target.closest?.(selector);
    if (target && root.contains(target)) handle(target, event);
  });
}

// Follow the pointer until it is released.
export function track(move, release = () => {}) {
  const done = new AbortController();
  const { signal } = done;
  addEventListener("pointermove", move, { signal });
  for (const type of ["pointerup", "pointercancel"]) {
    addEventListener(type, (event) => (done.abort(), release(event)), { signal });
  }
}
