"""A folder of one's own images, with one subfolder for each class."""

import re
import unicodedata
import warnings
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from hingelab.arrays import Indices, Labels, Pixels, as_amount, as_count
from hingelab.datasets.dataset import Dataset
from hingelab.errors import UserError
from hingelab.parallel import in_parallel

# A file with one of these endings is meant as an image, so it is named if it cannot be read. Any other file is taken
# if it turns out to be an image, and passed over if not.
IMAGE_SUFFIXES = {
    *(".jpg", ".jpeg", ".jpe", ".jfif", ".png", ".gif", ".bmp", ".webp", ".tif", ".tiff", ".avif", ".ppm", ".pgm"),
    *(".heic", ".heif", ".jxl", ".svg", ".dng", ".cr2", ".cr3", ".nef", ".arw", ".raf", ".orf", ".rw2", ".pef"),
}
# Pillow would try any format it knows, and for EPS that means starting Ghostscript. Some builds lack AVIF.
FORMATS = sorted({name for suffix, name in Image.registered_extensions().items() if suffix in IMAGE_SUFFIXES})
CLUTTER = {"__MACOSX", "__pycache__", "@eaDir"}  # beside everything whose name starts with a dot
TRAINING_PART = re.compile(r"(.*[ _-])?train(ing)?([ _-]?(set|data|images))?", re.IGNORECASE)
HELD_OUT_PART = re.compile(
    r"(.*[ _-])?(test(ing)?|val(id|idation)?|eval(uation)?|dev|holdout)([ _-]?(set|data|images))?\d?", re.IGNORECASE
)
LARGEST_SIZE = 512


def read(root: Path, size: int, test_fraction: float, seed: int) -> Dataset:
    """Every image under `root`, labelled by its top subfolder, shuffled and split class by class."""
    if as_count(size, "size") > LARGEST_SIZE:
        raise UserError(f"size can be at most {LARGEST_SIZE}, not {size}; 32 or 64 suits these classifiers.")
    if not 0 < as_amount(test_fraction, "test_fraction") < 1:
        raise UserError(f"test_fraction must be above 0 and below 1, not {test_fraction}.")
    rng = np.random.default_rng(as_count(seed, "seed", least=0))

    rows = _read_images(root, size)
    classes, y, counts = np.unique([_class_of(root, file) for file in rows], return_inverse=True, return_counts=True)
    _require_classes(root, dict(zip(classes.tolist(), counts.tolist(), strict=True)))
    X = np.stack(list(rows.values()))
    train, test = _split(y, test_fraction, rng)
    return Dataset(root.resolve().name, X[train], y[train], X[test], y[test], classes.tolist(), (size, size, 3))


def _read_images(root: Path, size: int) -> dict[Path, Pixels]:
    folders = [path for path in _entries(root) if path.is_dir()]
    _refuse_split_folders(folders)
    files = [file for folder in folders for file in _files_under(folder, [root])]
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # Pillow remarks on odd EXIF data and on photos of 100 megapixels
        rows = dict(zip(files, in_parallel(lambda file: _pixels(file, size), files, "Reading images"), strict=True))
    if bad := [str(file.relative_to(root)) for file in files if rows[file] is None and _meant_as_image(file)]:
        named = ", ".join(bad[:10]) + (f" and {len(bad) - 10} more" if len(bad) > 10 else "")
        raise UserError(
            f"Cannot read {named} in {root}; save each again as a JPEG or PNG of ordinary size, or remove it."
        )
    return {file: row for file, row in rows.items() if row is not None}


def _refuse_split_folders(folders: list[Path]) -> None:
    """Refuse a layout such as train/cat, test/cat, which would load with the classes "train" and "test"."""
    if any(HELD_OUT_PART.fullmatch(path.name) for path in folders):
        for path in folders:
            if TRAINING_PART.fullmatch(path.name):
                sort = "" if any(map(Path.is_dir, _entries(path))) else "give each class a subfolder there and "
                raise UserError(f"{path.parent} is already split into parts, not classes; {sort}load {path} instead.")


def _entries(folder: Path) -> list[Path]:
    """A folder's visible contents, in an order that is the same on every system."""
    try:
        visible = [path for path in folder.iterdir() if not path.name.startswith(".") and path.name not in CLUTTER]
    except PermissionError:
        raise UserError(f"Cannot open {folder}; give yourself permission to read it, or move it away.") from None
    return sorted(visible, key=lambda path: _composed(path.name))


def _files_under(path: Path, above: list[Path]) -> list[Path]:
    """List all files under `path`. Links are followed, except one that leads back to a folder `above` it."""
    if not path.is_dir():
        return [path]
    if any(folder.resolve().is_relative_to(path.resolve()) for folder in above):
        return []
    return [file for entry in _entries(path) for file in _files_under(entry, [*above, path])]


def _composed(name: str) -> str:
    """Join each accent to its letter. macOS stores é as two characters, which differ from a typed é."""
    return unicodedata.normalize("NFC", name)


def _class_of(root: Path, file: Path) -> str:
    return _composed(file.relative_to(root).parts[0])


def _meant_as_image(file: Path) -> bool:
    return file.suffix.lower() in IMAGE_SUFFIXES


def _pixels(file: Path, size: int) -> Pixels | None:
    """The upright central square of an image, on white, as a row; or None if the file cannot be read."""
    try:
        with Image.open(file, formats=FORMATS) as stored:
            stored.draft("RGB", (4 * size, 4 * size))  # decodes a large JPEG at up to 1/8 scale
            image = ImageOps.exif_transpose(stored)
        if image.mode[0] in "IF":  # 16-bit grey, or floats up to 1, which convert() would clip to white or black
            levels = np.array(image, float)
            levels /= 65535 if image.mode[0] == "I" else max(1, levels.max())
            image = Image.fromarray(np.rint(255 * levels.clip(0, 1)).astype(np.uint8))
        square = ImageOps.fit(image.convert("RGBA"), (size, size), Image.Resampling.LANCZOS)
    except Exception:  # a damaged file can raise almost anything from a decoder
        return None
    return np.asarray(Image.alpha_composite(Image.new("RGBA", square.size, "white"), square).convert("RGB")).ravel()


def _require_classes(root: Path, counts: dict[str, int]) -> None:
    if len(counts) < 2:
        found = f"images in only one subfolder, {next(iter(counts))}" if counts else "no subfolder with images"
        raise UserError(f"{root} has {found}; give a folder with one subfolder for each of two or more classes.")
    if lonely := [name for name, count in counts.items() if count < 2]:
        raise UserError(f"{root / lonely[0]} has only one image; a class needs two, one to train on and one to test.")


def _split(y: Labels, test_fraction: float, rng: np.random.Generator) -> tuple[Indices, Indices]:
    """Training and test indices, with every class in both."""
    train, test = [], []
    for label in np.unique(y):
        members = rng.permutation(np.flatnonzero(y == label))
        held_out = min(max(1, round(test_fraction * len(members))), len(members) - 1)
        test.append(members[:held_out])
        train.append(members[held_out:])
    return _interleave(train, rng), _interleave(test, rng)


def _interleave(groups: list[Indices], rng: np.random.Generator) -> Indices:
    """Shuffle the groups together with each spread evenly, so that contiguous folds get a share of every class."""
    places = [(np.arange(len(group)) + rng.uniform(0.25, 0.75, len(group))) / len(group) for group in groups]
    return np.concatenate(groups)[np.argsort(np.concatenate(places))]
