"""What a file's syntax tells of its kernels. None of it is run."""

import ast
import re
from dataclasses import dataclass, field

Function = ast.FunctionDef


@dataclass
class Parameter:
    name: str
    array: bool = False
    written: bool = False
    dimensions: int = 0  # zero where nothing tells
    unpacked: int = 0  # as in `r, g, b = rgb[y, x]`
    whole: bool = False
    default: str = ""


@dataclass
class Kernel:
    name: str
    line: int
    package: str
    parameters: list[Parameter]
    axes: int
    # Triton's: the values of its constants, and the elements that a program takes along each axis.
    constants: dict[str, int] = field(default_factory=dict)
    constants_note: str = ""
    tile: list[int] = field(default_factory=lambda: [1, 1])
    rows_first: bool = False


def last_name(node: ast.AST) -> str:
    """`grid`, of `cuda.grid` or `cuda.grid(2)`."""
    return ast.unparse(node.func if isinstance(node, ast.Call) else node).rpartition(".")[2]


def names_in(node: ast.AST) -> set[str]:
    return {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}


def calls_in(node: ast.AST) -> list[ast.Call]:
    return [each for each in ast.walk(node) if isinstance(each, ast.Call)]


def parse_with_decorators(text: str, path: str = "<unknown>") -> ast.Module:
    """Gives `kernel = cuda.jit(function)` the usual form, a decorator on the function."""
    tree = ast.parse(text, path)
    plain = {each.name: each for each in tree.body if isinstance(each, Function) and not each.decorator_list}
    for statement in tree.body:
        if not isinstance(statement, ast.Assign) or not isinstance(call := statement.value, ast.Call):
            continue
        if last_name(call.func) == "jit" and call.args and ast.unparse(call.args[0]) in plain:
            decorator = call.func if isinstance(call.func, ast.Call) else ast.Call(call.func, [], call.keywords)
            function = plain.pop(ast.unparse(call.args[0]))
            function.decorator_list = [ast.fix_missing_locations(ast.copy_location(decorator, call))]
            statement.value = call.args[0]
    return tree


def full_name(name: str, tree: ast.Module) -> str:
    """`numba.cuda.jit`, of `cu.jit` after `from numba import cuda as cu`."""
    first, dot, rest = name.partition(".")
    for statement in tree.body:
        if isinstance(statement, (ast.Import, ast.ImportFrom)):
            package = f"{statement.module}." if isinstance(statement, ast.ImportFrom) else ""
            for alias in statement.names:
                if (alias.asname or alias.name) == first or (alias.name == "*" and name == "jit" and package != "numba."):
                    return package + (first if alias.name == "*" else alias.name) + dot + rest
    return name


def package_of(function: Function, tree: ast.Module) -> str:
    for decorator in function.decorator_list:
        text = full_name(ast.unparse(decorator.func if isinstance(decorator, ast.Call) else decorator), tree)
        if text.endswith("cuda.jit"):
            return "numba"
        if text.startswith("triton.") and text.endswith(".jit"):
            return "triton"
    return ""


def indexed(node: ast.expr) -> tuple[ast.expr, int]:
    """`a[i, j]` and `a[i][j]` both give `a` and 2."""
    count = 0
    while isinstance(node, ast.Subscript):
        count += len(node.slice.elts) if isinstance(node.slice, ast.Tuple) else 1
        node = node.value
    return node, count


