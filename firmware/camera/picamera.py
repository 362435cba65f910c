"""A Raspberry Pi camera module, through picamera2."""

import errno
import logging
import math
import os
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import cv2
import numpy as np

from firmware.camera.base import (
    CAPTURE_TIMEOUT_S,
    CameraError,
    CameraTrouble,
    Picture,
    Shot,
    preview_size,
)
from firmware.camera.metering import expose_for_paper

log = logging.getLogger(__name__)

FRAME_US = 100_000  # ten frames a second; the default lets a frame last for minutes
QUICK_FRAME_US = 33_333  # while metering, which goes by frames
BUFFERS = 3  # about 46 MB with the largest module, with the two raw ones that libcamera adds

# Exposure and colour have settled once they move this little over this many frames. The run is
# longer than a control takes to show, so that frames from before the unlocking cannot pass for it.
SETTLED_SPREAD = 0.02
SETTLED_FRAMES = BUFFERS + 7
SETTLE_LIMIT_FRAMES = 40  # a light that never settles is locked as it is
# A new exposure shows after the queue's frames and three or four more: only the metadata is sure.
LEAST_LOCK_FRAMES = BUFFERS + 3  # an earlier frame may have the same exposure, and not be locked
LOCK_LIMIT_FRAMES = 20  # a sensor that cannot give what is asked never reports it
LOCK_SLACK = 0.05  # a sensor has whole rows of time, and steps of gain

# Focus by contrast takes six frames a step: about 58 frames at best, and 100 on a plain table.
FOCUS_LIMIT_FRAMES = 150
LENS_HEIGHT_M, WIDE_LENS_HEIGHT_M = 0.66, 0.37  # as hardware/camera.md has them
AF_MODE_MANUAL, AF_MODE_AUTO = 0, 1  # libcamera's AfModeEnum
AF_TRIGGER_START = 0  # AfTriggerEnum
AF_METERING_WINDOWS = 1  # AfMeteringEnum
AF_SCANNING, AF_FOCUSED = 1, 2  # AfStateEnum
FLICKER_MODE_MANUAL = 1  # libcamera's AeFlickerModeEnum.Manual
FLICKER_SLACK = 0.02  # of a period: a sensor rounds its exposure down to whole rows


