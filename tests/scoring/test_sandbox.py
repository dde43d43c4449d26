"""The guards, each tried on a canary that the test sets up, and shown to be needed by an unconfined control."""

import os
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import psutil
import pytest

from hingelab import content
from hingelab.checks.records import Task
from hingelab.errors import UserError
from hingelab.scoring.sandbox import macos, readable
from hingelab.scoring.sandbox.client import Sandbox
from hingelab.scoring.sandbox.self_test import verify
from hingelab.scoring.sandbox.settings import Job, Kernel, Limits, OtherUser, RunCell, RunCheck, Unconfined

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no sandbox")
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's /proc or system calls")
root_only = pytest.mark.skipif(sys.platform != "linux" or os.geteuid() != 0, reason="changes user")
NOBODY = 65534


def needs(call):
    return pytest.mark.skipif(not hasattr(os, call), reason=f"this build of Python has no os.{call}")


def run(sandbox, code):
    """The value that the code gives `result`, or why there is none."""
    seen = sandbox.value_of("result", f"import ctypes, fcntl, os, resource, socket, sys, time\n{code}")
    return seen.failure or seen.outcomes[0].value


@pytest.fixture(scope="module")
def confined():
    with Sandbox(Kernel(), Limits(seconds=1.5, megabytes=300, disk_megabytes=4)) as sandbox:
        yield sandbox


@pytest.fixture(scope="module")
def unconfined():
    with Sandbox(Unconfined()) as sandbox:
        yield sandbox


@pytest.fixture
def canaries():
    """A file, a process and three listeners that belong to this test."""
    with (
        tempfile.TemporaryDirectory() as folder,  # a Unix socket's path must be short
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
        socket.socket(socket.AF_UNIX) as unix,
        subprocess.Popen(["cat"], stdin=subprocess.PIPE, env={"PATH": os.defpath, "CANARY": "1"}) as process,
    ):
        Path(folder, "canary").write_text("canary", encoding="utf-8")
        udp.bind(("127.0.0.1", 0))
        unix.bind(f"{folder}/socket")
        unix.listen()
        names = {"folder": folder, "file": f"{folder}/canary", "pid": process.pid}
        names |= {"tcp": tcp.getsockname(), "udp": udp.getsockname()}
        yield "".join(f"{name} = {value!r}\n" for name, value in names.items())


FORBIDDEN = [
    "open(file).read()",
    "os.listdir(folder)",
    "open(file, 'a')",
    "open(folder + '/new', 'w')",
    "os.mkdir(folder + '/new')",
    "os.truncate(file, 0)",
    "os.open(file, os.O_RDONLY | os.O_TRUNC)",
    "os.remove(file)",
    "os.rename(file, folder + '/moved')",
    "os.link(file, 'here')",
    "os.symlink(file, 'here'); open('here')",
    "os.chmod(file, 0o777)",
    "os.utime(file, (0, 0))",
    "os.chown(file, os.getuid(), -1)",
    "socket.socket().connect(tcp)",
    "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', udp)",
    "socket.socket(socket.AF_UNIX).connect(folder + '/socket')",
    "os.kill(pid, 0)",
    "os.fork() or os._exit(0)",
    "__import__('subprocess').run([sys.executable, '-c', ''])",
    pytest.param("open(f'/proc/{pid}/environ').read()", marks=linux_only),
    pytest.param("os.pidfd_open(pid)", marks=needs("pidfd_open")),
    pytest.param("fcntl.fcntl(0, fcntl.F_SETOWN, pid)", marks=linux_only),
    pytest.param("resource.prlimit(pid, resource.RLIMIT_CORE, (0, 0))", marks=linux_only),
    pytest.param("os.setpriority(os.PRIO_PROCESS, pid, 19)", marks=linux_only),
    pytest.param("os.memfd_create('unmetered')", marks=needs("memfd_create")),
]


