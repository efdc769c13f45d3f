"""Sending a parcel: the blobs first, then the one commit that makes them the dataset."""

from functools import partial
from http import HTTPStatus

from huggingface_hub import (
    CommitOperationAdd,
    CommitOperationDelete,
    HfApi,
    constants,
    get_session,
    get_token,
)
from huggingface_hub.utils import build_hf_headers, hf_raise_for_status
from rich.filesize import decimal

from synthtext_kit.core.errors import SynthkitError
from synthtext_kit.core.progress import log
from synthtext_kit.jobs.publish_parcel import Parcel
from synthtext_kit.jobs.publish_target import Target
from synthtext_kit.store.hub import LOG_IN, ask, safe_to_show, transfer
from synthtext_kit.store.hub_watch import watching


def writer_name(repo: str) -> str:
    """The logged-in user, who must have a token that can write."""
    if not get_token():
        raise SynthkitError(f"You are not logged in to the Hugging Face Hub; {LOG_IN}.")
    account = ask(repo, HfApi().whoami)
    if account.get("auth", {}).get("accessToken", {}).get("role") == "read":
        raise SynthkitError(f"Your token is read-only; make one with write access, then {LOG_IN}.")
    return account["name"]


def check_card(repo: str, card: bytes) -> None:
    """The commit checks the front matter too, but only after every shard has been sent."""
    if str(get_token()).encode() in card:
        raise SynthkitError("The card holds your token; take it out of README.md.")

    def faults() -> list[str]:
        response = get_session().post(
            f"{constants.ENDPOINT}/api/validate-yaml",
            json={"content": card.decode(), "repoType": "dataset"},
            headers=build_hf_headers(),
        )
        if response.status_code == HTTPStatus.BAD_REQUEST and "errors" in response.json():
            return [str(error.get("message")) for error in response.json()["errors"]]
        hf_raise_for_status(response)
        return []

    if found := ask(repo, faults):
        raise SynthkitError(
            f"The Hub rejects the card's front matter ({safe_to_show(found[0])}); correct "
            "--license or the top of README.md."
        )


class Upload:
    """It outlives a failed commit, so that the next try neither hashes nor sends a shard again."""

    def __init__(self, parcel: Parcel) -> None:
        self.parcel = parcel
        self.sent: dict[str, CommitOperationAdd] = {}
        self.removed: set[str] = set()

    def _send_shards(self, target: Target) -> list[CommitOperationAdd]:
        root, missing = self.parcel.root, target.missing(self.parcel.shards)
        if shards := [shard for shard in missing if shard.path not in self.sent]:
            size = decimal(sum(shard.size for shard in shards))
            log.info("Uploading %d of %d shards (%s).", len(shards), len(self.parcel.shards), size)
            blobs = [CommitOperationAdd(shard.path, root / shard.path) for shard in shards]
            send = partial(HfApi().preupload_lfs_files, repo_type="dataset", free_memory=False)
            transfer(target.repo, lambda: send(target.repo, blobs))
            for shard, blob in zip(shards, blobs, strict=True):
                if blob.upload_info.sha256.hex() != shard.sha256:
                    raise SynthkitError(
                        f"{root / shard.path} changed while it was being published; run the same "
                        "command again once nothing is writing there."
                    )
                self.sent[shard.path] = blob
        return [self.sent[shard.path] for shard in missing]

    def commit(self, target: Target, small_files: dict[str, bytes]) -> str:
        """Gives the new head, which is the old one if nothing differs."""
        outdated = target.outdated(self.parcel.shards)
        self.removed.update(outdated)
        operations = [
            *self._send_shards(target),
            *(CommitOperationAdd(path, content) for path, content in small_files.items()),
        ]
        with watching(target.repo):
            made = HfApi().create_commit(
                target.repo,
                [*operations, *map(CommitOperationDelete, outdated)],
                commit_message=f"Publish {', '.join(self.parcel.manifest.views)}",
                repo_type="dataset",
                parent_commit=target.commit,
            )
        return made.oid
