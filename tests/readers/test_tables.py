import gzip
import io
import random
from fractions import Fraction

import pytest

from exactbound import InputError, load
from exactbound.readers.delimited import read_cells
from tests.readers.reference import matrix, numerals, rows, values

CLEAN = "x,y,b\n1.5,-2,3\n1200.25,0,-1\n"
EXPECTED = [([Fraction(3, 2), -2], ">", 3), ([Fraction(4801, 4), 0], ">", -1)]

SAME_TABLE = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", " | "),
    "aligned blanks": "   x     y   b\n 1.5 \t -2   3 \n1200.25  0  -1",
    "blanks around commas": CLEAN.replace(",", " , "),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "decimal commas between blanks": CLEAN.replace(",", " ").replace(".", ","),
    "quoted decimal commas": 'x,y,b\n"1,5",-2,3\n"1200,25",0,-1\n',
    "thousands commas": CLEAN.replace("1200.25", '"1,200.25"'),
    "thousands points": "x;y;b\n1,5;-2;3\n1.200,25;0;-1\n",
    "thousands spaces": "x;y;b\n1,5;-2;3\n1\u202f200,25;0;-1\n",
    "fractions and exponents": "x,y,b\n3/2,−2,3e0\n4801/4,0,-.1E1\n",
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "title": "Trial 7, second run, May, indoors\n\n" + CLEAN,
    "padded title and facts": "Trial,,\nRows,2,\n,,\n" + CLEAN,
    "title as wide as the table": "Trial,second run,indoors\n\n" + CLEAN,
    "title between blanks": "The second trial\n" + CLEAN.replace(",", " "),
    "sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "empty rows": CLEAN.replace("\n", "\n\n,,\n  \n"),
    "trailing delimiter": CLEAN.replace("\n", ",\n"),
    "trailing delimiter below the header": "x,y,b\n1.5,-2,3,\n1200.25,0,-1,\n",
    "empty first column": ",x,y,b\n,1.5,-2,3\n,1200.25,0,-1\n",
    "comments": "# 1, 2, 3\n" * 200 + CLEAN + "# 4,5,6\n",
    "numpy.savetxt": "# " + CLEAN,
    "numpy.savetxt with blanks": "# " + CLEAN.replace(",", " "),
    "pandas index": ",x,y,b\n7,1.5,-2,3\n9,1200.25,0,-1\n",
    "pandas index saved twice": "Unnamed: 0,x,y,b\n7,1.5,-2,3\n9,1200.25,0,-1\n",
    "column headed #": "#,x,y,b\n1,1.5,-2,3\n2,1200.25,0,-1\n",
    "counting Id": "Id,x,y,b\n1,1.5,-2,3\n2,1200.25,0,-1\n",
    "counting id in the middle": "x,sample_id,y,b\n1.5,1,-2,3\n1200.25,2,0,-1\n",
    "two pandas indices": ",Unnamed: 0,x,y,b\n0,7,1.5,-2,3\n1,9,1200.25,0,-1\n",
    "R write.csv": '"","x","y","b"\n"1",1.5,-2,3\n"2",1200.25,0,-1\n',
    "R write.table": '"x" "y" "b"\n"1" 1.5 -2 3\n"2" 1200.25 0 -1\n',
    "b first": "b,x,y\n3,1.5,-2\n-1,1200.25,0\n",
}

