"""Signatures, type hints and docstrings show every keyword of the public functions."""

import doctest
import inspect
import re
import typing

import pytest
from support import SEOUL

import heptascore
from heptascore.options import ReadOptions

PUBLIC_OBJECTS = [getattr(heptascore, name) for name in heptascore.__all__]
FUNCTIONS = [
    *filter(inspect.isfunction, PUBLIC_OBJECTS),
    heptascore.Comparison.export,
    heptascore.Comparison.plot,
    heptascore.PCA.export,
    heptascore.PCA.plot,
    heptascore.PCA.transform,
]
SOURCE_FUNCTIONS = [function for function in FUNCTIONS if {"source", "data"} & set(function.__code__.co_varnames[:2])]


def get_test_id(function):
    return function.__qualname__


def get_parameters(function):
    return {name: parameter for name, parameter in inspect.signature(function).parameters.items() if name != "self"}


def find_literal_values(annotation):
    if typing.get_origin(annotation) is typing.Literal:
        return list(typing.get_args(annotation))
    return [value for argument in typing.get_args(annotation) for value in find_literal_values(argument)]


@pytest.mark.parametrize("function", FUNCTIONS, ids=get_test_id)
def test_every_parameter_is_explicit_and_typed(function):
    parameters = get_parameters(function)
    assert not {"__signature__", "__wrapped__"} & vars(function).keys()
    assert not any(item.kind in (item.VAR_KEYWORD, item.VAR_POSITIONAL) for item in parameters.values())
    assert typing.get_type_hints(function).keys() == {*parameters, "return"}
    for overload in typing.get_overloads(function):
        assert typing.get_type_hints(overload).keys() == {*parameters, "return"}


@pytest.mark.parametrize("function", FUNCTIONS, ids=get_test_id)
def test_docstring_describes_every_parameter_and_its_example_runs(tmp_path, monkeypatch, function):
    docstring = function.__doc__
    assert re.findall(r"(?m)^(\w+) : .*\n    \S", docstring) == list(get_parameters(function))
    assert re.findall(r"(?m)^(\w+)\n---", docstring) == ["Parameters", "Returns", "Examples"]
    for name, parameter in get_parameters(function).items():
        description = re.search(rf"(?m)^{name} : .*(?:\n    .*)+", docstring)[0]
        # A format's file extensions are aliases, which the description omits.
        for value in set(find_literal_values(parameter.annotation)) - {"txt", "md", "tex", "htm"}:
            assert f'"{value}"' in description
    monkeypatch.chdir(tmp_path)
    test = doctest.DocTestParser().get_doctest(docstring, {"heptascore": heptascore}, function.__name__, None, 0)
    assert test.examples
    assert doctest.DocTestRunner().run(test).failed == 0


@pytest.mark.parametrize("function", SOURCE_FUNCTIONS, ids=get_test_id)
def test_every_function_with_a_source_has_the_read_options_of_read(function):
    expected = {name: item for name, item in get_parameters(heptascore.read).items() if name != "source"}
    assert expected.keys() == ReadOptions.__annotations__.keys()
    assert all(parameter.default is None for parameter in expected.values())
    for variant in (function, *typing.get_overloads(function)):
        assert {name: get_parameters(variant)[name] for name in expected} == expected


def test_signature_shows_the_choices_of_an_option():
    text = str(inspect.signature(heptascore.compare))
    assert "method: Literal['auto', 'pc1', 'nonnegative', 'equal', 'reference'] = 'auto'" in text
    assert "table: Literal['athletes', 'groups', 'events'] = 'athletes'" in text
    assert "sort: Literal['official', 'pca'] = 'official'" in text


def test_type_hints_of_every_public_member_evaluate():
    for public_class in filter(inspect.isclass, PUBLIC_OBJECTS):
        for name, member in inspect.getmembers(public_class):
            function = member.fget if isinstance(member, property) else member
            if inspect.isfunction(function) and not name.startswith("_"):
                assert "return" in typing.get_type_hints(function)
                assert function.__doc__


def test_read_source_keeps_an_option_unless_the_call_gives_another():
    marks = {"100mH": 14.5, "HJ": 1.6, "SP": 11.0, "200m": 26.0, "LJ": 5.5, "JT": 35.0, "800m": 140.0}
    records = [{"athlete": "Ana Ruiz", "age": 36, **marks}]
    open_total = sum(heptascore.points(event, mark) for event, mark in marks.items())
    graded_total = sum(heptascore.points(event, mark, age=36) for event, mark in marks.items())
    competitions = heptascore.read(records, masters=True)
    assert graded_total > open_total
    assert heptascore.score(competitions)["total"][0] == graded_total
    assert heptascore.score(competitions, masters=False)["total"][0] == open_total


def test_invalid_arguments_raise_the_documented_exceptions():
    with pytest.raises(heptascore.UsageError, match='There is no method "best"'):
        heptascore.compare(SEOUL, method="best")
    with pytest.raises(TypeError, match="model must be a path or a PCA, not Comparison"):
        heptascore.compare(SEOUL, model=heptascore.compare(SEOUL))
