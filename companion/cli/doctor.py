"""`umpi doctor`."""

import argparse
import os

from companion.cli.status import FAIR, FLAGGED
from companion.doctor.checkup import CHECKS, examine, machine_at
from companion.doctor.findings import Verdict
from companion.storage.paths import Paths


def run(args: argparse.Namespace) -> int:
    os.environ.setdefault("LIBCAMERA_LOG_LEVELS", "*:ERROR")  # it would chatter between the lines
    machine = machine_at(Paths.find())
    state = "is running" if machine.is_running else "is not running"
    print(f"Umpi {state} on {machine.paths.folder}.\n")
    failed = []
    for part in CHECKS:
        findings = examine(machine, part)
        for finding in findings:
            detail = " ".join(finding.detail.split())  # a library's error may run to many lines
            print(f"{finding.verdict:<5} {part:<10} {detail}", flush=True)
            if finding.remedy:
                print(f"{'':<16} -> {finding.remedy}")
        if any(finding.verdict is Verdict.FAIL for finding in findings):
            failed.append(part)
    print(f"\nTo mend: {', '.join(failed)}." if failed else "\nNothing has failed.")
    return FLAGGED if failed else FAIR
