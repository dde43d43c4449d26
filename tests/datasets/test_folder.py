import os
import unicodedata

import numpy as np
import pytest
from numpy.testing import assert_allclose
from PIL import Image

from hingelab import datasets, knn, linear
from hingelab.errors import UserError

RED, BLUE, WHITE = (255, 0, 0), (0, 0, 255), (255, 255, 255)


def save(image, path, **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    image.save(path, **options)


def fill(root, **counts):
    for number, (name, count) in enumerate(counts.items()):
        for i in range(count):
            save(Image.new("RGB", (20 + i, 30), (80 * number, i, 0)), root / name / f"{i}.png")
    return root


def read_back(root, image, name, **options):
    """The image as it is loaded."""
    for copy in "ab":
        save(image, fill(root, other=2) / "z" / f"{copy}{name}", **options)
    data = datasets.load(root)
    return data.images(data.X_test[data.y_test == 1][0])


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "image, name, options, colour",
    [
        (Image.new("RGB", (3000, 2000), RED), ".JPG", {}, RED),
        (Image.new("RGB", (1, 1), RED), ".PNG", {}, RED),
        (Image.new("RGB", (9, 90), RED), ".jpg", {"format": "PNG"}, RED),
        (Image.new("RGB", (40, 40), RED), " no extension", {"format": "JPEG"}, RED),
        (Image.new("RGB", (40, 40), RED), ".webp", {"lossless": True}, RED),
        (Image.new("RGB", (40, 40), RED), ".gif", {}, RED),
        (Image.new("CMYK", (40, 40), (0, 255, 255, 0)), ".jpeg", {}, RED),
        (Image.new("L", (40, 40), 90), ".jpg", {}, (90, 90, 90)),
        (Image.new("1", (40, 40), 1), ".bmp", {}, WHITE),
        (Image.new("I;16", (40, 40), 90 * 257), ".png", {}, (90, 90, 90)),
        (Image.new("F", (40, 40), 0.5), ".tif", {}, (128, 128, 128)),
        (Image.new("RGBA", (40, 40), (0, 0, 0, 0)), ".png", {}, WHITE),
        (Image.new("LA", (40, 40), (0, 128)), ".png", {}, (127, 127, 127)),
        (Image.new("P", (40, 40), 0), ".png", {"transparency": 0}, WHITE),
    ],
)
def test_every_kind_of_image_gives_its_colour(image, name, options, colour, tmp_path):
    assert_allclose(read_back(tmp_path, image, name, **options), np.broadcast_to(colour, (32, 32, 3)), atol=2)


@pytest.mark.parametrize("orientation, stored_turn", [(1, 0), (3, 180), (6, 90), (8, 270)])
def test_a_photo_is_turned_upright(orientation, stored_turn, tmp_path):
    upright, exif = Image.new("RGB", (600, 900), BLUE), Image.Exif()
    upright.paste(RED, (0, 0, 600, 450))
    exif[0x0112] = orientation
    loaded = read_back(tmp_path, upright.rotate(stored_turn, expand=True), ".jpg", exif=exif)
    assert_allclose([loaded[0].mean(axis=0), loaded[-1].mean(axis=0)], [RED, BLUE], atol=3)


def test_clutter_and_accents_change_nothing(tmp_path):
    clean = datasets.load(fill(tmp_path / "clean", zèbre=5, élan=5))
    messy = fill(tmp_path / "my photos", **{unicodedata.normalize("NFD", name): 5 for name in ("zèbre", "élan")})
    inner = next(messy.iterdir())
    fill(messy, **{"__MACOSX": 2, ".ipynb_checkpoints": 2})
    fill(inner, **{".thumbnails": 2})
    (messy / "empty").mkdir()
    for name in (".DS_Store", "._0.png", "Thumbs.db", "desktop.ini", "notes.txt", "clip.MOV"):
        for folder in (messy, inner):
            (folder / name).write_bytes(b"\x00 not an image")
    data = datasets.load(str(messy))
    assert (data.name, data.classes) == ("my photos", ["zèbre", "élan"])
    assert (data.X_train == clean.X_train).all() and (data.y_test == clean.y_test).all()


