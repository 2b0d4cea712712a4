"""A folder of CSVs."""

import pytest

from packcore.exchange.dumps.cells import typed
from packcore.exchange.moments import Unclear

ORDERS = "id,Customer ID,Total,placed\n1,7,1300.25,2027-01-31\n2,8,-4,\n"


@pytest.mark.parametrize(
    "orders",
    [
        ORDERS.encode("utf-8-sig"),
        "Заказы;;;\n\nID;Customer ID;Total;Placed\n1;7;1 300,25;31.01.2027\n2;8;−4;\nИтого;;1296,25;\n".encode(
            "utf-16"
        ),
        b'id,customer_id,total,placed\n1.0,7.0,"1,300.25",31 Jan 2027\n2.0,8.0,(4),n/a\n',
    ],
    ids=["clean", "Russian Excel", "pandas"],
)
def test_types_and_keys_are_inferred_however_a_file_is_saved(author, orders):
    author.write("csv/All Orders.CSV", orders)
    author.write("csv/customers.csv", "id,zip,order\n7,01234,NA\n8,,x\n")
    author.init("--from", "csv")
    assert author.rows == {
        "customers": [("7", "01234", "NA"), ("8", None, "x")],
        "all_orders": [("1", "7", "1300.25", "2027-01-31"), ("2", "8", "-4.00", None)],
    }
    assert "  FOREIGN KEY (customer_id) REFERENCES customers (id)" in author.domain["ddl"]


def test_a_script_beside_them_gives_the_schema(author):
    author.write("csv/orders.csv", ORDERS)
    author.write("csv/schema.sql", "CREATE TABLE Orders (placed DATE, id INT, customer_id TEXT, total DECIMAL(9, 3))")
    author.init("--from", "csv")
    assert author.rows["orders"][0] == ("2027-01-31", "1", "7", "1300.250")


@pytest.mark.parametrize(
    ("cells", "type"),
    [
        (["1", "3000000000"], "BIGINT"),
        (["0.123456789"], "DOUBLE PRECISION"),
        (["+4915112345678"], "VARCHAR(255)"),
        (["TRUE", "false"], "BOOLEAN"),
        (["2027-01-31T10:00:00+03:00", "2027-02-01"], "TIMESTAMP"),
        (["9:30"], "TIME"),
    ],
)
def test_a_columns_type(cells, type):
    assert typed(cells, ",").type == type


@pytest.mark.parametrize(
    ("cell", "separator"), [("1,234", ","), ("1.234", ";"), ("01/02/2027", ","), ("31.01.27", ";")]
)
def test_a_value_with_two_readings_is_not_guessed(cell, separator):
    with pytest.raises(Unclear, match=cell):
        typed([cell], separator)


def test_the_cell_that_spoils_a_column_is_named(author):
    output = author.init("--from", author.write("orders.csv", ORDERS.replace("-4", "about 4")))
    assert '"Total" is text, since line 3 has "about 4"' in output


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (ORDERS.partition("\n")[2], "line 1: This looks like data"),
        (ORDERS.replace("2027-01-31", "1/2/2027"), 'line 2: In "placed", "1/2/2027" may have the day or the month'),
    ],
)
def test_a_file_that_could_be_misread_is_refused(author, text, message):
    assert message in author.init("--from", author.write("orders.csv", text), fails=True)
