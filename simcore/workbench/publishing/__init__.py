"""The workbench as one file: Python, its libraries and the kernels, all compiled for a browser."""
