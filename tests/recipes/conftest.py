import pytest

from tests.recipes.freeze import RECIPES, tiny_bundle
from tests.recipes.spanish import write_resources


@pytest.fixture(scope="session")
def resources(tmp_path_factory):
    return write_resources(tmp_path_factory.mktemp("spanish"))


@pytest.fixture(scope="session")
def bundles(resources):
    return {recipe: tiny_bundle(recipe, resources) for recipe in RECIPES}


@pytest.fixture(params=RECIPES)
def recipe(request):
    return request.param


@pytest.fixture
def bundle(bundles, recipe):
    return bundles[recipe]
