"""doctr-synth-generator: `python peer.py TASK N OUT WORDS FONTS PHOTOS`.

`detection` and `recognition` have its effects off, for timing. `pages` is its detection data with
its default layouts and effects. This file runs in the peer's own virtual environment.
"""

import sys

EFFECTS = (
    "outline bold rotation blur perspective pixel_dropout final_blur noise jpeg det_rotation "
    "det_plain_background"
)
BARE = {
    "det_page_width_range": (640, 640),
    "det_page_height_range": (480, 480),
    "det_layout": "paragraph",
    "det_max_blocks": 1,
    "det_font_size_range": (40, 60),
    **{f"{effect}_prob": 0 for effect in EFFECTS.split()},
}

if __name__ == "__main__":
    from generator import generate_dataset

    task, count, out, words, fonts, photos = sys.argv[1:]
    generate_dataset(
        out,
        int(count),
        task="detection" if task == "pages" else task,
        wordlist_path=words,
        font_dir=fonts,
        bg_image_dir=photos,
        auto_download_fonts=False,
        auto_download_backgrounds=False,
        num_workers=1,
        supersample=1,
        val_percent=0,
        output_jpeg=True,
        bg_cache_size=200,
        **({} if task == "pages" else BARE),
    )
