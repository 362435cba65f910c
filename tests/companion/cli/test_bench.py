def test_every_job_is_timed(umpi):
    outcome = umpi("bench")
    timings = [line for line in outcome.out.splitlines() if line.endswith(" ms")]
    assert (outcome.status, len(timings)) == (0, 7)
