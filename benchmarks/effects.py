"""What each group of effects is worth: `compare` on the realistic preset with that group off.

The last rows are the plain preset and the peer's pages.
"""

import argparse
import tempfile
from pathlib import Path

import synthtext_kit
from benchmarks.measure import real_data
from benchmarks.speed import PEER, gather_inputs, install_peer, run_peer
from synthtext_kit.effects.table import CAMERA, PAINT

TESTS = ("icdar2003-train", "msra-td500-train", "icdar2015-train")
RECIPES = {
    "`realistic`": [],
    "No paint": [f"paint.{name}.chance = 0" for name in PAINT],
    "No camera": [f"camera.{name}.chance = 0" for name in CAMERA],
    "No hard negatives": ["clutter = {things = [0, 0], icons = 0, occluders = 0}"],
    "Level and head-on only": [
        "viewpoint = {wobble = 0, turned = 0, perspective = 0, stretch = 1}",
        "layout.forms = {curved = 0, vertical = 0}",
    ],
    "Lower-case words only": [
        "wording = {capitals = 0, title_case = 0, numbers = 0, codes = 0, punctuation = 0}"
    ],
    "`plain`": ["preset = 'plain'"],
}
PAGES = "The peer's pages"


def make_dataset(name: str, folder: Path, options: argparse.Namespace) -> Path:
    dataset = folder / "scenes"
    if name == PAGES:
        python = options.peer or install_peer(folder / "peer")
        run_peer(python, gather_inputs(folder), "pages", options.pages, folder / "pages")
        synthtext_kit.import_dataset(folder / "pages", dataset)
    else:
        (folder / "recipe.toml").write_text("\n".join(RECIPES[name]), "utf-8")
        synthtext_kit.generate(dataset, n=options.scenes, recipe=folder / "recipe.toml")
    return dataset


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scenes", type=int, default=3634)
    parser.add_argument("--pages", type=int, default=1200)
    parser.add_argument("--peer", type=Path, help=f"a Python that has {PEER}; else it is installed")
    parser.add_argument("--seeds", type=int, default=2)
    parser.add_argument("--steps", type=int)
    parser.add_argument("--only", nargs="+", choices=[*RECIPES, PAGES], default=[*RECIPES, PAGES])
    options = parser.parse_args()
    tests = [real_data() / name for name in TESTS]
    print("| Data |", " | ".join(TESTS), "| Mean | Spread |\n|---|---|---|---|---|---|")
    for name in options.only:
        with tempfile.TemporaryDirectory() as scratch:
            dataset = make_dataset(name, Path(scratch), options)
            found = synthtext_kit.compare(
                [dataset], test=tests, seeds=options.seeds, steps=options.steps
            )["ranking"][0]
        scores = " | ".join(f"{each['pixel_f']:.3f}" for each in found["tests"].values())
        spread = "" if found["spread"] is None else f"{found['spread']:.3f}"
        print(f"| {name} | {scores} | {found['mean']:.3f} | {spread} |", flush=True)


if __name__ == "__main__":
    main()
