"""What a writing job reports when it ends."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from rich.filesize import decimal

from synthtext_kit.core.manifest import Split


def _listed(counts: Counter[str]) -> str:
    return ", ".join(f"{count:,} {name}" for name, count in counts.most_common())


@dataclass(frozen=True, repr=False)
class Summary:
    """`splits` is the view as it now stands or, after one `part`, that part's share of it."""

    dataset: Path
    view: str
    splits: dict[str, Split]
    made: int = 0
    """The rows that this call made; the rest were there already."""
    seconds: float = 0.0
    part: str | None = None
    unusable: dict[str, str] = field(default_factory=dict)
    """The user's files that were left out, with the reasons."""
    databases: tuple[Path, ...] = ()

    @property
    def rows(self) -> dict[str, int]:
        """By split."""
        return {name: split.rows for name, split in self.splits.items()}

    @property
    def drops(self) -> Counter[str]:
        """What was left out, by reason."""
        return sum((split.drops for split in self.splits.values()), Counter())

    def __repr__(self) -> str:
        size = sum(split.size for split in self.splits.values())
        work = f"made {self.made:,} in {self.seconds:.1f} s" if self.made else "all there"
        lines = [f"{self.dataset / self.view}: {decimal(size)}, {work}"]
        for name, split in self.splits.items():
            counts = split.counts
            held = _listed(counts)
            if self.view == "windows" and split.rows:
                held = ", ".join(
                    f"{counts[kind]:,} {kind} ({counts[kind] / split.rows:.0%})"
                    for kind in ("text", "not_text")
                )
            alone = counts in (Counter(), Counter({self.view: split.rows}))
            lines.append(f"  {name}: {split.rows:,} {self.view}" + ("" if alone else f"; {held}"))
        # After `--lmdb` on a view that was there, its drops are old news.
        if (self.made or not self.databases) and (drops := self.drops):
            lines += ["Dropped:", *(f"  {n:>9,}  {reason}" for reason, n in drops.most_common())]
        lines += [f"LMDB: {path}" for path in self.databases]
        if self.part:
            lines.append(
                f"This is part {self.part}. When all parts have ended, run the command once "
                "without --part."
            )
        return "\n".join(lines)
