"""A camera module behind a fake libcamera, for the real picamera2 to drive.

It has the sensors' modes, padded rows and a request queue. Exposure aims at the targets of
libcamera's tuning files, and focus takes as many frames as its af.cpp does. It proves nothing about
optics, noise, byte order or memory.
"""

import errno
import os
import sys
import threading
import time
from collections import deque
from contextlib import contextmanager, nullcontext
from functools import cache, partial
from types import SimpleNamespace
from unittest import mock

import cv2
import numpy as np

from samples.exposure import (
    HIGHLIGHT_FLOOR,
    LOW_HIGHLIGHT_FLOOR,
    automatic_factor,
    exposed,
)
from tests.fakes.libcamera_types import ControlId, Controls, Size, libcamera
from tests.fakes.modules import standing_in

# Several of these modes crop the view.
SENSOR_MODES = {
    "ov5647": [(640, 480), (1296, 972), (1920, 1080), (2592, 1944)],
    "imx219": [(640, 480), (1640, 1232), (1920, 1080), (3280, 2464)],
    "imx708": [(1536, 864), (2304, 1296), (4608, 2592)],
    "imx708_wide": [(1536, 864), (2304, 1296), (4608, 2592)],
    "imx477": [(1332, 990), (2028, 1080), (2028, 1520), (4056, 3040)],
}
COMMON_CONTROLS = [
    *("AeEnable", "AwbEnable", "ExposureTime", "AnalogueGain", "ColourGains"),
    *("AeFlickerMode", "AeFlickerPeriod", "FrameDurationLimits", "NoiseReductionMode"),
]
FOCUS_CONTROLS = ["AfMode", "AfTrigger", "LensPosition", "AfMetering", "AfWindows"]
CONTROL_TYPES = {"AfWindows": libcamera.ControlType.Rectangle}
# What picamera2 imports for previews, encoders and files, none of which Umpi uses.
UNUSED_MODULES = [
    *("pykms", "kms", "pidng", "pidng.core", "pidng.camdefs", "av", "simplejpeg", "piexif"),
    *("prctl", "OpenEXR", "Imath", "libarchive", "jsonschema", "tqdm"),
]
FRAME_S = 0.002  # of real time; `FakeModule.seconds` counts the camera's own
LEAST_GAIN, LONGEST_EXPOSURE_US = 1.0, 60_000
FOCUS_FRAMES, PLAIN_FOCUS_FRAMES = 58, 100  # six frames a step
AfState = Controls.AfStateEnum


class Stream:
    """A stream and its configuration in one."""

    def __init__(self, modes):
        self.stream = self
        self.formats = SimpleNamespace(
            pixel_formats=["SRGGB10_CSI2P"], sizes=lambda _: [Size(*mode) for mode in modes]
        )


