"""Turns a call into a `Description`, and traces what a component objects to back to the text."""

import contextlib
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import attrs

from rlframe.api import Component, ParameterError
from rlframe.errors import RlframeError, listing, suggest
from rlframe.language.conversion import Converter, data_file
from rlframe.language.diagnostics import Diagnostics, Mistake, Reported
from rlframe.language.source import Source, Span
from rlframe.language.syntax import Call, Name, Node
from rlframe.language.values import Value
from rlframe.registry.descriptions import Description, contents
from rlframe.registry.discovery import Registry
from rlframe.registry.frames import describe_failure
from rlframe.registry.parameters import Parameter, options, parameters, plural


@attrs.frozen
class Site:
    """Where a component is named, and the values that it is given there."""

    span: Span
    given: dict[str, Value] = attrs.Factory(dict)

    def locate(self, parameter: str, path: Iterable[object] = ()) -> Span:
        return self.given[parameter].locate(path) if parameter in self.given else self.span


def bind(
    call: Call,
    names: Collection[str],
    diagnostics: Diagnostics,
    *,
    unnamed: int = 1,
    rest: bool = False,
    hints: Mapping[str, str] = {},
) -> dict[str, Node]:
    """The arguments by name. The first few may go unnamed; with `rest`, any name is welcome."""
    bound: dict[str, Node] = {}
    places: dict[str, Span] = {}
    callee, clean = call.name.text, True
    for index, argument in enumerate(call.arguments):
        span = (argument.name or argument.value).span
        name = argument.name.text if argument.name else [*names][index] if index < min(unnamed, len(names)) else None
        if name in bound:
            mistake = Mistake(f"`{name}` is given twice", span, earlier=places[name])
        elif name is not None and (name in names or rest):
            bound[name], places[name] = argument.value, span
            continue
        elif not names:
            mistake = Mistake(f"`{callee}` takes no arguments", span)
        elif name is None:
            mistake = Mistake("this argument needs a name", span, f"the parameters of `{callee}` are {listing(names)}")
        else:
            help = hints.get(name) or suggest(name, names, "parameters")
            mistake = Mistake(f"`{callee}` has no parameter `{name}`", span, help)
        diagnostics.add(mistake)
        clean = False
    return bound if clean else Misnamed(bound)


def elsewhere(known: Mapping[str, Parameter]) -> dict[str, str]:
    """Help for the names that other libraries' agents take, and that here belong to the spec or to a part."""
    hints = {name: f"it is a setting, so write `{name} = ...` on a line of its own" for name in ("gamma", "seed")}
    for name, one in known.items():
        for inner in re.findall(r"(\w+) =", str(one.default)) if one.holds_component else ():
            hints[inner] = f"it belongs to a part, as in `{name} = {one.default}`"
    return hints


class Misnamed(dict[str, Node]):
    """The arguments that are left when some could not be bound. They are still checked, but nothing is built."""


def classes_in(description: Description) -> list[type]:
    return [item.cls for item in contents(description) if isinstance(item, Description)]


@contextlib.contextmanager
def blaming(description: Description, site: Site) -> Iterator[None]:
    """Around a component's own code."""
    try:
        yield
    except (Mistake, Reported, RlframeError):
        raise
    except ParameterError as error:
        raise Mistake(str(error), site.locate(error.parameter, error.path), error.help) from None
    except Exception as error:
        # The validators that come with attrs start their messages with the field's name.
        named = re.match(r"(?:Length of )?'(\w+?)_?' (must .*)", str(error.args[0])) if error.args else None
        if named and named[1] in parameters(description.cls):
            raise Mistake(f"`{named[1]}` {named[2]}", site.locate(named[1])) from None
        raise Mistake(describe_failure(error, classes_in(description)), site.span) from None