REFUSED = [
    ("1,2\n3,?\n", "line 2, column 2: '?' is missing or NaN; --drop-incomplete"),
    ("x,y\n1,NA\n3,4\n", "line 2, column 2 (y): 'NA' is missing"),
    (",2\n3,4\n", "line 1, column 1: the cell is empty"),
    ("1,2\n3,inf\n", "line 2, column 2: 'inf' is NaN or infinite"),
    ("x,y\n1,2\n\n3,four\n", "line 4, column 2 (y): 'four' is not a number; --ignore y"),
    ("1,2\n3,4\n5\n", "line 3, column 2: the row is ragged"),
    ("1,2\n3,4\n5,6,7\n", "line 3, column 3: the row is ragged"),
    ("1 2\n3 4 5\n6 7 8\n", "line 1, column 3: the row is ragged"),
    ("1O,2\n3,4\n", "line 1, column 1: '1O' is not a number"),
    ("l,2\n3,4\n", "line 1, column 1: 'l' is not a number"),
    ("1\n#DIV/0!\n3\n", "line 2, column 1: '#DIV/0!' is not a number"),
    ("1O\n3\n", "line 1, column 1: '1O' is not a number"),
    ("x,y\ncm,kg\n1,2\n", "line 2, column 1 (x): 'cm' is not a number"),
    ("x,y\n1,2,3\n4,5,6\n", "line 1 looks like a header"),
    ("x,y,b\n1;2;3\n4;5;6\n", "line 1 looks like a header"),
    ("x y\n1 5 6\n2 7 8\n3 9 9\n", "line 1 looks like a header"),
    ("0,1\n0.5,1.5\n2.5,3.5\n", "give --header or --no-header"),
    ("2019,2020,2021\n0.5,1.5,1\n2.5,3.5,1\n", "give --header or --no-header"),
    ("0,1,2\n5,3,1\n4,-2,7\n", "could be data or the column names 0, 1, 2"),
    ("0,1\n5,3.5\n4,-2.0\n", "give --header or --no-header"),
    ("0,1\n" + "20,30\n" * 10, "give --header or --no-header"),
    ("–1.5,–2\n1,2\n", "line 1, column 1: '–1.5' is not a number"),
    ("[1.5,2]\n1,2\n", "line 1, column 1: '[1.5' is not a number"),
    ("$1,$2\n1,2\n", "line 1, column 1: '$1' is not a number"),
    ("l.5,O.2\n1,2\n", "line 1, column 1: 'l.5' is not a number"),
    ("ï»¿1.5\n2\n", "line 1, column 1: 'ï»¿1.5' is not a number"),
    ("ID,y\n842302,2\n842517,4\n", "column 1 (ID) looks like an identifier"),
    ("y,PassengerId\n2,892\n4,893\n", "--ignore PassengerId"),
    ("X,Y,B\n1,2,3\n", "column 3 (B) could be the right side"),
    ("b,x,b\n1,2,3\n", "columns 1, 3 are all headed b"),
    ('"1,234",2\n3,4\n', "line 1, column 1: '1,234' is ambiguous: it could be 1234"),
    ("1;1,234\n2.5;4\n", "line 1, column 2: '1,234' is ambiguous"),
    ("1;1.234\n2;4\n", "line 1, column 2: '1.234' is ambiguous"),
    ("1,5;2\n3.5;4\n", "line 2, column 1: '3.5' has the other decimal mark; '1,5' on line 1"),
    ('1,2\n3,"4\n5,6\n', "line 2: the quotes do not pair up"),
    ("1,,2\n" * 150 + "1,5,2\n", "line 151, column 2: the column has no name"),
    (",x,y\na,1,2\nb,3,4\nTotal,4,6\n", "line 4 is a row of totals"),
    ("x,y\n", "no row of numbers"),
    (" \n", "it is empty"),
    ("1,1e999999999\n", "exponent past the limit"),
    ("1," + "9" * 200_000, "a cell is too long"),
    ("1," * 100_001 + "1", "past the limit of 100,000"),
    ("1 " * 100_002, "past the limit of 100,000"),
    ("1\n" * 5_000_001, "lines are past the limit"),
]


@pytest.mark.parametrize("text", SAME_TABLE.values(), ids=SAME_TABLE)
def test_a_table_reads_the_same_however_it_is_saved(read, text):
    system = read(text)
    assert rows(system) == EXPECTED
    assert system.column_names == ("x", "y")