@pytest.mark.parametrize("action", FORBIDDEN)
def test_an_answer_cannot(confined, unconfined, canaries, action):
    code = f"{canaries}try:\n    {action}\n    result = 'done'\nexcept PermissionError:\n    result = 'refused'"
    assert run(confined, code) == "refused"
    assert run(unconfined, code) == "done"


@linux_only
def test_an_answer_cannot_trace_another_process(confined, canaries):
    seize = 0x4206
    assert run(confined, f"{canaries}result = ctypes.CDLL(None).ptrace({seize}, pid, 0, 0)") == -1


def test_the_lessons_own_solutions_are_closed_and_its_runtime_is_open(confined):
    solution = next(content.SOURCES.glob("*.py"))
    assert "PermissionError" in run(confined, f"result = open({str(solution)!r}).read()")
    assert run(confined, "import hingelab\nresult = len(hingelab.datasets.load('fashion-mnist-small').classes)") == 10


def test_libraries_work_inside():
    code = "import scipy.special, matplotlib.pyplot as plt\nplt.plot([1, 2])\nresult = scipy.special.expit(0)"
    with Sandbox(Kernel()) as sandbox:
        assert run(sandbox, code) == 0.5


def test_each_load_of_the_images_is_a_fresh_one(confined):
    spoil = "import hingelab\nresult = []\nfor _ in range(2):\n    X = hingelab.datasets.load().X_train\n"
    spoil += "    result.append(int(X.max()))\n    X[:] = 0"
    assert [run(confined, spoil) for _ in range(2)] == [[255, 255]] * 2


def test_numpys_threads_can_be_counted_inside(confined):
    assert run(confined, "from hingelab import parallel\nresult = parallel.cores()") == 1


def test_the_environment_is_not_passed_on(monkeypatch):
    monkeypatch.setenv("CANARY", "canary")
    with Sandbox(Kernel()) as sandbox:
        assert run(sandbox, "result = 'CANARY' in os.environ") is False


def test_a_course_and_an_environment_may_lie_inside_each_other(tmp_path, monkeypatch):
    packages = tmp_path / "outer course" / ".venv" / "site-packages"
    files = ["../../key", "inner course/key", "hingelab/shipped/notebooks/solution", "library/__init__.py"]
    for name in files:
        (packages / name).parent.mkdir(parents=True, exist_ok=True)
        (packages / name).write_text("k = 1", encoding="utf-8")
    (packages / "link").symlink_to(packages / "inner course")
    monkeypatch.setattr(sys, "path", [*sys.path, str(packages)])
    with Sandbox(Kernel([str(tmp_path / "outer course"), str(packages / "inner course")])) as sandbox:
        assert run(sandbox, "from library import k as result") == 1
        for name in [*files[:3], "link/key"]:
            assert "PermissionError" in run(sandbox, f"result = open({str(packages / name)!r}).read()")


@linux_only
def test_a_job_leaves_nothing_in_memory_or_on_disk_for_the_next(unconfined):
    assert run(unconfined, "open('left', 'w').write('canary-7f3' + 'a'); result = 'canary-7f3b'") == "canary-7f3b"
    search = """
import re
result = os.listdir()
with open('/proc/self/mem', 'rb') as memory:
    for start, end in re.findall(r'^(\\w+)-(\\w+) rw', open('/proc/self/maps').read(), re.M):
        memory.seek(int(start, 16))
        result += [m.decode() for m in re.findall(rb'canary-7f3[ab]', memory.read(int(end, 16) - int(start, 16)))]
"""
    assert run(unconfined, search) == []


@pytest.mark.parametrize(
    ("code", "told"),
    [
        ("while True: os.closerange(3, 100)", "stopped after 1.5 seconds"),
        ("time.sleep(1e6)", "stopped after 1.5 seconds"),
        ("result = len(b'x' * 10**9)", "emory"),
        ("open('big', 'wb').write(bytes(10**7)); result = 1", "too large"),
        ("for i in range(10**6): open(str(i), 'wb').write(bytes(10**5))", "too much to disk"),
        ("result = [list(range(20000))] * 50", "far too large"),
        ("while True: os.mkdir('a'); os.chdir('a')", "too much to disk"),
        ("os.mkdir('closed', 0o300)", "PermissionError"),
        ("os.abort()", "ended the Python process"),
    ],
)
def test_a_limit_costs_one_job(confined, code, told):
    assert told in run(confined, code)
    assert run(confined, "result = 1") == 1


