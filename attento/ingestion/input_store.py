"""A workspace's inputs. Changes are staged, and take effect atomically when the manifest is written."""

import shutil
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime
from pathlib import Path

from attento.errors import AttentoError
from attento.ingestion import garbage, manifest, retention, row_files
from attento.ingestion.file_reader import check_column_overrides
from attento.ingestion.manifest import InputEntry, Manifest
from attento.ingestion.options import InputType
from attento.ingestion.report import FileReport
from attento.ingestion.source_files import SourceFiles
from attento.runtime.executor import LOCAL_EXECUTOR, Executor
from attento.runtime.files import translate_disk_errors
from attento.runtime.progress import Progress, ignore_progress
from attento.runtime.workspace import Workspace


@dataclass(frozen=True)
class StagedInputs:
    directory: Path
    manifest: Manifest  # after the commit
    reports: tuple[FileReport, ...] = ()
    forgotten_row_count: int = 0  # the stored and the new rows that precede the retention cutoff

    @property
    def inputs(self) -> tuple[InputEntry, ...]:
        return self.manifest.inputs

    def commit(self) -> None:
        with translate_disk_errors(self.directory):
            previous_names = manifest.read_manifest(self.directory).referenced_names
            for name in previous_names - self.manifest.referenced_names:
                garbage.mark_disposable(self.directory / name)
            manifest.write_manifest(self.directory, self.manifest)
            garbage.collect_garbage(self.directory, self.manifest.referenced_names)


@dataclass(frozen=True)
class InputStore:
    """The caller must hold the workspace's build lock from staging until `commit`."""

    workspace: Workspace

    def read_manifest(self) -> Manifest:
        return manifest.read_manifest(self.workspace.inputs)

    def list_inputs(self) -> list[InputEntry]:
        return list(self.read_manifest().inputs)

    def list_orphans(self) -> list[Path]:
        """Return the row files that the manifest does not list. No build reads or deletes them."""
        return garbage.list_orphans(self.workspace.inputs, self.read_manifest().referenced_names)

    def stage_changes(
        self,
        sources: SourceFiles | None = None,
        *,
        replace: Sequence[str] = (),
        removed_ids: Collection[str] = (),
        forget_before: date | None = None,
        executor: Executor = LOCAL_EXECUTOR,
        progress: Progress = ignore_progress,
    ) -> StagedInputs:
        """Add all of `sources` or none, and remove the inputs in `replace` and the ids in `removed_ids`."""
        directory, committed, sources = self.workspace.inputs, self.read_manifest(), sources or SourceFiles()
        try:
            inputs = [entry for entry in committed.inputs if entry.id not in removed_ids]
            files, salt, added = list(sources), self.workspace.salt, []
            if replace and not files:
                raise AttentoError("--replace needs a new file: pass one, or use `attento inputs remove`.")
            commit_number = max((entry.commit_number for entry in inputs), default=0) + 1
            for index, source in enumerate(files):
                progress("Reading files", index, len(files))
                added.append(row_files.store_file(directory, source, salt, commit_number, executor))
                progress("Reading files", index + 1, len(files))
            check_column_overrides(sources.options, [parsed.report for _, parsed in added])
            inputs, reports, has_replaced = _add_inputs(directory, inputs, added, replace)
            is_pending = committed.is_erasure_pending or has_replaced
            cutoff = max(filter(None, (forget_before, committed.retention_cutoff)), default=None)
            staged = StagedInputs(directory, Manifest(tuple(inputs), cutoff, is_pending), tuple(reports))
            if forget_before:
                _check_cutoff(inputs, forget_before)
            return _apply_cutoff(staged, committed, [entry for entry, _ in added])
        except BaseException:
            self.discard_changes()
            raise

    def stage_removal(self, names: Sequence[str]) -> StagedInputs:
        committed = self.read_manifest()
        removed = [manifest.find_input(committed.inputs, name) for name in names]
        inputs = tuple(entry for entry in committed.inputs if entry not in removed)
        is_pending = committed.is_erasure_pending or any(entry.row_count for entry in removed)
        return StagedInputs(self.workspace.inputs, Manifest(inputs, committed.retention_cutoff, is_pending))

    def discard_changes(self) -> None:
        """Delete the files that were staged and not committed."""
        garbage.collect_garbage(self.workspace.inputs, self.read_manifest().referenced_names)

    def mark_erased(self) -> None:
        """Record that no derived file contains the text of deleted rows."""
        erased = replace(self.read_manifest(), is_erasure_pending=False)
        manifest.write_manifest(self.workspace.inputs, erased)

    def recover_inputs(self) -> list[InputEntry]:
        """Add the orphaned row files to the manifest, and return their entries. Delete nothing."""
        directory = self.workspace.inputs
        try:
            committed = self.read_manifest()
        except manifest.UnreadableManifestError:
            committed = Manifest()
            if (path := directory / manifest.FILE_NAME).exists():
                shutil.copy(path, path.with_suffix(".damaged"))
        first_number = max((entry.commit_number for entry in committed.inputs), default=0) + 1
        orphans = garbage.list_orphans(directory, committed.referenced_names)
        entries = [row_files.recover_entry(path, number) for number, path in enumerate(orphans, first_number)]
        manifest.write_manifest(directory, replace(committed, inputs=(*committed.inputs, *entries)))
        return entries


