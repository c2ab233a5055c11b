"""What a server replies is converted to the declared type, or else it ends the agent's worker with a clear cause."""

import sys

import pytest

from wumpus.host.faults import AgentLost
from wumpus.host.languages import find_agent
from wumpus.host.pipe import MARK, PipePlayer
from wumpus.host.player import Answer, LogFiles, Proof, Reply


def server_that_replies(reply, folder):
    (logs := LogFiles.inside(folder)).output.touch()
    script = f"import os; input(); os.write(1, {b'hello' + MARK + reply.encode()!r} + b'\\n')"
    return PipePlayer([sys.executable, "-S", "-c", script], find_agent("careful"), logs, ["proof_of", "memory"])


def test_a_reply_becomes_nested_records(tmp_path):
    leaf = '["b", null, null, 2, null, false, [], null]'
    reply = f'{{"value": [[["a", ["a", "f.pl", 3, null, null, true, [{leaf}], 4]]], [], null, null]}}'
    proof = Proof("a", "f.pl", 3, None, None, True, [Proof("b", None, None, 2, None, False, [])], 4)
    assert server_that_replies(reply, tmp_path).proof_of("a") == Reply([Answer("a", proof)])
    assert (tmp_path / "output").read_text() == "hello"


@pytest.mark.parametrize(
    "reply", ["", "3", "{}", '{"value": 3}', '{"value": [[1]]}', '{"faults": []}', '{"ended": -999}']
)
def test_a_reply_of_the_wrong_shape_is_refused(tmp_path, reply):
    with pytest.raises(AgentLost, match="wrote into the pipe"):
        server_that_replies(reply, tmp_path).memory()
