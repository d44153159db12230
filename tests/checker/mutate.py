"""Mutation testing of the checker, with mutmut: python -m tests.checker.mutate [FILE ...]

FILE is a path under exactbound/checker/, such as rules/centred.py. To mutmut's own changes of
comparisons, operators and constants, this adds a reversal of each rounding and a removal of each
condition. The status is 1 if a mutant survives that harmless_mutants.toml does not explain.
"""

import os
import resource
import shutil
import sys
import tomllib
from contextlib import chdir
from pathlib import Path

import libcst as cst
import libcst.matchers as match

ROOT = Path(__file__).parents[2]
STAGE = ROOT / "build" / "mutation"  # mutmut keeps its results here, and redoes what has changed
CHECKER = Path("exactbound/checker")
HARMLESS = Path(__file__).with_name("harmless_mutants.toml")
NO_VERDICT = ("__main__.py", "progress.py")
# These go through the whole product, and are too slow to repeat for each mutant.
SLOW_TESTS = ("checking_time", "program", "tampering", "verify")
MOST_MEMORY = 2**31

OPPOSITES = {
    "ceil": "opposite.floor",
    "floor": "opposite.ceil",
    "isqrt": "opposite.ceil_root",
    "ceil_root": "opposite.isqrt",
    "root_up": "opposite.root_down",
    "square_of_sum_up": "opposite.square_of_sum_down",
    "shortened_up": "opposite.shortened_down",
    "rounded_up": "opposite.rounded_down",
    "rounded_down": "opposite.rounded_up",
    "min": "max",
    "max": "min",
    "any": "all",
    "all": "any",
    "abs": "int",
}


def reverse_rounding(call):
    if isinstance(call.func, cst.Name) and call.func.value in OPPOSITES:
        yield call.with_changes(func=cst.parse_expression(OPPOSITES[call.func.value]))


def round_quotient_up(operation):
    if isinstance(operation.operator, cst.FloorDivide):
        function = cst.parse_expression("opposite.ceil_quotient")
        yield cst.Call(function, [cst.Arg(operation.left), cst.Arg(operation.right)])


def lower_number(integer):
    yield cst.parse_expression(f"({integer.evaluated_value - 1})")


def drop_requirement(statement):
    name = match.Name(match.MatchRegex("_?require.*"))
    if match.matches(statement.value, match.Call(func=name | match.Attribute(attr=name))):
        yield cst.Pass()


def settle_condition(node):
    for value in ("True", "False"):
        yield node.with_changes(test=cst.Name(value))


def drop_operand(operation):
    yield from (operation.left, operation.right)


OPERATORS = [
    (cst.Call, "operator", reverse_rounding),
    (cst.BinaryOperation, "operator", round_quotient_up),
    (cst.Integer, "number", lower_number),
    (cst.Expr, "operator", drop_requirement),
    (cst.If, "operator", settle_condition),
    (cst.CompIf, "operator", settle_condition),
    (cst.BooleanOperation, "operator", drop_operand),
]


class Undecorate(cst.CSTTransformer):
    """mutmut skips a decorated function, so apply the decorator in a statement after it.

    A cache is dropped: it would answer for a mutant with what the true code gave.
    """

    def leave_FunctionDef(self, _original, function):
        if len(function.decorators) != 1:
            return function
        decorator = cst.Module([]).code_for_node(function.decorators[0].decorator)
        bare = function.with_changes(decorators=[])
        if decorator.startswith(("lru_cache", "cache(")) or decorator == "cache":
            return bare
        name = function.name.value
        return cst.FlattenSentinel([bare, cst.parse_statement(f"{name} = {decorator}({name})")])


def stage(folder, files):
    for part in ("exactbound", "tests"):
        shutil.rmtree(folder / part, ignore_errors=True)
        shutil.copytree(ROOT / part, folder / part, ignore=shutil.ignore_patterns("__pycache__"))
    for path in (folder / CHECKER).rglob("*.py"):
        code = cst.parse_module(path.read_text(encoding="utf-8")).visit(Undecorate()).code
        path.write_text(f"{code}\nfrom tests.checker import opposite\n", encoding="utf-8")
    ignored = [f"--ignore=tests/checker/test_{name}.py" for name in SLOW_TESTS]
    settings = {
        "source_paths": ["exactbound"],
        "only_mutate": [str(CHECKER / name) for name in files] or [f"{CHECKER}/*"],
        "do_not_mutate": [str(CHECKER / name) for name in NO_VERDICT],
        "disable_mutation_types": ["string", "argument", "assignment"],
        "timeout_multiplier": 8,
        "pytest_add_cli_args": ["--import-mode=importlib", "--tb=no", "--assert=plain"],
        "pytest_add_cli_args_test_selection": ["tests/checker", *ignored],
    }
    lines = ["[tool.mutmut]", *(f"{key} = {value}" for key, value in settings.items())]
    lines.append("[tool.pytest.ini_options]")  # or pytest finds the project's, and its true code
    (folder / "pyproject.toml").write_text("\n".join(lines))


def run_mutmut(files):
    """Each mutant's file, status and changed text, from the staged folder."""
    # mutmut reads its settings from the working folder as it is imported.
    from mutmut.__main__ import cli
    from mutmut.mutation.data import SourceFileMutationData
    from mutmut.mutation.diff_apply import get_diff_for_mutant
    from mutmut.mutation.mutators import mutation_operators
    from mutmut.stats import status_by_exit_code

    mutation_operators.extend(OPERATORS)
    cli(["run", "--max-children", "1"], standalone_mode=False)
    for path in [CHECKER / name for name in files] or sorted(CHECKER.rglob("*.py")):
        results = SourceFileMutationData(path=path)
        results.load()
        for name, code in results.exit_code_by_key.items():
            status = status_by_exit_code[code]
            diff = [] if status == "killed" else get_diff_for_mutant(name, path=path).split("\n")
            change = " ".join(line[1:].strip() for line in diff[2:] if line.startswith("+"))
            before = " ".join(line[1:].strip() for line in diff[2:] if line.startswith("-"))
            yield (
                str(path.relative_to(CHECKER)),
                status,
                f"{before} → {change}".replace("opposite.", ""),
            )


def is_explained(file, change, harmless):
    return any(text in change for entry in harmless.get(file, []) for text in entry["mutants"])


def main(files):
    harmless = tomllib.loads(HARMLESS.read_text(encoding="utf-8"))
    resource.setrlimit(resource.RLIMIT_AS, (MOST_MEMORY, MOST_MEMORY))
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    stage(STAGE, files)
    with chdir(STAGE):
        for module in ("tests", "tests.checker"):  # mutmut must import its own copies
            del sys.modules[module]
        mutants = list(run_mutmut(files))
    endless = [mutant for mutant in mutants if mutant[1] == "timeout"]
    survivors = [mutant for mutant in mutants if mutant[1] not in ("killed", "timeout")]
    unexplained = [mutant for mutant in survivors if not is_explained(*mutant[::2], harmless)]
    for file, status, change in (*endless, *unexplained):
        print(f"{file}: {status}: {change}")
    print(
        f"{len(mutants)} mutants: {len(mutants) - len(survivors)} killed, "
        f"{len(survivors) - len(unexplained)} harmless, {len(unexplained)} unexplained"
    )
    return 1 if unexplained else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
