"""Runs what a container will run, so that the image holds its bytecode and Numba's machine code."""

from importlib import import_module
from pkgutil import walk_packages

import tweetcat
import tweetcatd
from tweetcat.labelling import label_posts
from tweetcat.posts.post import Post

for module in walk_packages(tweetcatd.__path__, "tweetcatd."):
    if not module.name.endswith("__main__"):
        import_module(module.name)
for name in ("election", "topics"):
    label_posts(tweetcat.load(name), [Post(text="Hoy se vota")], ["here"], explain=True)
