"""Downloads a model's files from the Hugging Face hub or a mirror: resumed, cancellable and verified."""

import json
import os
import re
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from urllib.parse import quote

from stillvoice_models import registry
from stillvoice_models.base.errors import ModelError, Unusable
from stillvoice_models.base.phrases import phrase, sentences
from stillvoice_models.base.progress import Monitor, Progress
from stillvoice_models.base.storage import replace_file
from stillvoice_models.checkpoints import files, folders
from stillvoice_models.family.listing import PinnedFile
from stillvoice_models.store import catalogue, hub_cache, transfer, weights
from stillvoice_models.store.failures import require_space

#: Several times the largest checkpoint.
MAX_DOWNLOAD_BYTES = 32 * 10**9
_ATTEMPTS = 3
_DENIED = (401, 403, 404)
_LIMITED = 429
_UNAVAILABLE = 503
#: For one request. The hub's limits start afresh every five minutes.
MOST_WAITING_SECONDS = 330.0
_UNSTATED_WAIT_SECONDS = 30.0
_TOKEN_ADVICE = phrase("Setting HF_TOKEN to the token of a free account raises the limit.")


@dataclass(frozen=True)
class _RemoteFile:
    name: str
    size: int
    #: SHA-256 for large files; Git's SHA-1 for the others.
    checksum: str

    def matches(self, path: Path, monitor: Monitor) -> bool:
        if not path.is_file() or path.stat().st_size != self.size:
            return False
        if len(self.checksum) == 64:
            return files.checksum(path, monitor) == self.checksum
        return files.checksum(path, monitor, "sha1", b"blob %d\0" % self.size) == self.checksum


def fetch(repository: str, folder: Path, monitor: Monitor) -> None:
    """Fill `folder` with what preparing the model needs, keeping whatever an earlier attempt left there."""
    offline = phrase("Without a network, `stillvoice models import` a pack made on another computer.")
    if (listing := catalogue.find(repository)) and listing.pinned:
        return fetch_pinned(listing.pinned, folder, monitor, offline)
    denied = phrase("Check its name; a private or gated model needs HF_TOKEN.")
    with _reaching(repository, monitor, offline, denied):
        # The catalogue is public, so the hub needn't learn who is asking.
        return _CheckpointDownload(repository, folder, monitor, token="" if listing else _token()).run()


def fetch_pinned(wanted: Sequence[PinnedFile], folder: Path, monitor: Monitor, otherwise: str) -> None:
    """Put public files into `folder`, resuming likewise. `otherwise` says how else they can be had."""
    done, total = 0, sum(file.size for file in wanted)
    folder.mkdir(parents=True, exist_ok=True)
    require_space(folder, total - sum(path.stat().st_size for path in folder.iterdir()))
    for file in wanted:
        remote = _RemoteFile(file.path, file.size, file.sha256)
        with _reaching(file.repository, monitor, otherwise, otherwise):
            download = _Download(file.repository, folder, monitor, file.revision, done=done, total=total)
            try:
                download.get(remote)
            except transfer.Refused as error:
                if error.status not in _DENIED:
                    raise
                # A mirror may hold only the main branch. The checksum tells if that is the same file.
                download.revision = "main"
                download.get(remote)
        done += file.size


def _endpoint() -> str:
    return (os.environ.get("HF_ENDPOINT") or "https://huggingface.co").rstrip("/")


