// Has the browser's own Python compile a folder to bytecode, under Node: node precompile.mjs PYODIDE FOLDER

import { join } from "node:path";
import { argv } from "node:process";
import { pathToFileURL } from "node:url";

const [runtime, folder] = argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(join(runtime, "pyodide.mjs")).href);
const python = await loadPyodide({ env: { PYTHONNODEBUGRANGES: "1" } });
python.mountNodeFS("/build", folder);
// The standard library does without its docstrings. NumPy and simcore read theirs.
python.runPython(`
from compileall import compile_dir
from py_compile import PycInvalidationMode
import warnings
warnings.simplefilter("ignore")
how = dict(quiet=1, stripdir="/build", prependdir="/", invalidation_mode=PycInvalidationMode.UNCHECKED_HASH)
assert compile_dir("/build/stdlib", legacy=True, optimize=2, **how)
assert compile_dir("/build/site", legacy=True, **how)
assert compile_dir("/build/own", **how)
`);
