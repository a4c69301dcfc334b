"""What pip calls to build the wheel (PEP 517). It needs no package of Python's.

As a script, it packs what a build folder has compiled already.
"""

import argparse
import base64
import hashlib
import os
import re
import subprocess
import sys
import sysconfig
import tempfile
import zipfile
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[1]


def run(*command: str | Path) -> None:
    subprocess.run(command, cwd=SOURCE, stdout=sys.stderr, check=True)


def tag_of(module: Path) -> str:
    """By the module's name, as the Python that it is for need not be this one."""
    _, version, *_ = module.suffixes[0].split("-")
    platform = re.sub("[-.]", "_", sysconfig.get_platform())
    return f"cp{version.rstrip('dt')}-cp{version}-{platform}"


def record_of(name: str, content: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=")
    return f"{name},sha256={digest.decode()},{len(content)}\n"


def pack(build: Path, folder: Path) -> Path:
    with tempfile.TemporaryDirectory() as temporary:
        root = Path(temporary)
        run("cmake", "--install", build.resolve(), "--component=wheel", "--strip", "--prefix", root)
        [module] = root.glob("regiondb/_native.*.so")
        [info] = root.glob("*.dist-info")
        tag = tag_of(module)
        (info / "WHEEL").write_text(
            f"Wheel-Version: 1.0\nGenerator: regiondb\nRoot-Is-Purelib: false\nTag: {tag}\n"
        )
        files = {str(file.relative_to(root)): file.read_bytes() for file in root.glob("*/*")}
    record = f"{info.name}/RECORD"
    files[record] = ("".join(map(record_of, files, files.values())) + f"{record},,\n").encode()
    folder.mkdir(parents=True, exist_ok=True)
    wheel = folder / f"{info.stem}-{tag}.whl"
    with zipfile.ZipFile(wheel, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return wheel


def build_wheel(
    wheel_directory: str, config_settings: object = None, metadata_directory: object = None
) -> str:
    build = SOURCE / "build" / sys.implementation.cache_tag
    run(
        "cmake", "--preset=release", "-B", build, f"-DPython_EXECUTABLE={sys.executable}",
        "-DREGIONDB_PYTHON=ON", "-DREGIONDB_PROGRAM=OFF", "-DREGIONDB_INSTALL=OFF",
    )
    run("cmake", "--build", build, "--parallel", str(len(os.sched_getaffinity(0))))
    return pack(build, Path(wheel_directory)).name


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    """Of the last commit."""
    [version] = re.findall(r"regiondb VERSION (\S+)", (SOURCE / "CMakeLists.txt").read_text())
    name = f"regiondb-{version}"
    with tempfile.TemporaryDirectory() as temporary:
        metadata = Path(temporary, "PKG-INFO")
        metadata.write_text(f"Metadata-Version: 2.2\nName: regiondb\nVersion: {version}\n")
        archive = Path(sdist_directory, f"{name}.tar.gz").resolve()
        run("git", "archive", f"--prefix={name}/", f"--add-file={metadata}", "-o", archive, "HEAD")
    return archive.name


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("folder", type=Path)
    arguments = parser.parse_args()
    print(pack(arguments.build, arguments.folder))