@contextmanager
def _reaching(repository: str, monitor: Monitor, if_offline: str, if_denied: str) -> Iterator[None]:
    if os.environ.get("HF_HUB_OFFLINE", "").lower() in ("1", "true", "yes", "on"):
        problem = phrase(
            "{model} is not on this computer and HF_HUB_OFFLINE is set; unset it.", model=repository
        )
        raise ModelError(sentences(problem, if_offline))
    if not _endpoint().startswith(("https://", "http://")):
        raise ModelError(phrase("HF_ENDPOINT must start with https:// or http://; correct it or unset it."))
    monitor.report(Progress("downloading"))
    try:
        yield
    except transfer.Unreachable as error:
        problem = phrase("Can't download {model}.", model=repository)
        retry = phrase("Check the connection and try again, which resumes.")
        raise ModelError(sentences(problem, str(error), retry, if_offline)) from error
    except transfer.Refused as error:
        # Translators: the hub is Hugging Face's site for models. {status} is like "HTTP 404".
        problem = phrase("The hub did not give out {model} ({status}).", model=repository, status=error)
        remedy = if_denied if error.status in _DENIED else phrase("Try again later.")
        if error.status == _LIMITED:
            remedy = sentences(
                phrase("The hub is limiting downloads; try again later, which resumes."), _TOKEN_ADVICE
            )
        raise ModelError(sentences(problem, remedy)) from error


@dataclass
class _Download:
    """Files of one repository, each saved under the last part of its name."""

    repository: str
    folder: Path
    monitor: Monitor
    revision: str = "main"
    token: str = field(default="", repr=False)
    #: The bytes of the earlier files, and of all. Progress is reported once there is a total.
    done: int = 0
    total: int = 0

    def _report(self, size: int) -> None:
        if self.total:
            self.monitor.report(Progress("downloading", self.done + size, self.total))

    def _blocks(self, url: str, start: int = 0, *, large: bool = False) -> Generator[bytes]:
        """Waits as long as the hub asks, within reason."""
        waited = 0.0
        while True:
            identity = {"Authorization": f"Bearer {self.token}"} if self.token else {}
            headers = {"User-Agent": "stillvoice", **identity}
            try:
                yield from transfer.blocks(url, headers, self.monitor, start, large=large)
                return
            except transfer.Refused as error:
                limited = error.status == _LIMITED
                if not limited and (error.status != _UNAVAILABLE or error.retry_after is None):
                    raise
                if limited and not self.token and (token := _token()):
                    self.token = token  # An account has a limit of its own.
                    continue
                pause = _UNSTATED_WAIT_SECONDS if error.retry_after is None else max(1.0, error.retry_after)
                if (waited := waited + pause) > MOST_WAITING_SECONDS:
                    raise
                busy = phrase("The hub is busy; the download goes on in {seconds} s.", seconds=round(pause))
                note = sentences(busy, _TOKEN_ADVICE if limited and not self.token else "")
                self.monitor.report(Progress("downloading", note=note))
                self.monitor.cancel.wait(pause)

    def _partial(self, file: _RemoteFile) -> Path:
        return self.folder / f"{file.checksum[:16]}.partial"

    def get(self, file: _RemoteFile) -> None:
        target, partial = self.folder / PurePosixPath(file.name).name, self._partial(file)
        if file.matches(target, self.monitor):
            return
        cached = hub_cache.repository_folder(self.repository) / "blobs" / file.checksum
        if file.matches(cached, self.monitor):
            with cached.open("rb") as source, partial.open("wb") as copy:
                while block := source.read(files.BLOCK_BYTES):
                    copy.write(block)
                    self._report(copy.tell())
        else:
            self._receive(file, partial)
            if not file.matches(partial, self.monitor):
                partial.unlink()
                raise ModelError(
                    phrase(
                        "{file} of {model} arrived damaged; download it again.",
                        file=file.name,
                        model=self.repository,
                    )
                )
        replace_file(partial, target)

    def _receive(self, file: _RemoteFile, partial: Path) -> None:
        url = f"{_endpoint()}/{self.repository}/resolve/{self.revision}/{quote(file.name)}"
        failures = 0
        with partial.open("ab") as output:
            furthest = output.tell()
            while (start := output.tell()) < file.size:
                self._report(start)
                try:
                    with closing(self._blocks(url, start, large=True)) as blocks:
                        for block in blocks:
                            output.write(block)
                            if output.tell() > file.size:
                                return
                            self._report(output.tell())
                    if output.tell() < file.size:
                        raise transfer.Unreachable(phrase("The connection broke off."))
                except (transfer.Unreachable, transfer.Refused) as error:
                    # A poor line may drop any number of times, as long as each attempt gets further.
                    failures = 0 if output.tell() > furthest else failures + 1
                    furthest = max(furthest, output.tell())
                    status = error.status if isinstance(error, transfer.Refused) else None
                    if failures == _ATTEMPTS or status in (*_DENIED, _LIMITED):
                        raise
                    if status == 416:
                        output.seek(0)
                        output.truncate()
                    else:
                        self.monitor.cancel.wait(0.5 * failures)


