"""The typed copies of the attributes agree with the one declaration."""

import inspect
from typing import get_args, get_type_hints

import pytest

import flipcel as fc
from flipcel.stage.motion.easing import EASES, EaseName
from flipcel.stage.store import attributes, options

DECLARED = inspect.get_annotations(attributes.Attributes)


def test_every_attribute_is_declared_with_its_type():
    assert list(DECLARED) == attributes.WRITABLE


@pytest.mark.parametrize(
    ("copy", "names"),
    [
        (options.AddOptions, DECLARED.keys() - {"x", "y", "sheet"}),
        (options.SpriteOptions, DECLARED.keys() - {"sheet"}),
        (options.EmitterOptions, DECLARED.keys() - {"sheet", "gravity"}),
        (options.SwarmOptions, DECLARED.keys() - {"sheet"}),
        (options.SpawnOptions, DECLARED.keys()),
        (options.SpriteTargets, attributes.GRADUAL),
        (options.SwarmTargets, attributes.GRADUAL),
    ],
)
def test_each_set_of_options_names_the_attributes_that_it_takes(copy, names):
    assert copy.__optional_keys__ == names and not copy.__required_keys__


def test_an_option_has_the_type_of_its_attribute():
    kinds = {
        options.NumberT: attributes.NumberAttribute,
        options.SwitchT: attributes.SwitchAttribute,
        options.PaintT: attributes.ColorAttribute,
    }
    for name, hint in get_type_hints(options.SpawnOptions).items():
        assert kinds.get(hint) == (DECLARED[name] if DECLARED[name] in kinds.values() else None), name


def test_the_typed_names_of_eases_are_the_eases():
    assert set(get_args(EaseName)) == EASES.keys()


@pytest.mark.parametrize("cls", [fc.Sprite, fc.Sprites, fc.Stage])
def test_each_public_method_has_help_of_its_own(cls):
    for name, method in inspect.getmembers(cls, inspect.isfunction):
        assert name[0] == "_" or not (method.__doc__ or "See ").startswith("See "), name
