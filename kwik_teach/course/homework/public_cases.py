"""Write a homework's public examiners. Of the lecturer's file, only what `PUBLIC` names gets into them."""

import ast
import inspect
import symtable
from collections.abc import Iterator, Sequence
from types import ModuleType
from typing import Any

import numpy as np
from scipy import sparse

from kwik_teach.course.limits import Limits, no_output, within
from kwik_teach.course.trials import Comparison, Examiner, Part, WrongAnswerError, collecting
from kwik_teach.kwik import BOTTOM
from kwik_teach.mdp import FiniteMDP

PUBLIC_SEED = (
    2**32
)  # which no --seed can be, so that a random case that is public is never one that is marked

_IMPORTS = """\
from numpy import array, inf, nan

from kwik_teach import FiniteMDP
from kwik_teach.course.trials import Trial
from kwik_teach.kwik import BOTTOM"""


def written(module: ModuleType, source: str, parts: Sequence[Part], solutions: dict[str, Any]) -> str:
    """The text of a file with one examiner for each task. `module` is the lecturer's file, whose text is `source`."""
    tasks, chosen = list(dict.fromkeys(part.task for part in parts)), getattr(module, "PUBLIC", {})
    if not isinstance(chosen, dict) or set(chosen) != set(tasks):
        example = ", ".join(f'"{task}": 2' for task in tasks)
        raise ValueError(
            f"PUBLIC must give each task its public cases, and name nothing else: PUBLIC = {{{example}}}"
        )
    imports, examiners = [_IMPORTS], []
    for task in tasks:
        own = [part.examine for part in parts if part.task == task]
        if type(chosen[task]) is int and chosen[task] > 0:
            examiners.append(_recorded(task, chosen[task], own, solutions[task]))
        elif inspect.isfunction(chosen[task]):
            needed, function = _copied(task, chosen[task], ast.parse(source))
            imports, examiners = imports + needed, [*examiners, function]
        else:
            raise ValueError(f'PUBLIC["{task}"] must be a number of cases, from 1 up, or an examiner')
    listed = f"TASKS = [{', '.join(tasks)}]"
    return "\n\n\n".join(["\n".join(dict.fromkeys(imports)), *examiners, listed]) + "\n"


def _recorded(task: str, count: int, examiners: Sequence[Examiner], solution: Any) -> str:
    """An examiner that holds the first cases, their right answers and their hints, all as plain numbers and text."""
    found = [_comparisons(examine, solution) for examine in examiners]
    if len(found[0]) < count or sum(map(len, found)) == count:
        raise ValueError(
            f"PUBLIC asks for {count} cases of {task}, and its first examiner has {len(found[0])} that use "
            "Trial(answer, ...).expect(...). Some must stay hidden. Ask for fewer, or give PUBLIC an examiner"
        )
    try:
        lines = [line for comparison in found[0][:count] for line in _lines(comparison)]
    except TypeError as error:
        raise ValueError(
            f"a public case of {task} holds {error}. Give PUBLIC an examiner for this task"
        ) from None
    return "\n    ".join([f"def {task}(answer, rng):", *lines])


def _comparisons(examine: Examiner, solution: Any) -> list[Comparison]:
    try:
        with collecting() as collected, no_output(), within(Limits()):
            examine(solution, np.random.default_rng(PUBLIC_SEED))
    except WrongAnswerError as error:
        raise ValueError(
            f"the solution fails the examiner {getattr(examine, '__name__', '')}:\n{error}"
        ) from None
    return [comparison for comparison in collected if comparison.trial.answer is solution]


def _lines(comparison: Comparison) -> Iterator[str]:
    case = "".join(f", {name}={literal(value)}" for name, value in comparison.trial.case.items())
    yield f"trial = Trial(answer{case})"
    yield f"trial.expect({literal(comparison.right)}, {literal(dict(comparison.slips))}, {comparison.tolerance})"


def literal(value: Any) -> str:
    """Python that gives the value back. One that cannot be written out raises `TypeError`."""
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, np.ndarray) and value.dtype.kind in "biuf":
        written = f"array({value.tolist()}, {value.dtype.name!r})"
        return written if value.size else f"{written}.reshape({value.shape})"
    if isinstance(value, FiniteMDP):
        return _mdp(value)
    if type(value) in (list, tuple, set) and value:
        inside = ", ".join(map(literal, value)) + "," * (type(value) is tuple and len(value) == 1)
        return {"list": "[{}]", "tuple": "({})", "set": "{{{}}}"}[type(value).__name__].format(inside)
    if type(value) is dict:
        return "{" + ", ".join(f"{literal(key)}: {literal(item)}" for key, item in value.items()) + "}"
    if value is BOTTOM:
        return "BOTTOM"
    if value is None or type(value) in (bool, int, float, str, range, list, tuple, set):
        return repr(value)
    raise TypeError(f"a {type(value).__name__}, which cannot be written out")


def _mdp(mdp: FiniteMDP) -> str:
    if sparse.issparse(mdp.T):
        raise TypeError("a sparse MDP, which cannot be written out")
    tables = mdp.transitions, mdp.rewards, mdp.gamma, mdp.start, mdp.terminal.tolist()
    return f"FiniteMDP({', '.join(map(literal, tables))}, reward_range={literal(mdp.task.reward_range)})"


def _copied(task: str, examiner: Any, file: ast.Module) -> tuple[list[str], str]:
    """The imports that a public examiner needs, and its text under the task's name, with no comments or docstrings."""
    defined = [n for n in file.body if isinstance(n, ast.FunctionDef) and n.name == examiner.__name__]
    if not defined or defined[-1].decorator_list:
        raise ValueError(
            f'PUBLIC["{task}"] must be a plain function, defined with `def` at the top level of this file'
        )
    function = ast.parse(ast.unparse(defined[-1])).body[0]
    assert isinstance(function, ast.FunctionDef)
    function.name, function.returns = task, None
    for scope in [node for node in ast.walk(function) if isinstance(node, ast.FunctionDef | ast.ClassDef)]:
        if ast.get_docstring(scope) is not None:
            scope.body = scope.body[1:] or [ast.Pass()]
    for argument in function.args.args:
        argument.annotation = None
    text = ast.unparse(function)
    used, imports = set(_globals_in(symtable.symtable(text, task, "exec"))), dict(_imports_in(file))
    if others := sorted(used & examiner.__globals__.keys() - imports.keys()):
        raise ValueError(
            f"the public examiner {examiner.__name__} uses {others[0]}, which would stay hidden. "
            "Only the function itself goes to the students, so put inside it whatever they may see"
        )
    return [imports[name] for name in sorted(used & imports.keys())], text


def _globals_in(scope: symtable.SymbolTable) -> Iterator[str]:
    yield from (
        symbol.get_name() for symbol in scope.get_symbols() if symbol.is_global() and symbol.is_referenced()
    )
    for inner in scope.get_children():
        yield from _globals_in(inner)


def _imports_in(file: ast.Module) -> Iterator[tuple[str, str]]:
    """Each name that the file imports, and a statement that imports it alone."""
    for node in file.body:
        for alias in node.names if isinstance(node, ast.Import | ast.ImportFrom) else []:
            start = f"from {node.module} " if isinstance(node, ast.ImportFrom) else ""
            yield (alias.asname or alias.name).partition(".")[0], f"{start}import {ast.unparse(alias)}"