class _CheckpointDownload(_Download):
    def run(self) -> None:
        self.revision, self._offered = self._list_files()
        self.folder.mkdir(parents=True, exist_ok=True)
        # The small files first, so that the wrong kind of model costs no long download.
        self.get(self._file("config.json"))
        config = files.read_object(self.folder / "config.json")
        architecture = registry.family_of(config).architecture(config)
        names = ["config.json", *self._weight_names()]
        optional = ["tokenizer.json"] if "tokenizer.json" in self._offered else folders.OLDER_TOKENIZER_FILES
        names += [name for name in ("generation_config.json", *optional) if name in self._offered]
        wanted = [self._file(name) for name in dict.fromkeys(names)]
        self.total = sum(file.size for file in wanted)
        if self.total > MAX_DOWNLOAD_BYTES:
            raise Unusable(
                phrase("The model is larger than the limit of {size} GB.", size=MAX_DOWNLOAD_BYTES // 10**9)
            )
        current = {name for file in wanted for name in (file.name, self._partial(file).name)}
        for path in self.folder.iterdir():
            if path.name not in current:
                path.unlink()
        present = sum(path.stat().st_size for path in self.folder.iterdir())
        require_space(self.folder, self.total - present + weights.file_size(architecture))
        for file in wanted:
            self.get(file)
            self.done += file.size
        self._report(0)

    def _list_files(self) -> tuple[str, dict[str, _RemoteFile]]:
        api = f"{_endpoint()}/api/models/{self.repository}"
        try:
            revision = quote(json.loads(self._read(f"{api}/revision/main"))["sha"], safe="")
            offered = {
                entry["path"]: _RemoteFile(
                    entry["path"], int(entry["size"]), (entry.get("lfs") or entry)["oid"]
                )
                for entry in json.loads(self._read(f"{api}/tree/{revision}"))
                if entry["type"] == "file"
            }
        except (ValueError, LookupError, TypeError, OverflowError, RecursionError):
            raise transfer.Unreachable(
                phrase("The answer is not the hub's; the network may want a sign-in.")
            ) from None
        return revision, offered

    def _read(self, url: str) -> bytes:
        content = bytearray()
        with closing(self._blocks(url)) as blocks:
            for block in blocks:
                content += block
                if len(content) > files.MAX_DESCRIPTION_BYTES:
                    raise ValueError(url)
        return bytes(content)

    def _file(self, name: str) -> _RemoteFile:
        if name not in self._offered:
            raise files.missing(name)
        file = self._offered[name]
        if not re.fullmatch("[0-9a-f]{40}|[0-9a-f]{64}", str(file.checksum)):
            raise transfer.Refused(403)  # The hub masks the checksums of gated models.
        if name.endswith((".json", ".txt", ".xml")):
            files.require_small(name, file.size)
        return file

    def _weight_names(self) -> list[str]:
        for name in folders.WEIGHT_FILES:
            if name in self._offered and name.endswith(".json"):
                self.get(self._file(name))
                return [name, *folders.shard_names(self.folder / name)]
            if name in self._offered:
                return [name]
        if folders.OPTIMUM_FILES[0] in self._offered:
            return folders.OPTIMUM_FILES
        raise folders.no_weights()


def _token() -> str:
    token = os.environ.get("HF_TOKEN", "").strip()
    with suppress(OSError):
        token = token or hub_cache.token_file().read_text("ascii", "replace").strip()
    # An invalid header would be quoted in an error message.
    return token if re.fullmatch(r"[!-~]+", token) else ""
