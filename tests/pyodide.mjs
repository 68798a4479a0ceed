// Runs main_job.py in Pyodide. Arguments: the directory of the npm package, and the checkout.
import { pathToFileURL } from "node:url";

const [directory, checkout] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(`${directory}/pyodide.mjs`));
const pyodide = await loadPyodide();
pyodide.mountNodeFS("/checkout", checkout);
pyodide.runPython(`
import io, os, runpy, sys
sys.dont_write_bytecode = True
os.chdir("/checkout")
sys.path.insert(0, "/checkout")
sys.stderr = type("Terminal", (io.StringIO,), {"isatty": lambda self: True})()  # shows progress
runpy.run_path("tests/main_job.py")
`);