def _check_cutoff(inputs: Sequence[InputEntry], cutoff: date) -> None:
    """The cutoff is permanent, so reject one that is probably a typo."""
    today = datetime.now(UTC).date().isoformat()
    if cutoff.isoformat() > max((entry.last_day for entry in inputs if entry.last_day), default=today):
        raise AttentoError(f"No row is as late as --forget-before {cutoff}: use an earlier day.")


def _apply_cutoff(staged: StagedInputs, committed: Manifest, added: Sequence[InputEntry]) -> StagedInputs:
    """Delete the expired rows of all inputs, and count them in the reports on the `added` files."""
    directory, cutoff = staged.directory, staged.manifest.retention_cutoff
    if not cutoff:
        return staged
    reports = []
    for report, entry in zip(staged.reports, added, strict=True):
        count = retention.count_expired_rows(directory, entry, cutoff)
        remark = f"Rows dropped because the days before {cutoff} are forgotten: {count:,}."
        reports.append(replace(report, remarks=(*report.remarks, remark)) if count else report)
    inputs = retention.delete_expired_rows(directory, staged.inputs, cutoff)
    row_count = sum(entry.row_count for entry in staged.inputs) - sum(entry.row_count for entry in inputs)
    # The rows of a new file have reached no derived file, whereas a committed input's may have.
    has_lost_rows = any(
        entry.first_day and entry.first_day < cutoff.isoformat() for entry in committed.inputs
    )
    has_lost_rows |= any(entry in staged.inputs and entry not in inputs for entry in committed.inputs)
    is_pending = staged.manifest.is_erasure_pending or has_lost_rows
    return StagedInputs(directory, Manifest(tuple(inputs), cutoff, is_pending), tuple(reports), row_count)


def _add_inputs(
    directory: Path, inputs: list[InputEntry], added: list[row_files.StoredFile], names: Sequence[str]
) -> tuple[list[InputEntry], list[FileReport], bool]:
    """Return `inputs` with `added` and without those that `names` selects.

    Also return a report for each added file, and whether `names` removed any input.
    """
    digests, input_types = {entry.digest for entry, _ in added}, {entry.input_type for entry, _ in added}
    # Repeating a command after an interruption skips the replacements that it has already made.
    completed_names = {name for entry in inputs if entry.digest in digests for name in entry.replaced_names}
    replaced = []
    for name in (name for name in names if name not in completed_names):
        old = manifest.find_input(inputs, name)
        if old.input_type not in input_types:
            raise AttentoError(
                f"{name} has a different input type ({old.input_type}) than the files to add: "
                "`attento inputs list` shows the input to replace."
            )
        if old.digest not in digests:
            replaced.append(old)
    inputs = [entry for entry in inputs if entry not in replaced]
    # An unchanged shard of a revised export moves to that export, since it would otherwise be revised too.
    stored_digests = {entry.digest for entry in inputs}
    new_exports = {entry.export_path for entry, _ in added if entry.digest not in stored_digests}
    moved = {entry.digest for entry, _ in added if entry.overwrites_days and entry.export_path in new_exports}
    inputs = [entry for entry in inputs if entry.digest not in moved]
    reports: list[FileReport] = []
    for entry, parsed in added:
        inputs, warnings = _merge_input(directory, inputs, entry)
        warnings += (f"{old.id}, from {old.path}, is taken out." for old in replaced if not reports)
        if any(old.digest == entry.digest for old in inputs) and not parsed.rejects.is_empty():
            warnings.append(f"Rejected lines are listed in {directory / entry.rejects_file}.")
        reports.append(replace(parsed.report, remarks=(*parsed.report.remarks, *warnings)))
    for index, entry in enumerate(inputs):
        if replaced and entry.digest in digests:
            inputs[index] = _mark_superseded(replace(entry, replaced_names=tuple(names)), replaced)
    return inputs, reports, bool(replaced)


