import json

import pytest

from tests.builds import Builds
from tests.courses import SHOP_DDL

SMALL_SWEEP = {"id": "sweep", "quotas": {"databases": 20}}


@pytest.mark.parametrize("is_comment", [True, False])
@pytest.mark.parametrize(
    ("wish", "said"),
    [
        ({"id": "busy", "quotas": {"order": 5}}, 'The DDL has no table "order"'),
        ({"id": "busy", "quotas": {"customers": 0, "orders": 5}}, "No legal database of this size"),
        ({"id": "sample", "seed": 3}, "The sample is data/sample.sql"),
    ],
)
def test_a_wish_that_cannot_be_met_is_blamed_where_it_is_written(tmp_path, wish, said, is_comment):
    course = Builds.create(tmp_path)
    comment, variants = (f"-- variant: {json.dumps(wish)}", []) if is_comment else ("", [wish])
    reference = f"SELECT id FROM orders\n{comment}"
    course.add_pack("shop", SHOP_DDL, {"ids": reference}, {"ids": {"variants": [SMALL_SWEEP, *variants]}})
    course.write("packs/shop/data/sample.sql", "INSERT INTO customers VALUES (1, 'Ann', NULL)")
    place = "solutions/ids.sql: line 2: variant" if is_comment else f"tasks.json: [ids].variants[{wish['id']}]"
    assert f"packs/shop/{place}: {said}" in course.doit("materialize", fails=True)
