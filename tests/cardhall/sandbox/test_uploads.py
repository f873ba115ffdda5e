import hashlib
import random
import zipfile

import pytest

from cardhall.sandbox import BadUpload, limits, programs, read_files, read_path, read_upload
from tests.support.sandbox import zipped

FILES = {"bot.py": b"import helper\n", "data/weights.json": b"[]", "helper.py": b""}


@pytest.mark.parametrize(
    "packed",
    [
        FILES,
        {"my bot/": b"", **{f"my bot/{name}": content for name, content in FILES.items()}},
        {"__MACOSX/v2/._bot.py": b"\0", "v2/.DS_Store": b"\0", **{f"v2/{name}": text for name, text in FILES.items()}},
        {f"v2\\{name}".replace("/", "\\"): content for name, content in reversed(FILES.items())},
        {"./": b"", ".env": b"KEY=1", "__pycache__/bot.pyc": b"", **{f"./{n}": text for n, text in FILES.items()}},
        {name.replace("bot.py", "Bot.PY"): content for name, content in FILES.items()},
    ],
    ids=["flat", "a folder on top", "macOS", "Windows", "clutter", "capitals"],
)
def test_a_zip_gives_the_same_files_however_it_was_packed(packed):
    upload = read_upload("Bot.ZIP", zipped(packed))
    assert list(upload.files.items()) == list(FILES.items())
    assert upload.code_hash == read_files(FILES).code_hash


def test_a_folder_is_read_without_its_hidden_files(tmp_path):
    for name, content in {**FILES, ".git/config": b"", "venv/big": bytes(1)}.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(content)
    upload = read_path(tmp_path)
    assert upload.files == FILES
    assert read_upload(upload.filename, upload.data) == upload == read_files(FILES)


@pytest.mark.parametrize(
    "clutter",
    [
        {"env/pyvenv.cfg": b"", "env/" + "x" * 300: b""},
        {"pyvenv.cfg": b"", "bin/python": b"", "lib/python3.11/site-packages/a.py": b""},
        {"miniconda/conda-meta/history": b"", "miniconda/bin/python": b""},
        {"target/CACHEDIR.TAG": b"", **{f"target/debug/{n}.o": b"" for n in range(300)}},
    ],
    ids=["a virtual environment", "one in the bot's own folder", "conda", "cargo"],
)
def test_clutter_is_known_by_what_is_in_it_and_counts_for_nothing(clutter):
    assert read_files(FILES | clutter).files == read_upload("bot.zip", zipped(FILES | clutter)).files == FILES


def test_a_zip_that_is_too_large_only_for_its_clutter_is_packed_again(tmp_path):
    (tmp_path / "bot.zip").write_bytes(zipped({**FILES, "venv/numpy.so": TOO_MUCH}, zipfile.ZIP_STORED))
    assert read_path(tmp_path / "bot.zip") == read_files(FILES)


def test_a_name_is_the_same_whether_its_accent_is_one_character_or_two():
    assert list(read_files({"bot.py": "x", "donne\u0301es": ""}).files) == ["bot.py", "donn\xe9es"]


def test_one_file_is_the_bot_whatever_its_name():
    upload = read_upload("clever v2.py", b"pass")
    assert upload.files == {"bot.py": b"pass"}
    assert upload.code_hash == upload.sha256 == hashlib.sha256(b"pass").hexdigest()


def link():
    entry = zipfile.ZipInfo("bot.py")
    entry.external_attr = 0o120777 << 16
    return entry


TOO_MUCH = bytes(limits.UPLOAD_BYTES + 1)
REFUSED = {
    "none of them": ("bot.tar.gz", b"x"),
    "empty": ("bot.py", b""),
    "a bot may have 32 MB": ("bot.py", TOO_MUCH),
    "its own ending": ("bot.py", zipped(FILES)),
    "not a zip": ("bot.zip", b"print()"),
    "zip is broken": ("bot.zip", zipped(FILES)[:-30]),
    "they may have 32 MB. 'games' has 32.0 MB": ("bot.zip", zipped({"v2/bot.py": b"", "v2/games/1": TOO_MUCH})),
    "over 50,000 entries": ("bot.zip", b"PK\x01\x02" * (limits.ZIP_ENTRIES + 1)),
    "C source code. Build it with `clang": ("bot.c", b"int main() {}"),
    "Rust source code. Build it with `rustc": ("bot.zip", zipped({"bot.rs": b"fn main() {}"})),
    "JavaScript source code. Build it with `npm": ("bot.mjs", b"let a"),
    "one kind of computer.*GOOS=wasip1": ("bot", b"\x7fELF\x02"),
    "not as WebAssembly.*wasm32-wasi": ("bot.zip", zipped({"bot.wasm": b"\xcf\xfa\xed\xfe"})),
    "too many files.*200 are in 'logs'": ("bot.zip", zipped({"bot.py": b"", **{f"logs/{n}": b"" for n in range(200)}})),
    "'../bot.py' leads out": ("bot.zip", zipped({"../bot.py": b""})),
    "'/bot.py' leads out": ("bot.zip", zipped({"/bot.py": b""})),
    "'C:/bot.py' leads out": ("bot.zip", zipped({"C:/bot.py": b""})),
    "is a link": ("bot.zip", zipped({link(): b"elsewhere"})),
    "unusual compression": ("bot.zip", zipped(FILES, zipfile.ZIP_BZIP2)),
    "there twice": ("bot.zip", zipped({"bot.py": b"", "a": b"", "a/b": b""})),
    "no bot.py or bot.wasm at the top.*Found: main.py": ("bot.zip", zipped({"main.py": b""})),
    "not WebAssembly": ("bot.wasm", b"<html>"),
}


@pytest.mark.parametrize("reason", REFUSED)
def test_a_refusal_names_its_cause(reason):
    with pytest.raises(BadUpload, match=reason):
        read_upload(*REFUSED[reason])


@pytest.mark.parametrize("files", [{}, {"bot.py": "\ud800"}, {"bot.py": "x", "a\0": ""}, {"bot.py": "x", "": ""}])
def test_a_mapping_that_is_no_folder_is_refused(files):
    with pytest.raises(BadUpload):
        read_files(files)


def test_a_damaged_zip_is_read_or_refused_and_nothing_else():
    data, rng, refused = zipped(FILES), random.Random(1), 0
    for _ in range(3000):
        damaged = bytearray(data)
        for _ in range(rng.randint(1, 3)):
            damaged[rng.randrange(len(data))] = rng.choice([0, 255, rng.randrange(256)])
        try:
            read_upload("bot.zip", bytes(damaged))
        except BadUpload:
            refused += 1
    assert refused > 100


def test_a_bot_that_release_1_1_0_took_is_loaded_in_the_one_call_that_its_runner_expects():
    files = {"bot.py": b"pass", "w": bytes(4 * limits.MB - 4)}
    assert list(programs._loads(files)) == ['["bot.py", "w"]\ncGFzcw==\n' + "A" * (len(files["w"]) // 3 * 4)]
