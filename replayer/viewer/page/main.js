// Opens the page on its first entry, which is the worst.

function showHead() {
  document.title = `${report.headline} – retap ${report.command}`;
  byId("command").textContent = `retap ${report.command}`;
  byId("headline").textContent = report.headline;
  byId("headline").className = report.tone;
  fill(byId("facts"), report.facts.map(({ label, text }) =>
    element("div", {}, element("dt", {}, label), element("dd", {}, text))));
}

function followTheme() {
  const prefersDark = matchMedia("(prefers-color-scheme: dark)");
  useTheme(prefersDark.matches);
  prefersDark.onchange = () => useTheme(prefersDark.matches);
  byId("theme").onclick = () => useTheme(!document.documentElement.classList.contains("dark"));
}

followTheme();
showHead();
showEntries();
listen();
await (report.entries.length > 0 ? chooseEntry(0) : showSpot({ scene: 0 }));
// scripts/time-report reads this.
requestAnimationFrame(() => setTimeout(() => performance.mark("opened")));
