// The report's data, and what several pages work out from it.

const data = JSON.parse(document.getElementById("data").textContent);

const isError = (finding) => finding.severity === "error";
const worstFirst = (a, b) => b.errors - a.errors || b.warnings - a.warnings;
const placeText = (place) => `${data.paths[data.places[place][0]]}:${data.places[place][1]}`;
const placeLabel = (place) => h("span.place", breakable(placeText(place)));
const dagLink = (dag) => link("dag", { dag: dag.number }, dag.label);

function tally(findings) {
  const errors = findings.filter(isError).length;
  return { errors, warnings: findings.length - errors };
}

function tallyTags({ errors, warnings }) {
  return [
    errors > 0 && tag(counted(errors, "error"), "error"),
    warnings > 0 && tag(counted(warnings, "warning"), "warning"),
  ];
}

function findingsOf(dag) {
  return data.findings.filter((finding) => dag.sets.has(finding.dagSet));
}

data.findings.sort((a, b) => isError(b) - isError(a));
data.dags.forEach((dag, number) => {
  Object.assign(dag, { number, sets: new Set(), errors: 0, warnings: 0 });
});
for (const [set, findings] of groupBy(data.findings, (finding) => finding.dagSet)) {
  const { errors, warnings } = tally(findings);
  for (const dag of data.dagSets[set].map((number) => data.dags[number])) {
    dag.sets.add(set);
    dag.errors += errors;
    dag.warnings += warnings;
  }
}
