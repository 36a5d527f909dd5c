// Puts the sections that have something to show into the page, and makes its navigation.

function setUpTheme() {
  const button = document.getElementById("theme"),
    system = matchMedia("(prefers-color-scheme: dark)");
  /** @param {boolean} isDark */
  const apply = isDark => {
    document.documentElement.dataset.theme = isDark ? "dark" : "light";
    button.textContent = isDark ? "Light" : "Dark";
    button.setAttribute("aria-label", `Use the ${button.textContent.toLowerCase()} theme`);
  };
  button.addEventListener("click", () => apply(document.documentElement.dataset.theme !== "dark"));
  system.addEventListener("change", () => apply(system.matches));
  apply(system.matches);
}

/** @param {HTMLElement[]} sections */
function setUpLinks(sections) {
  const links = sections.map(each =>
    html("a", {href: `#${each.id}`}, each.getAttribute("aria-label").split(" ")[0]),
  );
  const markCurrent = () => {
    const passed = sections.filter(
      each => each.getBoundingClientRect().top < innerHeight / 3,
    ).length;
    links.forEach((link, i) =>
      link.setAttribute("aria-current", String(i === Math.max(0, passed - 1))),
    );
  };
  fill(document.getElementById("links"), links);
  addEventListener("scroll", markCurrent, {passive: true});
  markCurrent();
}

function main() {
  const sections = [
    summarySection(),
    findingsSection(),
    sourceSection(),
    lanesSection(),
    threadsSection(),
    timelineSection(),
    kernelsSection(),
    rooflineSection(),
  ].filter(Boolean);
  setUpTheme();
  append(document.getElementById("main"), sections);
  firstDrawings.forEach(draw => draw());
  setUpLinks(sections);
  document.getElementById(location.hash.slice(1))?.scrollIntoView();
}

main();
