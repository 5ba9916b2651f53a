import pytest

import reportgen
from tests.numbers.oracle import OPTIONS, TABLE, Oracle


@pytest.fixture(scope="package", params=[True, False], ids=["scaled", "unscaled"])
def oracle(request):
    return Oracle(request.param)


@pytest.fixture(scope="package")
def report(oracle):
    return reportgen.build(TABLE, scale=oracle.scaled, **OPTIONS)
