# `require_serial`: daglint starts its own workers, and reads the project once for all files.
- id: daglint
  name: daglint
  description: Lint the changed Airflow DAGs, and the code and templates that they use.
  entry: daglint check --force-exclude
  language: python
  files: &inputs '\.(py|sql|hql|sh|bash|j2|jinja2?|json|ya?ml|toml)$|(^|/)(\.airflowignore|\.env|airflow\.cfg)$'
  require_serial: true

- id: daglint-fix
  name: daglint --fix
  description: Apply daglint's safe fixes, and report what remains.
  entry: daglint check --force-exclude --fix
  language: python
  files: *inputs
  require_serial: true

- id: daglint-project
  name: daglint (whole project)
  description: Lint every Airflow DAG, whichever files changed.
  entry: daglint check
  language: python
  pass_filenames: false
  always_run: true

- id: daglint-generate
  name: daglint generate --check
  description: "Fail if generated DAG files are stale. Needs `args: [TEMPLATE, VALUES, --output, DIR]`."
  entry: daglint generate --check
  language: python
  pass_filenames: false
  always_run: true