class Components:
    """`read_default` evaluates the spec text that is the default of a parameter."""

    def __init__(self, registry: Registry, diagnostics: Diagnostics, read_default: Callable[[Source], Value]) -> None:
        self.registry, self.diagnostics, self.read_default = registry, diagnostics, read_default
        self.convert = Converter(self.wrap, self.alternatives).convert
        self.sites: dict[Description, Site] = {}
        self.defaults: dict[tuple[type, str], Any] = {}

    def find(self, name: Name, also: Iterable[str] = ()) -> type[Component]:
        try:
            return self.registry.find(name.text, also).cls
        except RlframeError as error:
            raise Mistake(error.message, name.span, error.help) from None

    def alternatives(self, base: type, suits: Callable[[type[Component]], bool] = lambda cls: True) -> str:
        found = [one for one in self.registry.installed(base) if suits(one.cls)]
        return f"these {plural(found[0].cls.kind)} would fit: {listing(one.name for one in found)}" if found else ""

    def wrap(self, name: str, number: Value) -> Description:
        cls = self.find(Name(number.span, name))
        first = next(iter(parameters(cls).values()))
        return self.finish(cls, {first.keyword: float(number.data)}, Site(number.span, {first.name: number}))

    def call(
        self,
        cls: type[Component],
        call: Call,
        evaluate: Callable[[Node], Value],
        special: Callable[[Parameter, Node], Any] = lambda parameter, node: None,
    ) -> Value:
        """`special` may stand in for evaluating and converting an argument."""
        known = {name: one for name, one in parameters(cls).items() if not one.rest}
        rest = next((one for one in parameters(cls).values() if one.rest), None)
        bound = bind(call, known, self.diagnostics, rest=rest is not None, hints=elsewhere(known))
        given: dict[str, Value] = {}
        converted: dict[str, Any] = {}
        for name, node in bound.items():
            with self.diagnostics.attempt():
                if name in known and (found := special(known[name], node)) is not None:
                    converted[name] = found
                    continue
                given[name] = evaluate(node)
                converted[name] = self.convert(given[name], known[name].type if name in known else Any, f"`{name}`")
        if isinstance(bound, Misnamed) or len(converted) < len(bound):
            raise Reported
        if missing := [name for name, one in known.items() if one.required and name not in bound]:
            raise Mistake(f"`{call.name.text}` needs {listing(missing)}", call.name.span, known[missing[0]].help)
        arguments = {known[name].keyword: value for name, value in converted.items() if name in known}
        if rest is not None:
            arguments[rest.keyword] = {name: converted[name] for name in sorted(converted.keys() - known.keys())}
        value = Value.of(None, call.span, given.values())
        return value._replace(data=self.finish(cls, arguments, Site(call.name.span, given)))

    def finish(self, cls: type[Component], given: dict[str, Any], site: Site) -> Description:
        """Fill in the defaults, so that leaving one out and writing it give one identity. Then run the validators."""
        filled = {
            one.keyword: given[one.keyword] if one.keyword in given else self.default(cls, one, site.span)
            for one in parameters(cls).values()
        }
        description = Description(cls, {keyword: value for keyword, value in filled.items() if value is not None})
        if not site.span.source.is_default:
            self.sites[description] = site
        with blaming(description, site):
            description.build()
        return description

    def default(self, cls: type, parameter: Parameter, span: Span) -> Any:
        """None for a default that is left to Python."""
        key, default = (cls, parameter.name), parameter.default
        if parameter.holds_component and isinstance(default, str | int | float):
            if self.defaults.get(key) is Ellipsis:
                raise Mistake(f"the default of `{cls.__name__}.{parameter.name}` contains itself", span)
            if key not in self.defaults:
                self.defaults[key] = Ellipsis
                try:
                    source = Source(f"<default of {cls.__name__}>", f"{parameter.name} = {default}", Path(), True)
                    self.defaults[key] = self.convert(self.read_default(source), parameter.type, f"`{parameter.name}`")
                except BaseException:
                    del self.defaults[key]
                    raise
            return self.defaults[key]
        if isinstance(default, str | Path) and options(parameter.type) == [Path]:
            return data_file(Value(str(default), span, Path()))
        if type(default) is int and float in options(parameter.type) and int not in options(parameter.type):
            return float(default)
        return default if isinstance(default, int | float | str) else None
