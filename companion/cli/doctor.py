"""`umpi doctor`."""

import argparse
import os

from companion.cli.status import FAIR, FLAGGED
from companion.doctor.checkup import CHECKS, appliance_at, examine
from companion.doctor.findings import Verdict
from companion.home import Home


def run(args: argparse.Namespace) -> int:
    os.environ.setdefault("LIBCAMERA_LOG_LEVELS", "*:ERROR")  # it would chatter between the lines
    appliance = appliance_at(Home.find())
    state = "is running" if appliance.is_running else "is not running"
    print(f"Umpi {state} on {appliance.home.folder}.\n")
    failed = []
    for part in CHECKS:
        findings = examine(appliance, part)
        for finding in findings:
            print(f"{finding.verdict:<5} {part:<10} {finding.detail}", flush=True)
            if finding.remedy:
                print(f"{'':<16} -> {finding.remedy}")
        if any(finding.verdict is Verdict.FAIL for finding in findings):
            failed.append(part)
    print(f"\nTo mend: {', '.join(failed)}." if failed else "\nNothing has failed.")
    return FLAGGED if failed else FAIR