@pytest.mark.parametrize(("text", "message"), REFUSED, ids=range(len(REFUSED)))
def test_a_bad_or_ambiguous_table_is_refused_with_its_place(refusal, text, message):
    assert message in refusal(text, "input.csv")


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("0.5\n0.25\n", {}, [[0.5], [0.25]]),
        ("1,0\n0,1\n", {}, [[1, 0], [0, 1]]),
        ("0,1,2\n3,4,5\n", {"header": False}, [[0, 1, 2], [3, 4, 5]]),
        ("1,2,3\n4,5,6\n", {}, [[1, 2, 3], [4, 5, 6]]),
        ("$1,$2\n3,4\n", {"header": True}, [[3, 4]]),
        ("0,1,2\n3,4,5\n", {"header": True}, [[3, 4, 5]]),
        ("0,1\n0.5,1.5\n2.5,1.5\n", {"header": False}, [[0, 1], [0.5, 1.5], [2.5, 1.5]]),
        (",0,1\n0,3,4\n1,5,6\n", {}, [[3, 4], [5, 6]]),
        ("2024 results\n1,2\n3,4\n", {}, [[1, 2], [3, 4]]),
        ("my matrix\n1 2 3\n4 5 6\n", {}, [[1, 2, 3], [4, 5, 6]]),
        ("1,5 200,5\n", {}, [[1.5, 200.5]]),
        ("1.125,2\n", {}, [[1.125, 2]]),
        ("1,125;0,5\n", {}, [[1.125, 0.5]]),
        ("1,125;2\n", {"decimal": "comma"}, [[1.125, 2]]),
        ("1,125;2\n", {"decimal": "point"}, [[1125, 2]]),
        ("1,125;1,000,000\n", {}, [[1125, 10**6]]),
        ("x,y\nTrue,2\nFALSE,3\n", {}, [[1, 2], [0, 3]]),
        ("A,B\n1,2\n", {}, [[1, 2]]),
        ("id,y\n7,2\n3,4\n", {"columns": "id,y"}, [[7, 2], [3, 4]]),
        ("id,y\n7,2\n3,4\n", {"ignore": "id"}, [[2], [4]]),
        ("acid,NO\n1,7\n2,4\n", {}, [[1, 7], [2, 4]]),
        ("a,b,c\n1,2,3\n", {"columns": "c,B"}, [[3, 2]]),
        ("1,2,3,4\n", {"columns": "2-4", "ignore": [3]}, [[2, 4]]),
        (",x\n1,2\n", {"columns": "1,2"}, [[1, 2]]),
        ("1,?\n3,4\n5,NaN\n", {"drop_incomplete": True}, [[3, 4]]),
    ],
)
def test_headers_marks_and_columns(read, text, options, expected):
    assert matrix(read(text, **options)) == expected


def test_random_tables_agree_with_fraction(read):
    chance = random.Random(3)
    for _ in range(300):
        cells = numerals(chance)
        delimiter = chance.choice([",", ";", "\t", " ", ", "])
        mark = chance.choice(".,") if "," not in delimiter and len(cells[0]) > 1 else "."
        form = chance.choice(["{}", '"{}"'])
        text = [delimiter.join(form.format(c.replace(".", mark)) for c in row) for row in cells]
        if chance.random() < 0.5:
            text.insert(0, delimiter.join(f"v{j}" for j in range(len(cells[0]))))
        assert matrix(read("\n".join(text))) == values(cells), text


def test_rows_are_named_by_their_lines_and_the_notes_say_what_was_done(read):
    system = read("Title\n,x,y\n1,1,2\n\n2,?,3\n3,4,5\n", drop_incomplete=True)
    assert system.row_names == ("line 3", "line 6")
    assert system.notes == (
        "each row means a·x > 0",
        "columns x, y",
        "column 1 left out as row names",
        "1 incomplete dropped (line 5)",
        "title skipped (line 1)",
    )


def test_notes_stay_short(read):
    names = ",".join(f"{'long' * 50}{j}" for j in range(300))
    system = read("\n".join([names, *["1," * 299 + "?"] * 50, "1," * 300]), drop_incomplete=True)
    assert len("; ".join(system.notes)) < 350


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", ["Größe", "é", "µ²", "€"])
def test_encodings(read, encoding, name):
    assert read(f"{name},y\n1,2\n".encode(encoding)).column_names == (name, "y")


def test_gzip_and_standard_input(read, monkeypatch):
    packed = gzip.compress(CLEAN.encode())
    assert rows(read(packed, "table.CSV.gz")) == EXPECTED
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(packed)))
    assert rows(load("-")) == EXPECTED


def test_gzip_that_is_cut_short_or_too_large(refusal):
    assert "damaged" in refusal(gzip.compress(CLEAN.encode())[:-9])
    assert "past the limit of 256 MiB" in refusal(gzip.compress(b"0" * 2**20) * 300)
    stated = gzip.compress(bytes(300_000), 0)[:-4] + (2**28 + 1).to_bytes(4, "little")
    assert "unpacks past the limit of 256 MiB" in refusal(stated)


def test_what_is_no_file_or_no_text(refusal, tmp_path):
    assert "not text" in refusal(b"\xd0\xcf\x11\xe0\x00\x00")
    for path in (tmp_path, tmp_path / "absent"):
        with pytest.raises(InputError, match="cannot read"):
            load(path)


def test_cells_for_a_trace(tmp_path):
    path = tmp_path / "trace.csv"
    path.write_text(";u;v\n0;0,5;1/3\n\n1;2;oops\n")
    names, records = read_cells(path)
    assert (names, list(records)) == (["u", "v"], [(2, ["0.5", "1/3"]), (4, ["2", "oops"])])
