"""Compiles a Numba or Triton kernel to PTX. Each line of JSON on descriptor 3 gets one in answer.

usage: warpglass_compile.py CACHE_FOLDER
"""

import ast
import dataclasses
import importlib
import importlib.util
import json
import linecache
import os
import re
import site
import socket
import sys
import traceback
import types
from pathlib import Path
from typing import Any

from warpglass_reading import Kernel, Reader, needed_by, package_of, parse_with_decorators

Message = dict[str, Any]

WARM_UP = {
    "numba": "from numba import cuda\n@cuda.jit\ndef k(a):\n    a[cuda.grid(1)] += 1\n",
    "triton": "import triton\nimport triton.language as tl\n@triton.jit\ndef k(a):\n    tl.store(a + tl.arange(0, 32), 1)\n",
}


class Unavailable(Exception):
    pass


def load_package(package: str) -> None:
    """The user's own, if it is complete; otherwise the one that `warpglass setup` has installed."""
    if package in sys.modules:
        return
    downloaded = Path(sys.argv[1], f"python-{sys.version_info[0]}.{sys.version_info[1]}-{package}")
    if not importlib.util.find_spec("numba_cuda" if package == "numba" else package) and (downloaded / "complete").exists():
        sys.path.insert(0, str(downloaded))
        site.addsitedir(str(downloaded))
    remedy = f"`warpglass setup --{package}` installs it into your cache."
    if not importlib.util.find_spec(package):
        raise Unavailable(f"That takes {package.title()}, and {sys.executable} does not have it. {remedy}")
    try:
        if package == "numba":
            # numba-cuda 0.30 uses this old name, which NumPy 2.5 has dropped.
            numpy = importlib.import_module("numpy")
            vars(numpy).setdefault("row_stack", numpy.vstack)
        importlib.import_module("numba.cuda" if package == "numba" else package)
    except Exception as error:
        raise Unavailable(f"{package.title()} does not load in {sys.executable}: {error}. {remedy}") from error


def define(kernel: Kernel, text: str, path: str) -> Any:
    """Runs the statements that the kernel needs, and returns it."""
    Path(path).write_text(text, encoding="utf-8")
    linecache.clearcache()
    tree = needed_by(kernel.name, parse_with_decorators(text, path))
    for function in (each for each in tree.body if isinstance(each, ast.FunctionDef)):
        # Autotuning needs a GPU, and so does a decorator with a signature, which compiles at once.
        function.decorator_list = [each for each in function.decorator_list if not re.search("autotune|heuristics", ast.unparse(each))]
        for decorator in (each for each in function.decorator_list if isinstance(each, ast.Call) and kernel.package == "numba"):
            decorator.args = []
            decorator.keywords = [each for each in decorator.keywords if each.arg != "cache"]
        # Numba would leave a device function for a linker, and the interpreter has none.
        if kernel.package == "numba" and function.name != kernel.name and package_of(function, tree):
            function.decorator_list = [ast.copy_location(ast.parse(
                f"{ast.unparse(function.decorator_list[-1]).partition('(')[0]}(device=True, inline='always')", mode="eval").body, function)]
    module = sys.modules["kernel"] = types.ModuleType("kernel")
    module.__file__ = path
    exec(compile(tree, path, "exec"), vars(module))
    return getattr(module, kernel.name)


def with_plain_names(ptx: str, name: str, text: str) -> str:
    """Numba numbers the shared arrays. Its name for a kernel differs between two builds, and is hundreds of letters long."""
    arrays = sorted(set(re.findall(r"\b_cudapy_smem\w*", ptx)), key=lambda each: (len(each), each))
    variables = re.findall(r"^[^#\n]*?(\w+) *= *cuda\.shared\.array", text, re.MULTILINE | re.ASCII)
    if len(arrays) == len(set(variables)) == len(variables):
        mangled = {array: f"_ZN6cudapy{len(variable)}{variable}E" for array, variable in zip(arrays, variables)}
        ptx = re.sub(r"\b_cudapy_smem\w*", lambda found: mangled[found[0]], ptx)
    entry = re.search(r"\.entry (\w+)", ptx)
    return ptx.replace(entry[1], name) if entry else ptx


def compile_numba(function: Any, request: Message) -> Message:
    numba, cuda = sys.modules["numba"], sys.modules["numba.cuda"]
    capability = divmod(request["architecture"], 10)
    # Numba asks the GPU what to compile a device function for.
    for name, module in list(sys.modules.items()):
        if name.startswith("numba") and "get_current_device" in vars(module):
            vars(module)["get_current_device"] = lambda: types.SimpleNamespace(compute_capability=capability)
    # It would give the kernel's first line to all of an inlined function that stands above the kernel.
    lowering = getattr(sys.modules.get("numba.cuda.lowering"), "BaseLower", None)
    if lowering is not None:
        lowering._adjust_line_if_prologue = lambda self, line: line if 0 < line < self.func_ir.loc.line else max(line, self.defn_loc.line)
    signature = tuple(numba.types.Array(getattr(numba.types, each["element"]), each["dimensions"], "C") if each["array"]
                      else getattr(numba.types, each["element"]) for each in request["types"])
    entry = re.sub(r"\W", "_", request["kernel"], flags=re.ASCII)

    def build(**options: bool) -> str:
        fastmath = function.targetoptions.get("fastmath", False)
        # Newer versions also give the files that a kernel could be linked with.
        compiler = getattr(cuda, "compile_all", cuda.compile)
        made, _ = compiler(function.py_func, signature, cc=capability, fastmath=fastmath, device=False, abi="numba", output="ptx", **options)
        return with_plain_names(made if isinstance(made, str) else made[0], entry, request["text"])

    return {"entry": entry, "ptx": build(lineinfo=True), "debug_ptx": build(debug=True, opt=False)}