def _mark_superseded(entry: InputEntry, superseded: Sequence[InputEntry]) -> InputEntry:
    """Record `superseded` in `entry`, so that those inputs are not added again."""
    digests = {digest for old in (entry, *superseded) for digest in (*old.superseded_digests, old.digest)}
    return replace(entry, superseded_digests=tuple(sorted(digests - {entry.digest})))


def _merge_input(
    directory: Path, inputs: list[InputEntry], entry: InputEntry
) -> tuple[list[InputEntry], list[str]]:
    """Return `inputs` with `entry`, less duplicates and earlier versions of it, and warnings."""
    input_type = entry.input_type
    versions = [old for old in inputs if old.input_type is input_type and old.path == entry.path]
    if duplicate := next((old for old in inputs if old.digest == entry.digest), None):
        if not duplicate.file_digest:
            entry = replace(entry, commit_number=duplicate.commit_number)
            return [entry if old is duplicate else old for old in inputs], ["It is a recovered input."]
        if input_type is InputType.DOCUMENTS and duplicate in versions[:-1]:
            return sorted(inputs, key=lambda old: old is duplicate), ["It is the latest table again."]
        return inputs, [f"Its rows were added before, as {_format_input(duplicate)}, so they count once."]
    if newer := next((old for old in inputs if entry.digest in old.superseded_digests), None):
        return inputs, [f"{_format_input(newer)} has taken its place, so it changes nothing."]
    if input_type is InputType.LOG and any(row_files.is_reordering(directory, entry, old) for old in inputs):
        return inputs, ["Its rows were added before, in another order, so it changes nothing."]
    replaced, warnings = [], []
    for old in (old for old in inputs if old.input_type is input_type):
        has_same_start = entry.first_day and (entry.first_day == old.first_day or old.retention_start)
        if old.file_digest == entry.file_digest:
            replaced.append(old)
            warnings.append(f"It replaces {_format_input(old)}, the same file read in another way.")
        elif old in versions and input_type in (InputType.ENTITIES, InputType.CATEGORIES):
            replaced.append(old)
            warnings.append(f"It replaces {_format_input(old)}, its earlier version.")
        elif (old in versions or has_same_start) and row_files.starts_with_rows(directory, entry, old):
            replaced.append(old)
            warnings.append(f"It replaces {_format_input(old)}, the same file before it grew.")
            entry = _mark_superseded(entry, [old])
        elif input_type is InputType.DOCUMENTS and old in versions[-1:]:
            warnings.append(f"Documents that only {_format_input(old)} has stay, unless you --replace it.")
        elif _has_overlapping_days(entry, old):
            warnings.append(
                f"Its days overlap those of {_format_input(old)}: if it corrects that input, use --replace."
            )
    return [*(old for old in inputs if old not in replaced), entry], warnings


def _format_input(entry: InputEntry) -> str:
    return f"{entry.id} ({Path(entry.path).name})"


def _has_overlapping_days(entry: InputEntry, old: InputEntry) -> bool:
    """One common day is not an overlap, since consecutive exports often both include their boundary day."""
    if entry.overwrites_days or not (entry.first_day and entry.last_day and old.first_day and old.last_day):
        return False
    if entry.header_signature != old.header_signature or entry.commit_number == old.commit_number:
        return False
    return max(entry.first_day, old.first_day) < min(entry.last_day, old.last_day)
