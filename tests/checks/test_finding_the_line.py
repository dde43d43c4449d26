"""The search for the faulty line, through `lesson.check` in a real kernel."""

import json
import time
from textwrap import dedent

import pytest
from jupyter_client.manager import start_new_kernel

from hingelab import content
from hingelab.authoring import checkdata
from hingelab.checks import records
from hingelab.safe_writing import write_whole
from tests.lessons.catalogue import data, item

KNN, SVM, SOFTMAX, TRAINING = "01_nearest_neighbors", "04_svm_loss", "05_softmax_loss", "08_training"
MEAN_OF_ALL = """\
def svm_loss(scores, y):
    terms = margins(scores, y)
    each = terms.std(axis=1)  # <b>one</b> for each row
    return each.mean()
"""


class Kernel:
    def __init__(self, manager, client, folder):
        self.manager, self.client, self.folder = manager, client, folder

    def run(self, code, on_display=lambda: None):
        """The contents of what a cell displays, in order. It must print nothing."""
        shown = []

        def note(message):
            assert message["msg_type"] != "stream", message["content"]
            if message["msg_type"] in ("display_data", "update_display_data"):
                shown.append(message["content"])
            if message["msg_type"] == "display_data":
                on_display()

        self.status = self.client.execute_interactive(dedent(code), output_hook=note, timeout=60)["content"]["status"]
        return shown

    def check(self, lesson, name, *cells):
        """The plain text of the check, after these cells."""
        for cell in (f"%reset -f\nimport numpy as np, hingelab\nlesson = hingelab.Lesson({lesson!r})", *cells):
            self.run(cell)
        self.shown = self.run(f"lesson.check({name!r})")
        assert self.status == "ok"
        return self.shown[-1]["data"]["text/plain"]


@pytest.fixture(scope="module")
def kernel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("kernel")
    manager, client = start_new_kernel(cwd=str(folder))
    yield Kernel(manager, client, folder)
    client.stop_channels()
    manager.shutdown_kernel(now=True)


def quoted(text):
    return [line.split(" | ", 1)[1] for line in text.splitlines() if " | " in line]


def test_the_verdict_comes_first_and_is_then_given_the_line_and_the_variables(kernel):
    text = kernel.check(SVM, "svm_loss", MEAN_OF_ALL)
    first, last = kernel.shown
    assert first["transient"] == last["transient"]
    assert first["data"]["text/plain"].startswith("svm_loss: not yet.") and not quoted(first["data"]["text/plain"])
    assert "Changing one thing in line 3 makes every result right." in text
    assert quoted(text) == ["each = terms.std(axis=1)  # <b>one</b> for each row"]
    page = last["data"]["text/html"]
    assert "(1, 3) float64" in page.partition("<details>")[2] and "float64" not in text
    assert "<b>" not in page and ".sum(" not in page + text


def test_a_known_mistake_comes_before_the_line(kernel):
    text = kernel.check(SVM, "svm_loss", "def svm_loss(scores, y):\n    return margins(scores, y).sum()")
    message = next(one.message for one in item(SVM, "svm_loss").mistakes if one.name == "sum for mean")
    assert text.index(message) < text.index("line 2")


def test_two_faults_are_both_found(kernel):
    code = """\
    def l2_distances(A, B):
        gaps = A[:, None] - B
        squares = (gaps**2).sum(axis=2)
        return squares
    """
    text = kernel.check(KNN, "l2_distances", code)
    assert quoted(text)[0] == "gaps = A[:, None] - B" and "squares" in quoted(text)[-1]
    assert "uint8 wraps around" in text and "sqrt" not in text


def test_the_fault_may_be_in_a_helper_in_another_cell_and_span_lines(kernel):
    helper = "def total(row):\n    return np.median(\n        row,\n    )"
    answer = "def svm_loss(scores, y):\n    return np.mean([total(row) for row in margins(scores, y)])"
    text = kernel.check(SVM, "svm_loss", helper, answer)
    assert "line 2 of `total`" in text
    assert quoted(text) == ["return np.median(", "    row,", ")"]


def test_a_line_that_is_wholly_wrong_is_found_by_its_milestone(kernel):
    code = """\
    def softmax(scores):
        shifted = scores - scores.max(axis=1, keepdims=True)
        powers = np.tanh(shifted * shifted) + np.cos(shifted) + 3
        return powers / powers.sum(axis=1, keepdims=True)
    """
    text = kernel.check(SOFTMAX, "softmax", code)
    assert "With a right value in line 3" in text
    assert quoted(text) == ["powers = np.tanh(shifted * shifted) + np.cos(shifted) + 3"]


def test_two_edits_are_not_reported_where_one_will_do(kernel):
    code = "N = 5\ndef svm_loss(scores, y):\n    total = np.sum(margins(scores, y))\n    return total / N"
    assert quoted(kernel.check(SVM, "svm_loss", code)) == ["return total / N"]


def test_nothing_is_claimed_of_a_function_whose_results_vary(kernel):
    text = kernel.check(SVM, "svm_loss", "def svm_loss(scores, y):\n    return np.random.rand()")
    assert "No line can be named" in text and not quoted(text)


def test_a_broken_property_is_named_where_no_edit_helps(kernel):
    code = "def softmax(scores):\n    return np.cos(scores + np.cumsum(scores[::-1], 0)[::-1])"
    assert "changes when only the other rows of `scores` change" in kernel.check(SOFTMAX, "softmax", code)


