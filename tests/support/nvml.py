"""The stand-in for NVML: a shared library, so that the real bindings and the loader are used.

    with FakeNvml(tmp_path, cards=2) as nvml:     # for this process
        nvml.set(0, processes=1)                  # takes effect at once, in every process
        subprocess.run([...], env=os.environ | nvml.env)

It has no CUDA behind it: scripts that are run with it must not use a device.
"""

import ctypes
import subprocess
from pathlib import Path

import pynvml

GB = 1024**3

# Each fact is a file, `CARD.NAME`. One that is missing is not supported.
_SOURCE = r"""
#include <stdio.h>
#include <string.h>
enum { OK = 0, NOT_SUPPORTED = 3, TOO_SMALL = 7, NO_DRIVER = 9 };
typedef unsigned long long wide;

static int text(long card, const char *name, char *out, unsigned size) {
    char path[4096];
    snprintf(path, sizeof path, "%s/%ld.%s", FOLDER, card - 1, name);
    FILE *file = fopen(path, "r");
    if (!file) return NOT_SUPPORTED;
    out[fread(out, 1, size - 1, file)] = 0;
    return fclose(file);
}
static int number(long card, const char *name, wide *out) {
    char digits[32];
    return text(card, name, digits, sizeof digits) || sscanf(digits, "%llu", out) != 1
        ? NOT_SUPPORTED : OK;
}
static int narrow(long card, const char *name, unsigned *out) {
    wide value = 0;
    int status = number(card, name, &value);
    *out = value;
    return status;
}

int nvmlInitWithFlags(unsigned flags) { return narrow(1, "count", &flags) ? NO_DRIVER : OK; }
int nvmlShutdown(void) { return OK; }
int nvmlSystemGetDriverVersion(char *out, unsigned size) { return text(1, "driver", out, size); }
int nvmlSystemGetCudaDriverVersion(unsigned *out) { return narrow(1, "cuda", out); }
int nvmlDeviceGetCount_v2(unsigned *out) { return narrow(1, "count", out); }
int nvmlDeviceGetHandleByIndex_v2(unsigned index, long *out) { *out = index + 1; return OK; }
int nvmlDeviceGetName(long c, char *out, unsigned size) { return text(c, "model", out, size); }
int nvmlDeviceGetUUID(long c, char *out, unsigned size) { return text(c, "uuid", out, size); }
int nvmlDeviceGetMinorNumber(long c, unsigned *out) { return narrow(c, "minor", out); }
int nvmlDeviceGetMigMode(long c, unsigned *now, unsigned *next) { return narrow(c, "mig", now); }
int nvmlDeviceGetUtilizationRates(long c, unsigned *out) { return narrow(c, "load", out); }
int nvmlDeviceGetCurrentClocksThrottleReasons(long c, wide *out) {
    return number(c, "throttle", out);
}
int nvmlDeviceGetCudaComputeCapability(long c, unsigned *first, unsigned *second) {
    return narrow(c, "capability_major", first) | narrow(c, "capability_minor", second);
}
int nvmlDeviceGetMemoryInfo(long c, wide *out) {
    return number(c, "memory", out) | number(c, "used", out + 2);
}
int nvmlDeviceGetComputeRunningProcesses_v3(long c, unsigned *count, void *out) {
    return narrow(c, "processes", count) ? NOT_SUPPORTED : *count && !out ? TOO_SMALL : OK;
}
"""


class FakeNvml:
    def __init__(
        self,
        folder,
        cards=1,
        *,
        model="NVIDIA A100",
        capability="8.0",
        driver="550.54",
        cuda="12.4",
    ):
        self.folder = Path(folder) / "nvml"
        self.folder.mkdir()
        self.library = self.folder / "libnvidia-ml.so.1"
        self.env = {"LD_LIBRARY_PATH": str(self.folder)}
        build = ["cc", "-shared", "-fPIC", f'-DFOLDER="{self.folder}"', "-xc", "-", "-o"]
        subprocess.run([*build, self.library], input=_SOURCE, text=True, check=True)
        first, second = map(int, cuda.split("."))
        self.set(0, count=cards, driver=driver, cuda=first * 1000 + second * 10)
        major, minor = capability.split(".")
        for card in range(cards):
            self.set(card, model=model, uuid=f"GPU-{card:08}", memory=40 * GB, used=GB // 2)
            # On real machines too, device nodes are not numbered as NVML counts.
            self.set(card, minor=cards - 1 - card, capability_major=major, capability_minor=minor)
            self.set(card, processes=0, load=0, throttle=0)

    def set(self, card, **facts):
        """None makes a fact unsupported. `count=None` on card 0 takes the driver away."""
        for name, value in facts.items():
            path = self.folder / f"{card}.{name}"
            if value is None:
                path.unlink(missing_ok=True)
            else:
                (draft := self.folder / "draft").write_text(str(value))
                draft.replace(path)

    def __enter__(self):
        self._load(ctypes.CDLL(str(self.library)))
        return self

    def __exit__(self, *_):
        handle = pynvml.nvmlLib._handle
        self._load(None)
        ctypes.CDLL(None).dlclose(ctypes.c_void_p(handle))

    @staticmethod
    def _load(library):
        pynvml.nvmlLib = library
        pynvml._nvmlGetFunctionPointer_cache.clear()