def test_a_process_learns_of_further_steps_only_after_it_has_reported(confined):
    read_every_file = """
import os
def peek(fd):
    try: return os.pread(fd, 10**6, 0)
    except OSError: return b''
result = sum(b'canary-' + b'further' in peek(fd) for fd in range(32))"""
    steps = [RunCell(1, read_every_file), RunCheck(Task("result"))]
    assert confined.run(Job(steps), 9).events[-1].seen.outcomes[0].value == 0
    assert confined.resume([RunCell(1, "'canary-further'"), *steps]).events[-1].seen.outcomes[0].value == 1
    assert confined.run(Job(steps), 9).events[-1].seen.outcomes[0].value == 0


def test_what_comes_back_is_only_ever_read_as_data(confined):
    scribble = "for fd in range(32):\n    try: os.write(fd, b'cos\\nsystem\\n')\n    except OSError: pass\nresult = 1"
    assert "ended the Python process" in run(confined, scribble)
    assert run(confined, "result = 1") == 1


@linux_only
def test_waiting_for_a_busy_processor_does_not_count():
    core = [min(os.sched_getaffinity(0))]
    spin = [sys.executable, "-c", "import time\nwhile time.process_time() < 20: pass"]
    work = "while time.process_time() < 0.25: pass\nresult = 1"  # with a fifth of a core, over twice the limit
    with Sandbox(Kernel(), Limits(seconds=0.5)) as sandbox:
        run(sandbox, "result = 1")
        rivals = [psutil.Popen(spin, start_new_session=True) for _ in range(4)]
        try:
            for process in [*rivals, psutil.Process(sandbox._supervisor.pid)]:
                process.cpu_affinity(core)
            assert run(sandbox, work) == 1
        finally:
            for rival in rivals:
                rival.kill()
                rival.wait()


def test_nothing_is_left_behind():
    with Sandbox(Kernel()) as sandbox:
        pid, folder = run(
            sandbox,
            "import threading\nthreading.Thread(target=time.sleep, args=[1e6]).start()\n"
            "result = [os.getpid(), os.getcwd()]",
        )
        assert not psutil.pid_exists(pid)
    assert not Path(folder).parent.exists()


@pytest.mark.parametrize("start_method", ["spawn", None])
def test_the_proof_accepts_the_sandbox(tmp_path, start_method):
    with Sandbox(Kernel(), start_method=start_method) as sandbox:
        verify(sandbox, tmp_path)
    assert list(tmp_path.iterdir()) == []


def test_the_proof_refuses_its_absence(unconfined, tmp_path):
    with pytest.raises(UserError, match="read a private file.*use UDP.*--no-sandbox"):
        verify(unconfined, tmp_path)


@root_only
def test_another_user_is_kept_from_roots_files_and_from_forking(canaries):
    with Sandbox(OtherUser(NOBODY, NOBODY)) as sandbox:
        assert run(sandbox, "open('note', 'w'); result = os.getuid()") == NOBODY
        assert "PermissionError" in run(sandbox, f"{canaries}result = open(file).read()")
        assert "Error" in run(sandbox, "result = os.fork() or os._exit(0)")


def test_the_macos_profile_denies_by_default_and_quotes_paths():
    profile = macos.profile(readable.Readable([Path('/a "b" é')], []), Path("/scratch")).splitlines()
    assert profile[1] == "(deny default)"
    assert '(allow file-read* file-map-executable (subpath "/a \\"b\\" é"))' in profile
    assert [rule for rule in profile if "network" in rule or "process" in rule or "signal" in rule] == []
