import json
from pathlib import Path
from textwrap import dedent

import pytest

from daglint.project import UsageError

# Each file, and what it declares: (kind, key, value, line, the text at the value's place).
SAMPLES = {
    "variables.json": (
        '{\n\t"a": "caf\\u00e9",\n\t"n": 1.10,\n\t"d": {"value": "x", "description": "y"}\n}',
        [
            ("variable", "a", "café", 2, '"caf\\u00e9"'),
            ("variable", "n", "1.1", 3, "1.10"),
            ("variable", "d", "x", 4, '"x"'),
        ],
    ),
    "prod.yaml": (
        "env: prod\nservices: [a]\nempty:\n",
        [
            ("variable", "env", "prod", 1, "prod"),
            ("variable", "services", '[\n  "a"\n]', 2, "[a]"),
            ("variable", "empty", "null", 3, ""),
        ],
    ),
    "exported.yaml": (
        "db: {conn_type: ftp}\n",
        [("connection", "db", '{\n  "conn_type": "ftp"\n}', 1, "{conn_type: ftp}")],
    ),
    "connections.json": ('{"db": "ftp://h"}', [("connection", "db", "ftp://h", 1, '"ftp://h"')]),
    "connections.env": ("# c\ndb=ftp://h\n", [("connection", "db", "ftp://h", 2, "ftp://h")]),
    "variables.env": ('a="b" # c\n', [("variable", "a", '"b" # c', 1, '"b" # c')]),
    ".env": (
        """\
        # é

        export AIRFLOW_VAR_A = plain # comment
        AIRFLOW_VAR_B='$kept'
        AIRFLOW_VAR_C="${HOME}/x"
        AIRFLOW_VAR_D="two
        lines"
        AIRFLOW_CONN_DB=ftp://h
        AIRFLOW_VAR_E
        OTHER=
        """,
        [
            ("variable", "A", "plain", 3, "plain"),
            ("variable", "B", "$kept", 4, "'$kept'"),
            ("variable", "C", None, 5, '"${HOME}/x"'),
            ("variable", "D", "two\nlines", 6, '"two\nlines"'),
            ("connection", "DB", "ftp://h", 8, "ftp://h"),
            ("variable", "E", None, 9, None),
            ("environment", "OTHER", "", 10, ""),
        ],
    ),
    "stack.yml": (
        """\
        x-common: &common
          environment: &env
            AIRFLOW_VAR_A: a$$b
            AIRFLOW_VAR_B: ${B:-x}
            AIRFLOW_VAR_C:
        services:
          scheduler:
            <<: *common
          worker:
            environment:
              <<: [*env]
              AIRFLOW_VAR_N: 5
          web:
            ports: !reset []
            environment:
              - AIRFLOW_CONN_DB=ftp://h?a=b
              - "AIRFLOW_VAR_Q=$Q"
              - AIRFLOW_VAR_P
        """,
        [
            ("variable", "A", "a$b", 3, "a$$b"),
            ("variable", "B", None, 4, "${B:-x}"),
            ("variable", "C", None, 5, None),
            ("variable", "N", "5", 12, "5"),
            ("connection", "DB", "ftp://h?a=b", 16, "ftp://h?a=b"),
            ("variable", "Q", None, 17, "$Q"),
            ("variable", "P", None, 18, None),
        ],
    ),
    "values.yaml": (
        """\
        env:
          - name: AIRFLOW_VAR_A
            value: a
        secret:
          - {envName: AIRFLOW_CONN_DB, secretName: s, secretKey: k}
        extraEnv: |
          {{- if .Values.on }}
          - name: AIRFLOW_VAR_B
            value: '{{ .Release.Name }}-b'
          {{- end }}
          - name: AIRFLOW_VAR_C
            value: c
        extraSecrets:
          '{{ .Release.Name }}-x':
            stringData: |
              AIRFLOW_VAR_D: d
        workers:
          env: [{name: AIRFLOW_VAR_E, value: $(POD)}]
        """,
        [
            ("variable", "A", "a", 2, "a"),
            ("connection", "DB", None, 5, None),
            ("variable", "B", None, 8, "'{{ .Release.Name }}-b'"),
            ("variable", "C", "c", 11, "c"),
            ("variable", "D", "d", 16, "d"),
            ("variable", "E", None, 18, "$(POD)"),
        ],
    ),
    "community.yaml": (
        """\
        airflow:
          config: {AIRFLOW_VAR_A: a}
          extraEnv:
            - {name: AIRFLOW_VAR_B, valueFrom: {secretKeyRef: {name: s, key: k}}}
          variables:
            - {key: c, value: c}
            - {key: d, value: "${D}"}
          connections:
            - {id: db, password: $P}
        """,
        [
            ("variable", "A", "a", 2, "a"),
            ("variable", "B", None, 4, None),
            ("variable", "c", "c", 6, "c"),
            ("variable", "d", None, 7, '"${D}"'),
            ("connection", "db", None, 9, "{id: db, password: $P}"),
        ],
    ),
    "airflow_settings.yaml": (
        """\
        airflow:
          connections:
            - conn_id:
              conn_type:
            - {conn_id: db}
          variables:
            - variable_name: a
              variable_value: $a
        """,
        [
            ("variable", "a", "$a", 7, "$a"),
            ("connection", "db", '{\n  "conn_id": "db"\n}', 5, "{conn_id: db}"),
        ],
    ),
}


