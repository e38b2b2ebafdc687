"""What each kind of IC does. A file here declares its kinds and answers hooks; nothing else lists them."""

import importlib
import pkgutil

for _module in pkgutil.iter_modules(__path__):
    importlib.import_module(f"{__name__}.{_module.name}")
