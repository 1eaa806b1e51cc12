"""Lints the GDScript, checks that the addon's API has help, and writes the manual's files into a project."""

import re
import subprocess
import sys
from pathlib import Path

ADDON = Path("godot/addons/prowess")
MEMBER = re.compile(r"(@export\S*( |.*\) ))?(signal|enum|var|func) [a-z]", re.I)


def write_manual(project: Path) -> None:
    """A block whose first line is a comment with a file's name is that file, or more of it."""
    for page in sorted(Path("docs").glob("godot*.md")):
        blocks = re.findall(r"^```.*\n# ([\w/]+\.(?:gd|toml)).*\n((?s:.*?))^```", page.read_text(encoding="utf-8"), re.M)
        for name, text in blocks:
            (project / name).parent.mkdir(parents=True, exist_ok=True)
            with (project / name).open("a", encoding="utf-8") as file:
                file.write("\n\n" * bool(file.tell()) + text)


def without_help() -> list[str]:
    missing = []
    for path in [*ADDON.glob("*.gd"), *Path("godot/src").rglob("*.rs")]:
        lines = [line.removeprefix("    ") for line in path.read_text(encoding="utf-8").splitlines()]
        for number, (above, line) in enumerate(zip(lines, lines[1:]), 2):
            is_member = MEMBER.match(line) if path.suffix == ".gd" else line in ("#[func]", "#[var]", "#[constant]")
            if is_member and not above.startswith(("##", "///")):
                missing.append(f"{path}:{number}: this has no help")
    return missing


def main() -> None:
    project = Path(sys.argv[1])
    write_manual(project)
    listing = ["git", "ls-files", "--cached", "--others", "--exclude-standard", "godot/*.gd"]
    scripts = [str(Path(name).resolve()) for name in subprocess.check_output(listing, text=True).splitlines()]
    scripts += map(str, project.glob("*.gd"))
    tools = Path(sys.executable).absolute().parent
    for command in (["gdlint"], ["gdformat", "--check"]):
        subprocess.run([tools / command[0], *command[1:], *scripts], cwd="godot", check=True)
    if missing := without_help():
        sys.exit("\n".join(missing))


main()
