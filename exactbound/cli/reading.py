"""The options that say how FILE is read. Each is a key of `ReadOptions`."""

import click

READING_OPTIONS = (
    click.option("--label", metavar="COL", help="The label column, by name or number from 1."),
    click.option("--positive", metavar="V", help="The label of the positive class."),
    click.option("--negative", metavar="V", help="The negative class; default all the rest."),
    click.option("--multiclass", metavar="argmax", help="One joint system for all the classes."),
    click.option("--columns", metavar="COLS", help="The features, comma-separated."),
    click.option("--ignore", metavar="COLS", help="Columns that are not features."),
    click.option("--bias", metavar="C", help="The appended constant; default 1, and 0 for none."),
    click.option("--margin", metavar="THETA", help="Update while the score is at most this."),
    click.option(
        "--ties",
        metavar="update|pass|negative",
        help="At a score of exactly 0: update (the default), pass, or predict the negative class.",
    ),
    click.option(
        "--relation", metavar="'>'|'>='|'='", help="How a·x compares with b; default '>'."
    ),
    click.option("--rhs", metavar="FILE", help="Take b from this file, or from this variable."),
    click.option(
        "--drop-incomplete", is_flag=True, default=None, help="Leave out rows with missing cells."
    ),
    click.option("--header/--no-header", default=None, help="Whether the first row holds names."),
    click.option("--decimal", metavar="point|comma", help="The decimal mark, where it is unclear."),
    click.option("--sheet", metavar="NAME", help="The sheet of a workbook, by name or number."),
    click.option("--variable", metavar="NAME", help="The matrix in a .mat or .npz file."),
    click.option("--floats", metavar="binary|decimal", help="What a float in an array means."),
    click.option("--format", metavar="NAME", help="FILE's format; by default it is detected."),
)
