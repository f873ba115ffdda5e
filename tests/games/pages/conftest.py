import pytest


@pytest.fixture(scope="module")
def people(server):
    return server.person("ada"), server.person("bob")
