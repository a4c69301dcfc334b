// As inspect_page.js, for the page of a user's own workload.
addEventListener("load", () => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const box = (element) => element.getBoundingClientRect();
  const sticksOut = (element) => box(element).right > box(element.closest("section, header")).right + 1;

  document.body.textContent = JSON.stringify({
    scripts: document.scripts.length - 1,
    references: all("[src], [href]").length + performance.getEntriesByType("resource").length,
    scrollsSideways: document.documentElement.scrollWidth > innerWidth,
    cutOff: all("section *, header *").filter(sticksOut).map((element) => element.outerHTML.slice(0, 80)),
    sentences: all("header li").map((item) => item.textContent),
    titles: all("h3").map((title) => title.textContent),
    narrowestBar: Math.min(...all(".bar").map((bar) => box(bar).width)),
    barsInEachPicture: [...new Set(all(".bars").map((bars) => bars.querySelectorAll(".bar").length))],
  });
});