class PiCamera:
    """One configuration for the whole run: the sensor's full view, binned two by two."""

    def __init__(self, mains_hz: int = 50, timeout_s: float = CAPTURE_TIMEOUT_S) -> None:
        self._flicker_us = round(1_000_000 / (2 * mains_hz))  # lamps pulse twice a cycle
        self._timeout_s = timeout_s
        self._dioptres: float | None = None  # where focus was last found
        self._camera: Any = None

    def open(self) -> None:
        self._camera = _acquire()
        with self._reporting_failure():
            self._configure()
            self._camera.start()
        self.remeter()

    def capture(self, full: bool) -> Shot:
        with (
            self._reporting_failure(),
            self._camera.captured_request(wait=self._timeout_s, flush=True) as request,
        ):
            width, _ = self._camera.camera_configuration()["lores"]["size"]
            preview = _bgr_from_yuv420(request.make_array("lores"), width)
            return Shot(preview, request.make_array("main") if full else None)

    def remeter(self) -> None:
        with self._reporting_failure():
            self._set(AeEnable=True, AwbEnable=True)
            if "AfMode" in self._camera.camera_controls:
                self._set(FrameDurationLimits=(QUICK_FRAME_US, QUICK_FRAME_US))
                self._focus()
            self._set(FrameDurationLimits=(QUICK_FRAME_US, FRAME_US))  # as slow as the light needs
            expose_for_paper(partial(self._lock, self._settle()))
            self._set(FrameDurationLimits=(FRAME_US, FRAME_US))

    def close(self) -> None:
        camera, self._camera = self._camera, None
        if camera is None:
            return
        try:
            # A capture that timed out is still queued, and stop() would wait behind it for ever.
            camera.cancel_all_and_flush()
            camera.close()
        except Exception:
            log.exception("The camera did not close cleanly")

    def _configure(self) -> None:
        # Unless the mode is named, picamera2 may pick one that crops the view.
        width, height = (side // 2 for side in self._camera.sensor_resolution)
        self._camera.configure(
            self._camera.create_still_configuration(
                sensor={"output_size": (width, height)},
                main={"size": (width, height), "format": "RGB888"},  # bytes B, G, R
                lores={"size": preview_size(width, height), "format": "YUV420"},
                buffer_count=BUFFERS,
                queue=False,
            )
        )
        self._set(AeFlickerMode=FLICKER_MODE_MANUAL, AeFlickerPeriod=self._flicker_us)

    def _set(self, **controls: object) -> None:
        """Set those of the controls that this module has."""
        offered = self._camera.camera_controls
        self._camera.set_controls({name: controls[name] for name in controls if name in offered})

    def _next_metadata(self) -> Any:
        return self._camera.capture_metadata(wait=self._timeout_s)

    def _settle(self) -> dict[str, Any]:
        """Wait for exposure and colour to stop moving, and return them as controls."""
        recent: deque[Any] = deque(maxlen=SETTLED_FRAMES)
        for _ in range(SETTLE_LIMIT_FRAMES):
            metadata = self._next_metadata()
            metered = {
                name: metadata[name]
                for name in ("ExposureTime", "AnalogueGain", "ColourGains")
                if name in metadata
            }
            recent.append(np.hstack(list(metered.values())))
            steady = np.allclose(np.array(recent), recent[-1], rtol=SETTLED_SPREAD)
            if steady and len(recent) == SETTLED_FRAMES:
                break
        return metered

    def _lock(self, settled: dict[str, Any], factor: float) -> Picture:
        """Hold the settled colour, and `factor` times the settled exposure. Returns a preview."""
        least_gain = self._camera.camera_controls["AnalogueGain"][0]
        light = factor * settled["ExposureTime"] * settled["AnalogueGain"]
        # Gain is given up first, and time only in whole flickers, or the lamp's bands come back.
        exposure_us = min(settled["ExposureTime"], light / least_gain)
        if flickers := int(exposure_us / self._flicker_us + FLICKER_SLACK):
            exposure_us = flickers * self._flicker_us
        exposure = {"ExposureTime": round(exposure_us), "AnalogueGain": light / exposure_us}
        self._set(AeEnable=False, AwbEnable=False, **settled | exposure)
        for frames in range(1, LOCK_LIMIT_FRAMES + 1):
            metadata = self._next_metadata()
            shows = (math.isclose(metadata[n], exposure[n], rel_tol=LOCK_SLACK) for n in exposure)
            if frames >= LEAST_LOCK_FRAMES and all(shows):
                break
        return self.capture(full=False).preview

    def _focus(self) -> None:
        """Focus once and hold.

        A bare table has nothing to focus on: keep the last distance, or the module's usual one.
        """
        # Left alone, it looks only at the middle, where the table may be plain.
        width, height = self._camera.sensor_resolution
        most_of_the_view = (width // 10, height // 10, width * 8 // 10, height * 8 // 10)
        self._set(AfMetering=AF_METERING_WINDOWS, AfWindows=[most_of_the_view])
        self._set(AfMode=AF_MODE_AUTO, AfTrigger=AF_TRIGGER_START)
        has_begun = False  # until then, frames carry the result of the search before
        for _ in range(FOCUS_LIMIT_FRAMES):
            metadata = self._next_metadata()
            if metadata["AfState"] == AF_SCANNING:
                has_begun = True
            elif has_begun:
                if metadata["AfState"] == AF_FOCUSED:
                    self._dioptres = metadata["LensPosition"]
                break
        is_wide = "wide" in self._camera.camera_properties["Model"]
        usual_dioptres = 1 / (WIDE_LENS_HEIGHT_M if is_wide else LENS_HEIGHT_M)
        self._set(AfMode=AF_MODE_MANUAL, LensPosition=self._dioptres or usual_dioptres)

    @contextmanager
    def _reporting_failure(self) -> Iterator[None]:
        if self._camera is None:
            raise CameraError(CameraTrouble.SILENT, "the camera is not open")
        try:
            yield
        except TimeoutError as error:  # all that a loose ribbon ever causes
            raise CameraError(CameraTrouble.SILENT, "no frame came from the camera") from error
        except CameraError:
            raise
        except Exception as error:  # picamera2 has no error class of its own
            raise _failure("the camera failed", error) from error


def find_module() -> Any:
    """picamera2's description of the ribbon camera. Does not disturb a program that holds it."""
    try:
        from picamera2 import Picamera2

        modules = [info for info in Picamera2.global_camera_info() if "/usb" not in info["Id"]]
    except Exception as error:  # a numpy that does not match the system's raises ValueError
        raise CameraError(CameraTrouble.DRIVER, f"picamera2 does not load: {error}") from error
    if not modules:
        raise CameraError(CameraTrouble.ABSENT, "no camera module was found")
    return modules[0]


def _acquire() -> Any:
    number = find_module()["Num"]
    try:
        import libcamera
        from picamera2 import Picamera2

        # Ask libcamera first: a Picamera2 that finds the camera busy leaks a file descriptor,
        # and we may try every few seconds for hours.
        module = libcamera.CameraManager.singleton().cameras[number]
        module.acquire()
        module.release()
        return Picamera2()  # lists ribbon modules before USB cameras
    except Exception as error:
        raise _failure("the camera cannot be taken", error) from error


def _failure(what: str, error: BaseException) -> CameraError:
    """Names the first cause, which picamera2 wraps in errors that say nothing.

    libcamera's errors have no number, only the system's words for it.
    """
    while cause := error.__cause__ or error.__context__:
        error = cause
    trouble = CameraTrouble.FAILED
    if isinstance(error, MemoryError) or os.strerror(errno.ENOMEM) in str(error):
        trouble = CameraTrouble.MEMORY
    elif os.strerror(errno.EBUSY) in str(error):
        trouble = CameraTrouble.BUSY
    return CameraError(trouble, f"{what}: {type(error).__name__}: {error}")


def _bgr_from_yuv420(planes: Picture, width: int) -> Picture:
    """Convert a brightness plane followed by two half-size colour planes, rows padded.

    Stills use the full range 0-255, which OpenCV's own I420 conversion would stretch and clip.
    """
    height, stride = planes.shape[0] * 2 // 3, planes.shape[1]
    blue, red = (
        cv2.resize(plane[:, : width // 2], (width, height))
        for plane in planes[height:].reshape(2, height // 2, stride // 2)
    )
    return cv2.cvtColor(np.dstack([planes[:height, :width], red, blue]), cv2.COLOR_YCrCb2BGR)
