import subprocess

from daglint.project import open_workspace
from tests.rules.support import write_project


def test_files_of_any_kind_are_ignored_as_git_ignores_them(tmp_path):
    names = (".env", "a.json", "conf/b.json", "conf/keep.json", "local/c.yaml", "forced.env")
    patterns = {".gitignore": "*.env\nlocal/\n", "conf/.gitignore": "*.json\n!keep.json\n"}
    root = write_project(dict.fromkeys(names, "") | patterns, tmp_path)
    subprocess.run(["git", "init", "-q"], cwd=root, check=True)
    subprocess.run(["git", "add", "-f", "forced.env"], cwd=root, check=True)
    workspace = open_workspace([str(root)])
    ignored = [name for name in names if workspace.is_git_ignored(f"{root.as_posix()}/{name}")]
    assert ignored == [".env", "conf/b.json", "local/c.yaml"]