def test_the_search_leaves_variables_files_and_random_state_alone(kernel):
    code = """\
    import random
    calls, count = [], 0
    def svm_loss(scores, y):
        global count
        count += 1
        calls.append(np.random.rand() + random.random())
        print("called")
        with open("log.txt", "a") as log:
            log.write("x")
        np.save(f"call{count}.npy", scores)
        return margins(scores, y).std(axis=1).mean()
    np.random.seed(0), random.seed(0)
    """
    assert quoted(kernel.check(SVM, "svm_loss", code)) == ["return margins(scores, y).std(axis=1).mean()"]
    cases = len(item(SVM, "svm_loss").cases)
    assert (kernel.folder / "log.txt").read_text() == "x" * cases
    assert len(list(kernel.folder.glob("call*.npy"))) == cases
    kernel.run(f"""
        assert count == len(calls) == {cases}
        after = np.random.rand() + random.random()
        np.random.seed(0), random.seed(0)
        assert after == [np.random.rand() + random.random() for _ in range({cases} + 1)][-1]
    """)
    assert kernel.status == "ok"


def test_edits_that_loop_or_grow_without_end_are_survived(kernel):
    code = """\
    def minibatches(order, batch_size):
        pieces, start = [], 0
        while start < len(order):
            pieces.append(order[start : start + batch_size])
            start += batch_size + 1
        return pieces
    """
    assert quoted(kernel.check(TRAINING, "minibatches", code)) == ["start += batch_size + 1"]


def test_the_search_can_be_interrupted_and_the_verdict_stays(kernel):
    kernel.check(SVM, "svm_loss")
    kernel.run("import time\n" + MEAN_OF_ALL.replace("    each =", "    time.sleep(0.03)\n    each ="))
    shown = kernel.run('lesson.check("svm_loss")', lambda: (time.sleep(0.3), kernel.manager.interrupt_kernel()))
    text = shown[-1]["data"]["text/plain"]
    assert text.startswith("svm_loss: not yet.") and "was interrupted" in text


def test_only_a_learners_check_searches(kernel):
    kernel.check(SVM, "svm_loss", MEAN_OF_ALL)
    shown = kernel.run("""
        from unittest import mock
        with mock.patch("hingelab.checks.lesson.locate") as search:
            lesson.score(), lesson.yours("svm_loss")
            with mock.patch("hingelab.checks.lesson.get_ipython", object):
                lesson.check("svm_loss")
        assert not search.called
    """)
    assert kernel.status == "ok" and shown[-1]["data"]["text/plain"].startswith("svm_loss: not yet.")


@pytest.mark.parametrize("older", [False, True], ids=["a course's data", "data without milestones"])
def test_the_line_is_found_without_a_solution(kernel, older):
    released = json.loads(records.dump(checkdata.released(data(SVM, 1))))
    for one in released["items"]:
        for field in ("fresh", "milestones", "properties") if older else ():
            one.pop(field, None)
    write_whole(path := content.checks_file(kernel.folder, SVM), json.dumps(released).encode())
    text = kernel.check(SVM, "svm_loss", f"lesson = hingelab.Lesson({SVM!r}, course=True)", MEAN_OF_ALL)
    path.unlink()
    assert quoted(text)[0].startswith("each = ")


def test_a_syntax_error_is_named_and_not_the_stub(kernel):
    stub, broken = (
        "def svm_loss(scores, y):\n    raise NotImplementedError()",
        "def svm_loss(scores, y):\n    return 1 +",
    )
    text = kernel.check(SVM, "svm_loss", stub, broken)
    assert "line 2, `return 1 +`" in text and "NotImplementedError" not in text


@pytest.mark.parametrize(
    ("lesson", "head", "body", "said"),
    [
        (KNN, "nearest(d, k)", "return d.argsort()[:, :k]", "does not keep equal values"),
        (
            KNN,
            "weighted_vote(d, labels, k)",
            "return [np.bincount(labels, 1 / d[i, j]).argmax() for i, j in enumerate(nearest(d, k))]",
            "your labels are those of all the examples",
        ),
        (
            KNN,
            "l1_distances(A, B)",
            "out = np.zeros((len(A), len(B)), A.dtype); out[:] = abs(A[:, None] * 1.0 - B).sum(2); return out",
            "uint8 wraps around",
        ),
        (
            KNN,
            "local_line(x, v, q, k)",
            "j = abs(x - q).argsort()[:k]; d = x[j] - x[j].mean(); return v[j].mean() + d.sum() * v[j].sum() * q",
            "or comes out as 0",
        ),
        (
            KNN,
            "knn_predict(d, labels, k)",
            "return [np.eye(10)[row].sum(0).argmax() for row in labels[nearest(d, k)]]",
            "IndexError",
        ),
        (
            TRAINING,
            "confusion_matrix(p, y, C)",
            "t = np.zeros((C, C), 'int8'); np.add.at(t, (y, p), 1); return t",
            "wrap around",
        ),
        (TRAINING, "minibatches(order, size)", "return [order] * 9", "For the input below, a list of length"),
    ],
)
def test_causes_that_are_easily_mistaken(kernel, lesson, head, body, said):
    text = kernel.check(lesson, head.partition("(")[0], f"def {head}:\n    {body}")
    assert said in text and "clip" not in text
    assert quoted(text) == [body]


def test_a_deleted_helper_is_not_explained_by_invented_mistakes(kernel):
    terms = "def terms(s, y):\n    return margins(s, y)"
    text = kernel.check(
        SVM, "svm_loss", terms, "def svm_loss(s, y):\n    return np.mean([total(r) for r in terms(s, y)])"
    )
    assert "total" in text and "more than one change" not in text and "return margins(s, y)" not in text
