"""The files of one commit of a dataset repository, in the Hub's own cache."""

from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from huggingface_hub import HfApi, HfUri, RepoFile, constants, parse_hf_uri
from huggingface_hub.file_download import repo_folder_name
from huggingface_hub.utils import disable_progress_bars

from synthtext_kit.core.errors import SynthkitError
from synthtext_kit.core.files import check_room
from synthtext_kit.core.progress import progress_bar
from synthtext_kit.store.hub import ask, reach, talking, transfer

DOWNLOADS = 8
MOVE_CACHE = "set HF_HOME to a folder on a larger disk"


def pin(url: str) -> HfUri:
    """`url` with its branch or tag replaced by a commit; offline, the one last seen."""
    try:
        uri = parse_hf_uri(url, constants.ENDPOINT)
    except ValueError:
        uri = None
    if uri is None or uri.type != "dataset":
        raise SynthkitError(f"{url} is not a dataset's address; write hf://datasets/USER/NAME.")
    repo, revision = uri.id, uri.revision
    commit = ask(
        repo, lambda: HfApi().resolve_revision(repo, repo_type="dataset", revision=revision)
    )
    return replace(uri, revision=commit.resolved)


def snapshot(uri: HfUri) -> Path:
    """The folder in which the files of a pinned repository appear."""
    repo = repo_folder_name(repo_id=uri.id, repo_type="dataset")
    return Path(constants.HF_HUB_CACHE).expanduser() / repo / "snapshots" / str(uri.revision)


def list_files(uri: HfUri) -> dict[str, RepoFile]:
    """Every file of the repository, by its path."""
    reach(uri.id, uri.revision)
    with talking(uri.id):
        tree = HfApi().list_repo_tree(
            uri.id, recursive=True, revision=uri.revision, repo_type="dataset"
        )
        return {entry.path: entry for entry in tree if isinstance(entry, RepoFile)}


def download(uri: HfUri, sizes: Mapping[str, int]) -> Path:
    """Fetch those of the paths in `sizes` that are not cached yet. Gives the snapshot's folder."""
    folder = snapshot(uri)
    missing = [path for path in sizes if not (folder / path).exists()]
    if not missing:
        return folder
    reach(uri.id, uri.revision)
    check_room(folder.parents[2], sum(sizes[path] for path in missing), MOVE_CACHE)

    def fetch(path: str) -> None:
        HfApi().hf_hub_download(uri.id, path, repo_type="dataset", revision=uri.revision)

    def fetch_all() -> None:
        with (
            progress_bar(f"Fetching {uri.id}", len(missing), "files") as advance,
            ThreadPoolExecutor(DOWNLOADS) as pool,
        ):
            for _ in pool.map(fetch, missing):
                advance(1)

    with disable_progress_bars():
        transfer(uri.id, fetch_all if len(missing) > 1 else lambda: fetch(missing[0]))
    return folder