def test_subfolders_belong_to_their_class_even_one_called_train(tmp_path):
    fill(fill(tmp_path, car=3, train=2) / "train", steam=3)
    data = datasets.load(tmp_path)
    assert data.classes == ["car", "train"] and np.bincount([*data.y_train, *data.y_test]).tolist() == [3, 5]


@pytest.mark.parametrize("seed", range(5))
def test_the_split_is_seeded_stratified_and_ready_for_contiguous_folds(seed, tmp_path):
    data = datasets.load(fill(tmp_path, a=40, b=10, c=3), size=4, seed=seed)
    assert (np.bincount(data.y_train).tolist(), np.bincount(data.y_test).tolist()) == ([32, 8, 2], [8, 2, 1])
    assert len(np.unique([*data.X_train, *data.X_test], axis=0)) == 53
    assert (datasets.load(tmp_path, size=4, seed=seed).X_train == data.X_train).all()
    assert (datasets.load(tmp_path, size=4, seed=seed + 1).X_train != data.X_train).any()
    assert (knn.cross_validate(data.X_train, data.y_train, [1]) == 1).all()
    assert (linear.train(data.X_train, data.y_train).predict(data.X_test) == data.y_test).all()


@pytest.mark.skipif(os.name == "nt", reason="making a link needs a privilege on Windows")
def test_linked_folders_are_read_unless_they_lead_back(tmp_path):
    root = fill(tmp_path / "pets", cat=2, dog=2)
    (root / "cat" / "more").symlink_to(fill(tmp_path, camera=3) / "camera")
    for name, target in [("itself", root / "cat"), ("pets", root), ("home", tmp_path)]:
        (tmp_path / "camera" / name).symlink_to(target)
    data = datasets.load(root)
    assert np.bincount([*data.y_train, *data.y_test]).tolist() == [5, 2]


def test_every_unreadable_image_is_named(tmp_path):
    fill(tmp_path, cat=3, dog=3)
    os.truncate(tmp_path / "cat" / "1.png", 50)
    (tmp_path / "dog" / "empty.JPG").touch()
    (tmp_path / "dog" / "phone.HEIC").write_bytes(b"\x00\x00\x00\x18ftypheic")
    with pytest.raises(UserError, match=r"Cannot read cat.1\.png, dog.empty\.JPG, dog.phone\.HEIC in"):
        datasets.load(tmp_path)


@pytest.mark.parametrize(
    "counts, options, cause",
    [
        ({}, {}, "no subfolder with images"),
        ({".": 4}, {}, "no subfolder with images"),
        ({"photos/cat": 2, "photos/dog": 2}, {}, "only one subfolder, photos"),
        ({"cat": 3, "dog": 1}, {}, "dog has only one image"),
        ({"train/cat": 2, "train/dog": 2, "test/cat": 2}, {}, "already split.*train instead"),
        ({"train/cat": 2, "train/dog": 2, "test": 2}, {}, "already split.*train instead"),
        ({"seg_train/cat": 2, "seg_test/cat": 2}, {}, "already split.*seg_train instead"),
        ({"train/cat": 2, "train/dog": 2, "eval/cat": 2}, {}, "already split.*train instead"),
        ({"train": 2, "test1": 2}, {}, "already split.*give each class a subfolder"),
        ({"cat": 2, "dog": 2}, {"size": 5000}, "at most 512"),
        ({"cat": 2, "dog": 2}, {"test_fraction": 20}, "below 1"),
    ],
)
def test_a_wrong_layout_is_explained(counts, options, cause, tmp_path):
    with pytest.raises(UserError, match=cause):
        datasets.load(fill(tmp_path, **counts), **options)


def test_a_folder_beside_start_py_is_found_from_work(tmp_path, monkeypatch):
    for name in ("a", "b"):
        (tmp_path / "photos" / name).mkdir(parents=True)
        for number in range(5):
            Image.new("RGB", (8, 8), (50 * number, ord(name), 0)).save(tmp_path / "photos" / name / f"{number}.png")
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    with pytest.raises(UserError, match="starting from .*work"):
        datasets.load("photos")
    (tmp_path / "start.py").touch()
    assert datasets.load("photos").classes == ["a", "b"]
