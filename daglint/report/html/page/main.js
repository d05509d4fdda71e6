// The address after `#` says which page is shown. Only that page is built.

const PAGES = [
  { name: "overview", title: "Overview", build: overviewPage },
  { name: "findings", title: "Findings", build: findingsPage, items: data.findings },
  { name: "dags", title: "DAGs", build: dagsPage, items: data.dags },
  { name: "dag", under: "dags", build: dagPage },
  { name: "links", title: "Links", build: linksPage, items: data.links },
  ...["Variables", "Connections"].map((title) => {
    const name = title.toLowerCase();
    return {
      name,
      title,
      build: () => inventoryPage(title, data[name]),
      items: data[name].entries,
    };
  }),
  { name: "load", title: "Scheduler load", build: loadPage },
];

function showPage() {
  const [wanted, query] = location.hash.slice(1).split("?");
  const page = PAGES.find(({ name }) => name === wanted) ?? PAGES[0];
  const tab = ({ name, title, items }) => {
    const current = name === (page.under ?? page.name) && { "aria-current": "page" };
    return link(name, null, current, title, items && h("span", number(items.length)));
  };
  refill(document.querySelector("nav"), PAGES.filter(({ title }) => title).map(tab));
  refill(document.querySelector("main"), page.build(new URLSearchParams(query)));
  scrollTo(0, 0);
}

document.title = `${data.project} · daglint report`;
refill(document.getElementById("project"), data.project);
refill(
  document.querySelector("footer"),
  `Made by daglint ${data.version}, without running the code.`,
);
addEventListener("hashchange", showPage);
showPage();
