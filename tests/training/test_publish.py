import base64
import hashlib
import json
import os
import shutil
import subprocess
import sys

import pytest

from funny.core.settings import CHECKPOINTS
from funny.scoring.scorer import Scorer
from tests.support import mock_server, written

pytestmark = pytest.mark.models


def test_pushing_to_a_hub_and_loading_by_name(tmp_path):
    stored, created, commit = {}, [], "a" * 40

    def hub(method, path, headers, body):
        path = path.partition("?")[0]
        if path.endswith("/repos/create"):
            created.append(json.loads(body))
            return 200, {"url": f"http://{headers['host']}/me/jokes"}
        if "/preupload/" in path:
            files = json.loads(body)["files"]
            return 200, {
                "files": [
                    {"path": f["path"], "uploadMode": "regular", "shouldIgnore": False}
                    for f in files
                ]
            }
        if "/commit/" in path:
            files = (
                row["value"] for row in map(json.loads, body.splitlines()) if row["key"] == "file"
            )
            stored.update({file["path"]: base64.b64decode(file["content"]) for file in files})
            return 200, {
                "commitUrl": f"http://{headers['host']}/me/jokes/commit/{commit}",
                "commitOid": commit,
            }
        digests = {name: hashlib.sha1(content).hexdigest() for name, content in stored.items()}
        if "/tree/" in path:
            return 200, [
                {"type": "file", "path": n, "size": len(stored[n]), "oid": d}
                for n, d in digests.items()
            ]
        if "/resolve/" in path:
            name = path.rpartition("/")[2]
            return 200, stored[name], {"ETag": digests[name], "X-Repo-Commit": commit}
        return 200, {
            "id": "me/jokes",
            "sha": commit,
            "siblings": [{"rfilename": n} for n in stored],
        }

    folder = shutil.copytree(CHECKPOINTS / "fusion", tmp_path / "own")
    written(folder / "notes.txt", "private")
    code = f"""from funny.training.publish import push; from pathlib import Path
from funny.scoring.scorer import Scorer
push(Path({str(folder)!r}), "me/jokes", public=False)
print(Scorer.load("me/jokes").encoders.text_key)"""
    with mock_server(hub) as url:
        variables = {
            "HF_ENDPOINT": url,
            "HF_HUB_CACHE": str(tmp_path / "hub"),
            "HF_TOKEN": "hf_test",
        }
        variables |= {"HF_HUB_DISABLE_XET": "1"}
        printed = subprocess.check_output(
            [sys.executable, "-c", code], env=os.environ | variables, text=True
        )
    assert printed.strip() == Scorer.load(str(folder)).encoders.text_key
    assert "notes.txt" not in stored and "README.md" in stored
    assert created[0].get("private") or created[0].get("visibility") == "private"