def text_at(place):
    if place is None:
        return None
    lines = Path(place.path).read_text("utf-8-sig").split("\n")[place.line - 1 : place.end_line]
    lines[-1] = lines[-1][: place.end_column - 1]
    return "\n".join(lines)[place.column - 1 :]


@pytest.mark.parametrize("windows", [False, True])
@pytest.mark.parametrize("name", SAMPLES)
def test_formats(declared, name, windows):
    text, expected = SAMPLES[name]
    text = "\ufeff" + dedent(text).replace("\n", "\r\n") if windows else dedent(text)
    found = declared({name: text.encode()})
    assert [
        (d.kind, d.key, d.value, d.location.line, text_at(d.value_location))
        for d in found.declarations
    ] == expected
    assert all(text_at(d.location).strip('"') == d.name for d in found.declarations)
    assert found.complete


def test_an_object_with_a_value_member_is_unknown_while_the_version_is(declared):
    found = declared({"variables.json": '{"a": {"value": 1}}'}, version=None)
    assert found.effective("variable", "a").value is None


def test_parts_are_located_and_no_repr_shows_a_value(declared):
    text = "db:\n  conn_type: ftp\n  extra: {keys: [hunter2]}\nother: ftp://u:hunter2@h"
    found = declared({"connections.yaml": text})
    part = found.effective("connection", "db").parts[-1]
    assert (part.path, part.value) == (("extra", "keys", "0"), "hunter2")
    assert text_at(part.location) == "hunter2"
    assert "hunter2" not in repr(found.sources)


