// Added to a copy of the page. It replaces the page with what the browser made of it, as JSON.
addEventListener("load", () => {
  const all = (selector, root = document) => [...root.querySelectorAll(selector)];
  const box = (element) => element.getBoundingClientRect();
  const overlap = (a, b) =>
    a.left < b.right && b.left < a.right && a.top < b.bottom - 2 && b.top < a.bottom - 2;
  const inside = (a, b) =>
    a.left >= b.left - 1 && a.right <= b.right + 1 && a.top >= b.top - 1 && a.bottom <= b.bottom + 1;

  const charts = {};
  for (const svg of all("svg")) {
    const labels = all("text", svg);
    charts[svg.id] = {
      width: box(svg).width,
      drawn: all("path", svg)
        .filter((path) => box(path).width + box(path).height > 0)
        .map((path) => path.getAttribute("class")),
      cutOff: all("text, path", svg)
        .filter((element) => !inside(box(element), box(svg)))
        .map((element) => element.outerHTML.slice(0, 80)),
      crowded: labels
        .filter((a) => labels.some((b) => a !== b && overlap(box(a), box(b))))
        .map((label) => label.textContent),
    };
  }

  // The shades along the top edge of the key space, from left to right.
  const shades = all("#key-space .area");
  const top = Math.min(...shades.map((shade) => shade.getBBox().y)) + 1;
  const topEdge = [];
  for (let x = 0; x < document.querySelector("#key-space").viewBox.baseVal.width; x += 10) {
    const shade = shades.find((path) => path.isPointInFill(new DOMPoint(x, top)));
    if (shade) topEdge.push(Number(shade.classList[1].replace("heat", "")));
  }

  document.body.textContent = JSON.stringify({
    headline: document.querySelector("h1").textContent,
    command: document.querySelector("code").textContent,
    tiles: Object.fromEntries(all("dt").map((dt) => [dt.textContent, dt.nextSibling.textContent])),
    scripts: document.scripts.length - 1,
    references: all("[src], [href]").length + performance.getEntriesByType("resource").length,
    scrollsSideways: document.documentElement.scrollWidth > innerWidth,
    topEdge,
    charts,
  });
});
