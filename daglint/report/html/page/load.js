// What loading each DAG file costs the scheduler in lookups.

const NO_LOOKUPS = "No file looks up a Variable or a connection while it loads.";

const lookupsOf = (load) => load.variables + load.connections;

function loadPage(query) {
  const lead =
    "Airflow loads each DAG file again and again, by default as often as every 30 seconds. " +
    "These lookups are repeated each time, those in imported code included.";
  const lookup = ({ label, count, place }) => [
    h("code", label),
    count > 1 && ` × ${number(count)}`,
    " ",
    placeLabel(place),
  ];
  const details = ({ path, uses }) =>
    disclosure(
      path,
      () =>
        few(
          [...uses].sort((a, b) => b.count - a.count),
          lookup,
          20,
        ),
      path === query.get("file"),
    );
  const most = data.loads.length && lookupsOf(data.loads[0]);
  const columns = [
    ["File", details],
    [
      "",
      (load) => bar(most, ["variable", load.variables], ["connection", load.connections]),
      "chart",
    ],
    [legendKey("variable", "Variables"), (load) => number(load.variables), "number"],
    [legendKey("connection", "Connections"), (load) => number(load.connections), "number"],
    ["Per load", (load) => h("strong", number(lookupsOf(load))), "number"],
  ];
  const list = searchable("Search files", data.loads, (load) => load.path, columns);
  return [
    heading("Scheduler load", lead),
    h("section.card", data.loads.length ? list : empty(NO_LOOKUPS)),
  ];
}