def test_compose_follows_the_files_it_names(declared):
    files = {
        "ops/compose.yaml": """\
            include: [more.yaml]
            services:
              a:
                env_file: [first, {path: ../second, required: false}]
                environment: [AIRFLOW_VAR_A=inline]
            """,
        "ops/more.yaml": "include: [compose.yaml]\nservices: {b: {environment: [AIRFLOW_VAR_D=d]}}",
        "ops/first": "AIRFLOW_VAR_A=1\nAIRFLOW_VAR_B=1\nAIRFLOW_VAR_C=1",
        "second": "AIRFLOW_VAR_B=2",
    }
    found = declared(files, ["ops/compose.yaml"])
    assert [found.value("variable", key) for key in "abcd"] == ["inline", "2", "1", "d"]
    assert found.complete


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("compose.yaml", "services: {a: {env_file: missing.env}}"),
        ("compose.yaml", "services: {a: {env_file: ../outside.env}}"),
        ("compose.yaml", "services: {a: {env_file: '${STAGE}.env'}}"),
        ("values.yaml", "extraEnvFrom: |\n  - secretRef: {name: s}\n"),
        ("values.yaml", "extraEnv: |\n  {{ toYaml .Values.more }}\n"),
    ],
)
def test_what_cannot_be_seen_makes_the_result_incomplete(declared, name, text):
    found = declared({name: text, "../outside.env": "AIRFLOW_VAR_A=1"}, [name])
    assert not found.declarations
    assert not found.complete


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("variables.json", '{"a": 1,\n"b": hunter2}', "2: invalid JSON: Expecting value"),
        ("variables.json", "", "1: the file is empty"),
        ("variables.json", '["hunter2"]', "1: expected a mapping"),
        ("variables.json", "[" * 100_000, "1: nested more than"),
        ("variables.json", '{"a": 1}'.encode("utf-16"), "1: the file is saved as UTF-16"),
        ("variables.yaml", "a: 1\nb: *hunter2", "2: invalid YAML: found undefined alias"),
        ("variables.yaml", "a: 1\nb: !hunter2!x y", "2: invalid YAML"),
        ("variables.yaml", "a: 1\nb: @hunter2", "2: invalid YAML"),
        ("variables.yaml", "a: 1\nb: 'hunter2\nc: 1\n", "2: invalid YAML"),
        ("variables.yaml", "a: 1\nb: !!int hunter2", "2: not a valid int"),
        ("variables.yaml", "a: 1\nb: \x01", "2: invalid YAML: a control character"),
        ("variables.yaml", "a: 1\n---\nb: 1", "3: a second YAML document"),
        ("variables.yaml", "a: &a [*a]", "1: the data expands"),
        ("variables.yaml", BOMB, "18: the data expands to more than"),
        ("connections.yaml", "a: 1", "1: a connection is a URI"),
        (".env", 'A=1\n\nB="hunter2\n', "3: expected NAME=value"),
        ("variables.env", "a=1\nhunter2", "2: expected key=value"),
        ("compose.yml", "services:\n  a:\n    environment: hunter2", "3: `environment` is"),
        ("compose.yml", "services:\n  a:\n    environment:\n    - A=b: hunter2", "4: expected"),
        ("values.yaml", "extraEnv: |\n  - name: A\n  value: hunter2", "3: invalid YAML"),
        ("airflow_settings.yaml", "airflow:\n  variables: hunter2", "2: expected a list"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_malformed_source_gets_its_name_line_and_cause(declared, name, text, expected):
    with pytest.raises(UsageError) as raised:
        declared({name: text})
    assert str(raised.value).startswith(f"{name}:{expected}")
    assert "hunter" not in str(raised.value)


def test_values_are_what_real_airflow_stores(declared, airflow, tmp_path):
    variables = {
        "text": "é",
        "number": 1.10,
        "nothing": None,
        "object": {"a": [1, "é"]},
        "described": {"value": {"a": 1}, "description": "d"},
        "more": {"value": "v", "other": 1},
    }
    found = declared({"variables.json": json.dumps(variables)}, version=airflow.version)
    stored = airflow.python(
        "import json, types\n"
        "from airflow.cli.commands.variable_command import variables_import\n"
        "from airflow.models import Variable\n"
        "from airflow.utils.session import create_session\n"
        "import inspect\n"
        "with create_session() as session:\n"
        f"    arguments = types.SimpleNamespace(file={found.sources[0].path!r},"
        " action_on_existing_key='overwrite')\n"
        "    inspect.unwrap(variables_import)(arguments, session=session)\n"
        f"print(json.dumps({{key: Variable.get(key) for key in {list(variables)!r}}}))\n"
    )
    assert json.loads(stored.splitlines()[-1]) == {d.key: d.value for d in found.declarations}