class Reader:
    def __init__(self, tree: ast.Module) -> None:
        self.tree = tree
        self.functions = {each.name: each for each in tree.body if isinstance(each, Function) and package_of(each, tree)}
        self.open: set[str] = set()

    def kernels(self) -> list[Kernel]:
        called = {last_name(call) for function in self.functions.values() for call in calls_in(function)}
        return [self.kernel(function) for name, function in self.functions.items()
                if name not in called and "device=True" not in "".join(map(ast.unparse, function.decorator_list))]

    def kernel(self, function: Function) -> Kernel:
        package = package_of(function, self.tree)
        reached = "".join(ast.unparse(each) for name, each in self.functions.items() if each is function or name in names_in(function))
        axes = 2 if re.search(r"grid\([23]\)|Idx\.y|program_id\((axis=)?1\)", reached) else 1
        kernel = Kernel(function.name, function.lineno, package, list(self.parameters(function).values()), axes)
        if package == "triton":
            self.read_constants(function, kernel)
            self.read_tile(function, kernel)
        return kernel

    def parameters(self, function: Function) -> dict[str, Parameter]:
        arguments = function.args.args
        found = {each.arg: Parameter(each.arg, whole=each.annotation is not None and "int" in ast.unparse(each.annotation))
                 for each in arguments}
        for argument, default in zip(reversed(arguments), reversed(function.args.defaults)):
            found[argument.arg].default = ast.unparse(default)
            found[argument.arg].whole |= ast.unparse(default).isdigit()
        self.open.add(function.name)
        for node in ast.walk(function):
            self.note_array(node, found)
            if isinstance(node, ast.Call):
                self.note_call(node, function, found)
        self.open.remove(function.name)
        for each in found.values():
            each.whole |= each.name.lower() in ("n", "w", "h", "width", "height", "rows", "cols", "pixels", "n_elements")
        return found

    @staticmethod
    def note_array(node: ast.AST, found: dict[str, Parameter]) -> None:
        def note(array: ast.expr, dimensions: int) -> Parameter:
            parameter = found.get(ast.unparse(array), Parameter(""))
            parameter.array, parameter.dimensions = True, max(parameter.dimensions, dimensions)
            return parameter

        if isinstance(node, ast.Subscript):
            base, count = indexed(node)
            note(base, count).written |= isinstance(node.ctx, ast.Store)
            if isinstance(base, ast.Attribute) and base.attr == "shape" and isinstance(node.slice, ast.Constant):
                note(base.value, int(str(node.slice.value)) + 1)
            for name in names_in(node.slice) & found.keys():
                found[name].whole = True
        elif isinstance(node, ast.Attribute) and node.attr in ("shape", "size", "ndim"):
            note(node.value, 0)
        elif isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Tuple):
            count = len(node.targets[0].elts)
            if isinstance(node.value, ast.Attribute) and node.value.attr == "shape":
                note(node.value.value, count)
            elif isinstance(node.value, ast.Subscript):
                base, used = indexed(node.value)
                note(base, used + 1).unpacked = count

    def note_call(self, call: ast.Call, function: Function, found: dict[str, Parameter]) -> None:
        name, whole_name = last_name(call), ast.unparse(call.func)
        given = [found.get(ast.unparse(each), Parameter("")) for each in call.args]
        if name in self.functions and name not in self.open:
            for outer, inner in zip(given, self.parameters(self.functions[name]).values()):
                outer.array, outer.written, outer.whole = outer.array or inner.array, outer.written or inner.written, outer.whole or inner.whole
                outer.dimensions, outer.unpacked = max(outer.dimensions, inner.dimensions), outer.unpacked or inner.unpacked
        elif name.endswith("range"):
            for each in names_in(call) & found.keys():
                found[each].whole = True
        elif given and ".atomic." in whole_name:
            given[0].array = given[0].written = True
            given[0].dimensions = len(call.args[1].elts) if len(given) > 2 and isinstance(call.args[1], ast.Tuple) else 1
        elif given and name == "len":
            given[0].array = True
        elif given and (name in ("load", "store") or name.startswith("atomic_")):
            pointer = found.get(self.base_pointer(call.args[0], function, found), Parameter(""))
            pointer.array, pointer.written = True, pointer.written or name != "load"

    @staticmethod
    def base_pointer(address: ast.expr, function: Function, found: dict[str, Parameter]) -> str:
        """The leftmost term of the sum, followed through local variables."""
        assigned = {ast.unparse(each.targets[0]): each.value for each in ast.walk(function) if isinstance(each, ast.Assign)}
        while ast.unparse(address) not in found:
            if isinstance(address, ast.BinOp):
                address = address.left
            elif isinstance(address, ast.Subscript):
                address = address.value
            elif ast.unparse(address) in assigned:
                address = assigned.pop(ast.unparse(address))
            else:
                break
        return ast.unparse(address)

    def read_constants(self, function: Function, kernel: Kernel) -> None:
        """Each takes its default, or the first number that the file gives it, as in a launch or an autotuning."""
        names = [each.arg for each in function.args.args if each.annotation and last_name(each.annotation) == "constexpr"]
        defaults = {each.name: each.default for each in kernel.parameters}
        kernel.parameters = [each for each in kernel.parameters if each.name not in names]
        for name in names:
            stated = re.search(rf"\b{name}'?\s*[=:]\s*(\d+)\b", f"{name}={defaults[name]} {ast.unparse(self.tree)}")
            kernel.constants[name] = int(stated[1]) if stated else 1024 if len(names) == 1 else 32
            if not stated:
                kernel.constants_note += f" Nothing says what {name} is, so it is {kernel.constants[name]}. A default sets it."

    @staticmethod
    def read_tile(function: Function, kernel: Kernel) -> None:
        text = ast.unparse(function)
        for axis in range(kernel.axes):
            call = rf"[\w.]*program_id\((?:axis=)?{axis}\)"
            variable = re.search(rf"(\w+) = {call}$", text, re.MULTILINE)
            number = rf"(?:{call}|\b{variable[1]}\b)" if variable else call
            product = re.search(rf"{number} \* (\w+)|(\w+) \* {number}", text)
            factor = product[1] or product[2] if product else ""
            kernel.tile[axis] = int(factor) if factor.isdigit() else kernel.constants.get(factor, 1)
            if axis == 0:
                target = re.search(rf"(\w+) = [^\n]*{number}", text)
                words = f"{factor}_{target[1] if target else ''}".lower().split("_")
                kernel.rows_first = bool({"m", "y", "h", "row", "rows"} & set(words))


def needed_by(name: str, tree: ast.Module) -> ast.Module:
    """The statements that the function depends on. The others would allocate and launch, which is the lab's job."""
    def bound(statement: ast.stmt) -> set[str]:
        if isinstance(statement, (Function, ast.ClassDef)):
            return {statement.name}
        imported = {(each.asname or each.name).partition(".")[0] for each in ast.walk(statement) if isinstance(each, ast.alias)}
        if isinstance(statement, (ast.Assign, ast.AnnAssign, ast.AugAssign)):
            return {each.id for each in ast.walk(statement) if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Store)}
        return imported if not isinstance(statement, (ast.For, ast.While, ast.With)) else set()

    def used(statement: ast.stmt) -> set[str]:
        own = {each.arg for each in ast.walk(statement) if isinstance(each, ast.arg)}
        if isinstance(statement, Function):
            own |= {each.id for each in ast.walk(statement) if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Store)}
        return names_in(statement) - own

    wanted, kept = {name, "*"}, set[int]()
    while fresh := [i for i, each in enumerate(tree.body) if i not in kept and bound(each) & wanted]:
        kept.update(fresh)
        wanted.update(*(used(tree.body[i]) for i in fresh))
    return ast.Module([each for i, each in enumerate(tree.body) if i in kept], [])
