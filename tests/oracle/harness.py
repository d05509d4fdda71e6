"""Asks one real Airflow what it makes of some files. See docs/testing.md."""

import json
import shutil
import subprocess
import tempfile
from pathlib import Path

from tests.oracle import environments
from tests.oracle.results import Files, read_file, read_run


class ProbeError(Exception):
    """The question could not be answered. Errors in a DAG are results, not this."""


class Airflow:
    def __init__(self, version, scratch):
        self.version = version
        self.major = int(version.split(".")[0])
        self.environment = environments.build(version)
        (self.package,) = self.environment.glob("lib/*/site-packages/airflow")
        self.example_dags = [self.package / "example_dags"]
        if self.major == 3:
            self.example_dags.append(self.package / "providers" / "standard" / "example_dags")
        self._scratch = Path(scratch).resolve()
        self._probe = None

    def __repr__(self):
        return f"Airflow({self.version!r})"

    def load(self, source, *, variables=None, connections=None, env=None):
        """Parse each file in a process of its own, as the DAG processor does."""
        return self._each_file("load", source, variables, connections, env)

    def render(self, source, *, variables=None, connections=None, env=None, **run):
        """Load, then render each task's template fields. `run` takes `conf` and `logical_date`."""
        return self._each_file("render", source, variables, connections, env, **run)

    def run(self, source, *, dag_id=None, variables=None, connections=None, env=None, **run):
        """Run the only DAG, or the named one, with `dag.test()`. `run` is as for render()."""
        paths, job = self._prepare(source, variables, connections, env)
        if len(paths) != 1:
            files = {name: read_file(self._ask("load", **job, path=paths[name])) for name in paths}
            paths = {
                name: paths[name]
                for name, file in files.items()
                if (dag_id in file.dags if dag_id else file.dags)
            }
            if len(paths) != 1:
                raise ProbeError(f"expected one file with the DAG to run, in {files}")
        (path,) = paths.values()
        return read_run(self._ask("run", **job, **run, path=path, dag_id=dag_id))

    def python(self, code, *, variables=None, connections=None, env=None):
        """Run a snippet and return what it printed. An exception in it is a ProbeError."""
        return self._ask("python", code=code, variables=variables, connections=connections, env=env)

    def cli(self, *args, home=None, env=None):
        """Run the `airflow` command. Calls with the same `home` share a database."""
        home = self._home(Path(home or self._scratch / "cli"))
        return subprocess.run(
            [self.environment / "bin" / "airflow", *args],
            env=environments.process_env(self.environment, home) | (env or {}),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            check=False,
        )

    def close(self):
        if self._probe:
            self._probe.communicate()
            self._probe = None

    def _each_file(self, action, source, variables, connections, env, **run):
        paths, job = self._prepare(source, variables, connections, env)
        return Files(
            (name, read_file(self._ask(action, **job, **run, path=path)))
            for name, path in paths.items()
        )

    def _prepare(self, source, variables, connections, env):
        """The files that Airflow would parse, by relative name, and what their jobs share."""
        target = source.resolve() if isinstance(source, Path) else self._write(source)
        if not target.exists():
            raise FileNotFoundError(target)
        root = target if target.is_dir() else self._project_of(target)
        folder = root / "dags" if (root / "dags").is_dir() else root
        job = {
            "folder": str(folder),
            "plugins": str(root / "plugins"),
            "examples": folder in self.example_dags,
            "variables": variables,
            "connections": connections,
            "env": env,
        }
        found = self._ask("discover", **job) if target.is_dir() else [str(target)]
        return {Path(path).relative_to(root).as_posix(): path for path in sorted(found)}, job

    def _project_of(self, file):
        for parent in file.parents:
            if parent.name == "dags":
                return parent.parent
            if parent in self.example_dags:
                return parent
        return file.parent

    def _write(self, source):
        root = Path(tempfile.mkdtemp(dir=self._scratch))
        for name, content in ({"dag.py": source} if isinstance(source, str) else source).items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return root

    def _home(self, home):
        if not (home / "airflow.db").exists():
            home.mkdir(parents=True, exist_ok=True)
            shutil.copy(self.environment / "airflow.db", home)
        return home.resolve()

    def _ask(self, action, **job):
        log = self._scratch / "probe.log"
        if not self._probe:
            home = self._home(self._scratch / "probe")
            with log.open("wb") as stderr:
                self._probe = subprocess.Popen(
                    [self.environment / "bin" / "python", "-m", "probe"],
                    cwd=environments.HERE,
                    env=environments.process_env(self.environment, home),
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=stderr,
                    encoding="utf-8",
                )
        print(json.dumps({"action": action, **job}), file=self._probe.stdin, flush=True)
        line = self._probe.stdout.readline()
        if not line:
            self.close()
            raise ProbeError(f"the probe stopped:\n{log.read_text(encoding='utf-8')}")
        reply = json.loads(line)
        if "failure" in reply:
            raise ProbeError(reply["failure"])
        return reply["result"]
