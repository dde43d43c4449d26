"""Composes a lesson's notebook from the ways in which students write, and the accidents that they have."""

import re

from tests.grading.classroom import Notebook

# Each style defines the answer NAME by way of `good` and `bad`, two functions or two values. Some end up with `bad`,
# and some leave that to chance: a real kernel says which. A list is several cells; AFTER ones go below the checks.
AFTER = "# further down\n"
STYLES = {
    "plain": ["NAME = good"],
    "wrong": ["NAME = bad"],
    "fitted": [
        "class Model:\n    kept = [bad]\n    def fit(self, x):\n        self.kept = [x]",
        "model = Model()",
        "model.fit(good)",
        "NAME = model.kept[0]",
    ],
    "changed two calls deep": [
        "def put(box): box[0] = good\ndef train(box): put(box=box)",
        "box = [bad]",
        "train(box)",
        "NAME = box[0]",
    ],
    "spoiled in passing": ["import operator\nbox = [good]", "operator.setitem(box, 0, bad)", "NAME = box[0]"],
    "seeded": ["np.random.seed(SEED)", "np.random.rand(3)", "NAME = [good, bad][np.random.randint(2)]"],
    "heap": ["import heapq\nheap = [(2, bad), (1, good)]", "heapq.heapify(heap)", "NAME = heap[0][1]"],
    "partitioned": ["order = np.array([1, 0])", "order.partition(0)", "NAME = [good, bad][order[0]]"],
    "iterator": ["queue = iter([bad, good])", "next(queue)", "NAME = next(queue)"],
    "class variable": [
        "from dataclasses import dataclass\nfrom typing import ClassVar",
        "@dataclass\nclass Pair:\n    shared: ClassVar[list] = [good]\n    own: int",
        "NAME = Pair(1).shared[0]",
    ],
    "by a string": ["globals()['NAME'] = eval('go' + 'od')"],
    "last output": ["[good]", "NAME = _[0]"],
    "timed": ["%%time\nNAME = good"],
    "captured": ["%%capture\n!echo hello\n%time NAME = good"],
    "through a file": ["%%writefile pick_NAME.py\nindex = 1", "import pick_NAME\nNAME = [bad, good][pick_NAME.index]"],
    "through an array's file": ["np.save('pick.npy', [1])", "NAME = [bad, good][np.load('pick.npy')[0]]"],
    "experiment further down": ["NAME = good", AFTER + "NAME = bad"],
    "deleted further down": ["NAME = good", AFTER + "del NAME"],
    "error after it": ["NAME = good\n1 / 0"],
    "scratch that fails": ["print(nothing)", "def broken(:", "NAME = good"],
    "duplicated": ["NAME = bad", "NAME = good", "NAME = good"],
    "reads a demonstration": [
        "import zlib\nseen = zlib.crc32(repr(np.round(VARIABLE, 3)).encode())",
        "NAME = [good, bad][seen % 2]",
    ],
    "changes a demonstration's data": ["VARIABLE = VARIABLE * 0", "NAME = good"],
}
# A run from the top does not reach `good` in these, but a repair does.
ACCIDENTS = {
    "error before it": ["1 / 0\nNAME = good"],
    "syntax error beside it": ["NAME = good\nprint(("],
    "below its check": [AFTER + "NAME = good"],
}


def compose(release, answers, variables, rng):
    """A notebook, and the names of the answers that had an accident.

    `answers` gives the right and the wrong cell for each name, and `variables` the arrays that exist above each.
    """
    notebook, unlucky = Notebook(release), set()
    if rng.random() < 0.2:
        notebook.add("%pylab inline", before=next(iter(answers)))
    for name, (right, wrong) in answers.items():
        style = rng.choice([*STYLES, *ACCIDENTS])
        if rng.random() < 0.1 or ("VARIABLE" in str(STYLES.get(style)) and not variables[name]):
            continue
        unlucky |= {name} if style in ACCIDENTS else set()
        words = {"NAME": name, "SEED": str(rng.randrange(99)), "VARIABLE": rng.choice(variables[name] or [""])}
        words |= {"good": f"good_{name}", "bad": f"bad_{name}", "'od'": f"'od_{name}'"}
        notebook.answer(**{name: f"{wrong}\nbad_{name} = {name}\n{right}\ngood_{name} = {name}\ndel {name}"})
        below = max(at for at, cell in enumerate(notebook.cells) if cell["id"].startswith(f"{name}_check")) + 1
        below = notebook.cells[below]["id"]
        for cell in (STYLES | ACCIDENTS)[style]:
            source = re.sub("|".join(words), lambda word, words=words: words[word[0]], cell)
            notebook.add(source, before=below if cell.startswith(AFTER) else f"{name}_check")
    return notebook, unlucky


def damage(notebook, rng):
    """What may befall a notebook after its last run, none of which may change its score."""
    checks = [cell["id"] for cell in notebook.cells if cell["id"].endswith("_check")]
    notebook.add(rng.choice(["import os; os._exit(1)", "np.ones(10**11)", "exit()", "input()"]), rng.choice(checks))
    notebook.duplicate(rng.choice(checks))
    return rng.choice([notebook.stripped, notebook.through_colab, lambda: notebook])()
