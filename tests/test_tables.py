import csv
import io
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

import dagproof as dp
from dagproof.formats.tables import parse_table

ROWS = [["no", "1", "x"], ["yes", "0", "y"], ["no", "1", "x"]]


def content(text):
    table = parse_table(text)
    rows = [row.cells for row in table.rows()]
    assert table.tally(range(len(table.header.cells))) == Counter(map(tuple, rows))
    return table.header.cells, rows


@pytest.mark.parametrize("separator", [",", ", ", " , ", ";", "\t", "|", " ", "    "])
@pytest.mark.parametrize(
    "top", ["", "\n\n", "Survey\n", "A survey of pets, 2024\nBy the city\tvet; too\n\n"]
)
def test_separators_and_titles(separator, top):
    lines = [separator.join(row) for row in [["A", "B", "C"], *ROWS]]
    assert content(top + "\n".join(lines)) == (["A", "B", "C"], ROWS)


@pytest.mark.parametrize(
    "text",
    [
        "Survey,,\n,,\nA,B,C\nno,1,x\n,,\nyes,0,y\nno,1,x\n,,\n",
        "sep=;\nA;B;C\nno;1;x\nyes;0;y\nno;1;x\n",
        "A,B,C,\nno,1,x,\nyes,0,y,\nno,1,x,\n",
        "A,B,C\nno,1,x,\nyes,0,y,\nno,1,x,\n",
        ",Survey,,,\n,A,B,C,\n,no,1,x,\n,yes,0,y,\n,no,1,x,\n",
        '"A","B","C"\n\n"no",1,"x"\n  \n"yes",0,"y"\n"no",1,"x"',
    ],
)
def test_as_spreadsheets_save_it(text):
    assert content(text) == (["A", "B", "C"], ROWS)


@pytest.mark.parametrize(
    "text",
    ['"","a","b"\n"a",0,1\n"b",0,0\n', '"a" "b"\n"a" 0 1\n"b" 0 0\n', "a\tb\na\t0\t1\nb\t0\t0"],
)
def test_row_names_as_r_writes_them(text):
    assert content(text) == (["", "a", "b"], [["a", "0", "1"], ["b", "0", "0"]])


def test_decimal_commas_and_single_columns():
    assert content("a;b\n0,5;1\n0,25;2\n")[1] == [["0,5", "1"], ["0,25", "2"]]
    assert content("A\nyes\nnot sure\nno\nno\n") == (["A"], [["yes"], ["not sure"], ["no"], ["no"]])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n ,\n", "empty"),
        ("T\nA,B\n1,2\n\n1\n1,2\n1,2\n1,2\n", "line 5: expected 2 cells as on line 2, but found 1"),
        ('A,B\n1,"2\n2"\n1,2,3\n1,2\n1,2\n1,2\n', "line 4: .* found 3"),
        ('A,B\n1,2\n1,2\n1,"2\n1,2\n', "line 4: a quote is never closed"),
    ],
)
def test_faults_name_their_line(text, message):
    with pytest.raises(dp.InputError, match=message):
        parse_table(text).tally([0])


cells = st.text('ab ,;"\n', max_size=4).map(lambda middle: f"<{middle}>")


@given(st.lists(st.lists(cells, min_size=3, max_size=3), min_size=2), st.sampled_from(",;\t"))
def test_whatever_csv_writes_reads_back(rows, separator):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n").writerows([["A", "B", "C"], *rows])
    assert content(text.getvalue()) == (["A", "B", "C"], rows)
