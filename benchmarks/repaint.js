// From the next Enter or click to the frame in which `count` figures, or the text, have changed.
([selector, count]) => {
  const look = () =>
    [...document.querySelectorAll(selector)].map((part) =>
      [part.textContent, ...[...part.querySelectorAll("image")].map((image) => image.getAttribute("href")),
       ...[...part.querySelectorAll(".js-line, .traces path, .shapes path")].map((line) => line.getAttribute("d") + line.getAttribute("fill")),
       ...[...part.querySelectorAll(".cells:not([hidden])")].map((canvas) => canvas.toDataURL())].join());
  const drawn = () => [...document.querySelectorAll(".plot, .stPlotlyChart")].filter((plot) => plot.querySelector(".trace, .hm, .cells:not([hidden]), .contour, .shapes path")).length;
  const [before, figures] = [look(), drawn()];
  window.repaint = new Promise((done) => {
    const begin = ({ timeStamp }) => {
      let blank = 0;
      const check = () => {
        blank += drawn() < figures;
        const changed = look().filter((now, k) => now && now !== before[k]).length;
        if (changed < count || drawn() < figures) return requestAnimationFrame(check);
        setTimeout(() => done([performance.now() - timeStamp, blank])); // after this frame's paint
      };
      requestAnimationFrame(check);
    };
    const once = new AbortController();
    const listen = (type, wanted) =>
      addEventListener(type, (event) => wanted(event) && (once.abort(), begin(event)), { capture: true, signal: once.signal });
    listen("keydown", (event) => event.key === "Enter" || event.key === "ArrowRight");
    listen("click", () => true);
  });
}
