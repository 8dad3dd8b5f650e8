"""Runs what a container will run, so that the image holds its bytecode and Numba's machine code."""

from importlib import import_module
from pkgutil import walk_packages

import tweetcat
import tweetcatd

for module in walk_packages(tweetcatd.__path__, "tweetcatd."):
    if not module.name.endswith("__main__"):
        import_module(module.name)
for name in ("election", "topics"):
    tweetcat.load(name).explain("Hoy se vota")