def compile_triton(function: Any, kernel: Kernel, request: Message) -> Message:
    compiler = importlib.import_module("triton.compiler")
    target = importlib.import_module("triton.backends.compiler").GPUTarget("cuda", request["architecture"], 32)
    given = {parameter.name: "*" * each["array"] + each["element"].replace("uint", "u").replace("int", "i").replace("float", "fp")
             for parameter, each in zip(kernel.parameters, request["types"])}
    signature = {name: given.get(name, "constexpr") for name in function.arg_names}
    made = compiler.compile(compiler.ASTSource(function, signature, kernel.constants), target=target)
    ptx = made.asm["ptx"]
    if getattr(made.metadata, "global_scratch_size", 0):
        raise Unavailable("It needs Triton's global scratch memory, which the lab does not provide.")
    return {"entry": made.metadata.name, "ptx": ptx, "debug_ptx": "", "threads": 32 * made.metadata.num_warps,
            "shared_bytes": made.metadata.shared, "parameters": ptx[ptx.index(".entry"):].partition(")")[0].count(".param")}


def compile_kernel(request: Message) -> Message:
    kernel = next(each for each in Reader(parse_with_decorators(request["text"])).kernels() if each.name == request["kernel"])
    load_package(kernel.package)
    if request["folder"]:
        sys.path.append(request["folder"])
    function = define(kernel, request["text"], request["path"])
    return compile_numba(function, request) if kernel.package == "numba" else compile_triton(function, kernel, request)


def explain(error: BaseException, request: Message) -> Message:
    """The cause in one line, and the line of the user's file."""
    if isinstance(error, SyntaxError):
        return {"error": f"{error.msg}.", "line": error.lineno or 0}
    text = re.sub(r"\x1b\[\d+m", "", str(error))
    if isinstance(error, ModuleNotFoundError) or re.search("libnvvm|libdevice|NvvmSupport|CudaSupport|DynamicLibNotFound", f"{error!r}"):
        return {"unavailable": f"Python lacks something: {text.strip().splitlines()[0]}. Install it, or run `warpglass setup --numba`."}
    lines = [each.lineno or 0 for each in traceback.extract_tb(error.__traceback__) if each.filename == request["path"]]
    lines += [int(each) for each in re.findall(r'kernel\.cu", line (\d+)', text)[:1]]
    if missing := re.search(r"name '(\w+)' is not defined", text):
        lines += sorted(each.lineno for each in ast.walk(ast.parse(request["text"])) if isinstance(each, ast.Name) and each.id == missing[1])[:1]
    while hasattr(error, "node") and hasattr(error, "src"):  # Triton's, which counts from the function's first line
        source = str(error.src)
        start = request["text"].find(source.strip().partition("\n")[0])
        lines.append(request["text"][:start].count("\n") + getattr(error.node, "lineno", 1))
        text = str(getattr(error, "error_message", "") or error.__cause__ or text)
        if not hasattr(error.__cause__, "node"):
            break
        error = error.__cause__ or error
    said = [each.strip() for each in re.split(r'\n\s*(?:File "|During: |There are \d+ candidate)', text)[0].splitlines()
            if each.strip() and not each.startswith("Failed in ")]
    return {"error": f"{type(error).__name__}: {' '.join(said)[:400]}", "line": lines[-1] if lines else 0}


def trial(request: Message) -> Message:
    """The request with a kernel that is known to be right."""
    return request | {"text": WARM_UP["triton" if "triton" in request["text"] else "numba"], "kernel": "k", "architecture": 80, "folder": "",
                      "types": [{"element": "int32", "array": True, "dimensions": 1}]}


def attempt(request: Message) -> Message:
    try:
        if request["action"] == "read":
            return {"kernels": [dataclasses.asdict(each) for each in Reader(parse_with_decorators(request["text"])).kernels()]}
        return compile_kernel(request)
    except Unavailable as error:
        return {"unavailable": str(error)}
    except (Exception, SystemExit) as error:
        return explain(error, request)


def answer(request: Message) -> Message:
    result = attempt(trial(request) if request["action"] == "warm_up" else request)
    # An error with no line may come from packages that do not fit together. The kernel is not to blame for that.
    if request["action"] == "compile" and result.get("line") == 0 and "error" in attempt(trial(request)):
        return {"unavailable": f"The packages of {sys.executable} cannot compile any kernel ({result['error']}). "
                               "Upgrade them together with pip, or use another Python environment."}
    return result


def main() -> None:
    os.environ.update(TRITON_CACHE_DIR=str(Path(__file__).with_name("triton-cache")), NUMBA_ENABLE_CUDASIM="0", TRITON_INTERPRET="0")
    # Nobody reads what the user's code prints, and a full pipe would stop it.
    for descriptor in (1, 2):
        os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)
    with socket.socket(fileno=3) as connection:
        for line in connection.makefile(encoding="utf-8"):
            connection.sendall(json.dumps(answer(json.loads(line))).encode() + b"\n")


if __name__ == "__main__":
    main()
