"""Rules that exercise the engine. They react to calls of an imaginary package, `probe`."""

from daglint.model.effects import Call


def calls(file, name, when=None):
    return [call for call in file.run.effects(Call, when) if call.value.name == f"probe.{name}()"]