class Configuration(list):
    sensor_config = None
    at = list.__getitem__

    def validate(self):
        for stream in self:
            row_bytes = stream.size.width * {"RGB888": 3, "BGR888": 3}.get(stream.pixel_format, 1)
            stream.stride = -(-row_bytes // self.row_alignment) * self.row_alignment
            rows = stream.size.height * (1.5 if stream.pixel_format == "YUV420" else 1)
            stream.frame_size = int(stream.stride * rows)
        return libcamera.CameraConfiguration.Status.Valid


class Buffer:
    metadata = SimpleNamespace(status=libcamera.FrameMetadata.Status.Success)
    fill = bytes  # called for the contents, which most frames are never asked for


class Allocator:
    """Stands for picamera2's DmaAllocator."""

    needs_sync = False

    def allocate(self, configuration, use_case):
        if MANAGER.cameras[0].lacks_memory:
            raise OSError(errno.ENOMEM, os.strerror(errno.ENOMEM))
        self._buffers = {s: [Buffer() for _ in range(s.buffer_count)] for s in configuration}

    def buffers(self, stream):
        return self._buffers[stream]

    def sync(self, allocator, buffer, write):
        return Mapping(memoryview(buffer.fill()))

    def acquire(self, buffers=None):
        """Plain memory needs no locking."""

    release = close = acquire


class Mapping(nullcontext):
    def __exit__(self, *_):
        """picamera2 calls this with no arguments."""


class Request:
    status = libcamera.Request.Status.Complete

    def __init__(self, cookie):
        self.cookie = cookie
        self.buffers = {}
        self.controls = {}
        self.add_buffer = self.buffers.__setitem__
        self.set_control = self.controls.__setitem__
        self.reuse = self.controls.clear


class Manager:
    def __init__(self):
        self.cameras = []
        self.event_fd = os.eventfd(0, os.EFD_NONBLOCK)
        self._ready = deque()

    def complete(self, request):
        self._ready.append(request)
        os.eventfd_write(self.event_fd, 1)

    def get_ready_requests(self):
        os.eventfd_write(self.event_fd, 1)  # so that the read never finds it empty
        os.eventfd_read(self.event_fd)
        return [self._ready.popleft() for _ in range(len(self._ready))]


MANAGER = Manager()
libcamera.CameraManager.singleton = lambda: MANAGER


class FakeModule:
    """Script it with `show`, `plug`, `unplug` and the attributes set first in `__init__`."""

    def __init__(self, sensor, is_pi_5):
        self.silent = False  # a loose ribbon
        self.busy = False
        self.lacks_memory = False
        self.acquire_errno = None
        self.proper_exposure_us = 20_000  # at which, with no gain, the scene looks as it is given
        self.flickers = False
        self.subject_dioptres = 1.7  # None: nothing to focus on
        self.focus_ends = True
        self.is_middle_plain = False  # half the width by a third of the height
        self.delay_frames = 4  # from a request's controls to the first frame that shows them

        self.id = f"/base/soc/i2c0mux/i2c@1/{sensor}@10"
        self.properties = {ControlId("Model"): sensor, ControlId("ColorFilterArrangement"): 0}
        names = COMMON_CONTROLS + (FOCUS_CONTROLS if "imx708" in sensor else [])
        self.controls = {
            ControlId(name, CONTROL_TYPES.get(name)): SimpleNamespace(min=0, max=1, default=0)
            for name in names
        }
        self.controls[ControlId("AnalogueGain")].min = LEAST_GAIN
        self.applied = {}  # the latest value of each control
        self.acquired = False
        self.exposure_us, self.gain = 1000, LEAST_GAIN
        self.seconds = 0.0  # that its frames would have taken
        self.mode = None
        self._modes = SENSOR_MODES[sensor]
        self._row_alignment = 128 if is_pi_5 else 64
        has_low_floor = "imx708" in sensor and not is_pi_5
        self._highlight_floor = LOW_HIGHLIGHT_FLOOR if has_low_floor else HIGHLIGHT_FLOOR
        self._focus_frames = 0
        self.focus_state = AfState.Idle
        self._stopped = threading.Event()
        self.create_request = Request
        self.show(np.full((48, 64, 3), 128, np.uint8))

    def show(self, picture):
        """Put a BGR picture before the lens. It is stretched to the sensor's size."""
        self._automatic_factor = automatic_factor(picture, self._highlight_floor)
        self._encoded = cache(lambda stream, factor: encode(exposed(picture, factor), stream))

    @property
    def exposure_factor(self):
        return self.exposure_us * self.gain / self.proper_exposure_us

    def plug(self):
        MANAGER.cameras[:] = [self]

    def unplug(self):
        MANAGER.cameras.clear()

    def acquire(self):
        if number := errno.EBUSY if self.busy or self.acquired else self.acquire_errno:
            raise RuntimeError(f"Failed to acquire camera: {os.strerror(number)}")
        self.acquired = True

    def release(self):
        self.acquired = False

    def generate_configuration(self, roles):
        configuration = Configuration(Stream(self._modes) for _ in roles)
        configuration.row_alignment = self._row_alignment
        return configuration

    def configure(self, configuration):
        size = configuration.sensor_config.output_size
        self.mode = (size.width, size.height)

    def start(self, controls):
        self.applied = {control.name: value for control, value in controls.items()}
        self._queue, self._on_the_way = deque(), deque()
        self.queue_request = self._queue.append
        self._stopped.clear()
        self._thread = threading.Thread(target=self._stream, daemon=True)
        self._thread.start()

    def stop(self):
        self._stopped.set()
        self._thread.join()

    def _stream(self):
        while True:
            began_ns, encoded = time.monotonic_ns(), self._encoded
            if self._stopped.wait(FRAME_S):
                return
            if self._queue and not self.silent:
                request = self._queue.popleft()
                controls = {control.name: value for control, value in request.controls.items()}
                self.applied |= controls
                self._on_the_way.append(self._meter())
                while len(self._on_the_way) > self.delay_frames + 1:
                    self._on_the_way.popleft()
                metadata = self._on_the_way[0] | self._focus("AfTrigger" in controls)
                light = metadata["ExposureTime"] * metadata["AnalogueGain"]
                metadata["SensorTimestamp"] = began_ns + 1000 * metadata["ExposureTime"]
                request.metadata = {ControlId(name): value for name, value in metadata.items()}
                for stream, buffer in request.buffers.items():
                    buffer.fill = partial(encoded, stream, light / self.proper_exposure_us)
                MANAGER.complete(request)

    def _meter(self):
        shortest_us, longest_us = self.applied.get("FrameDurationLimits", (33_333, 250_000_000))
        if self.applied.get("AeEnable", True):
            light = self.exposure_us * self.gain
            if self.flickers:
                light = 30_000 if light < 20_000 else 10_000
            else:
                light = (light + self._automatic_factor * self.proper_exposure_us) / 2
            exposure_us = min(light / LEAST_GAIN, LONGEST_EXPOSURE_US, longest_us)
            if (period_us := self.applied.get("AeFlickerPeriod", 1)) <= exposure_us:
                exposure_us -= exposure_us % period_us
            self.exposure_us, self.gain = round(exposure_us), light / exposure_us
        else:
            self.exposure_us = min(self.applied["ExposureTime"], longest_us)
            self.gain = max(self.applied["AnalogueGain"], LEAST_GAIN)
        self.seconds += max(shortest_us, self.exposure_us) / 1e6
        return {
            "ExposureTime": self.exposure_us,
            "AnalogueGain": self.gain,
            "ColourGains": (1.8, 1.6),
        }

    def _focus(self, triggered):
        windows = self.applied.get("AfWindows", []) if self.applied.get("AfMetering") == 1 else []
        is_wide = any(window.width > self._modes[-1][0] / 2 for window in windows)
        has_detail = self.subject_dioptres and (is_wide or not self.is_middle_plain)
        if triggered:
            self._focus_frames = FOCUS_FRAMES if has_detail else PLAIN_FOCUS_FRAMES
            self.focus_state = AfState.Scanning
        elif self._focus_frames and self.focus_ends:
            self._focus_frames -= 1
            if not self._focus_frames:
                self.focus_state = AfState.Focused if has_detail else AfState.Failed
        return {"AfState": self.focus_state, "LensPosition": self.subject_dioptres or 9.0}


def encode(picture, stream):
    """Lay a picture out as the stream's buffer, with rubbish in each row's padding."""

    def padded(rows, stride):
        return np.pad(rows, ((0, 0), (0, stride - rows.shape[1])), constant_values=7).tobytes()

    width, height = stream.size.width, stream.size.height
    if stream.pixel_format == "YUV420":
        small = cv2.resize(picture, (width, height), interpolation=cv2.INTER_AREA)
        y, v, u = cv2.split(cv2.cvtColor(small, cv2.COLOR_BGR2YCrCb))
        colour = [padded(plane[::2, ::2], stream.stride // 2) for plane in (u, v)]
        return b"".join([padded(y, stream.stride), *colour])
    if stream.pixel_format in ("RGB888", "BGR888"):  # named from the high byte down
        order = 1 if stream.pixel_format == "RGB888" else -1
        full = cv2.resize(picture, (width, height))[..., ::order]
        return padded(full.reshape(height, -1), stream.stride)
    return b""


def stand_ins():
    unused = {name: mock.MagicMock() for name in UNUSED_MODULES}
    return unused | {"libcamera": libcamera, "libcamera._libcamera": libcamera}


@contextmanager
def fake_camera_module(sensor="imx708", is_pi_5=False):
    """Plug in a module. Rows are aligned to 64 bytes up to the Pi 4, and to 128 on a Pi 5."""
    module = FakeModule(sensor, is_pi_5)
    with standing_in(stand_ins()), mock.patch("picamera2.picamera2.DmaAllocator", Allocator):
        module.plug()
        try:
            yield module
        finally:
            module.unplug()


@contextmanager
def mismatched_numpy():
    """Make importing picamera2 fail as it does once pip has replaced the system's numpy."""

    def find_spec(name, *_):
        if name == "simplejpeg":
            raise ValueError("numpy.dtype size changed, may indicate binary incompatibility")

    modules = stand_ins()
    del modules["simplejpeg"]
    with (
        standing_in(modules, forgetting=["picamera2", "simplejpeg"]),
        mock.patch("sys.meta_path", [SimpleNamespace(find_spec=find_spec), *sys.meta_path]),
    ):
        yield
